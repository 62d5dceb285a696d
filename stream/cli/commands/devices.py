from stream.cli.messages import log


def devices() -> None:
    """List cameras, microphones and speakers, by the names that other commands take."""
    from cbmp import CbmpError
    from stream.media.portaudio import device_names
    from stream.sources.camera import cameras

    found = {"cameras": [f"camera:{address}\t{description}" for address, description in cameras().items()]}
    try:
        found["microphones"] = [f"mic:{name}" for name in device_names("input")]
        found["speakers"] = [f"speakers:{name}" for name in device_names("output")]
    except CbmpError as error:
        log.warning(str(error))
    for kind, lines in found.items():
        if lines:
            print(*lines, sep="\n")
        else:
            log.info(f"No {kind} were found")
