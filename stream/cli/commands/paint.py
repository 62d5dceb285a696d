from dataclasses import replace
from pathlib import Path
from typing import Any

from cbmp import UsageError
from stream.cli import options
from stream.cli.options import Changes, Inputs, Outputs, Seed
from stream.cli.start_up import load_painter


def paint(
    source: str = "camera",
    /,
    *,
    style: str = "oil",
    changes: Changes = (),
    mask: str | None = None,
    model: Path | None = None,
    faces: bool = False,
    salience: bool = False,
    audio: str | None = None,
    sound: str | None = None,
    cluster: str | None = None,
    seed: Seed = 0,
    inputs: Inputs | None = None,
    outputs: Outputs | None = None,
) -> None:
    """Paint a camera, a video or a photograph. With no -o, it shows a preview.

    Parameters
    ----------
    source
        A file, a URL, - (standard input), camera or camera:NAME. The default is camera.
    style
        A name from `cbmp styles`, or a .toml file, which is read again whenever it is saved. The default is oil.
    mask
        A picture or video that is white where fine strokes are wanted. It stands in for skin.
    model
        A skin model from `cbmp train skin`.
    faces
        Find faces, and give them the finest strokes.
    salience
        Spend the fine strokes on what stands out, as in a scene with no people.
    audio
        A source whose sound is passed through as it is, such as mic.
    sound
        An example, from which an endless texture is mixed in.
    cluster
        The address of a dask scheduler, whose workers then share a film by its shots.
    """
    load_painter()
    import reactivex

    import operators
    import stream
    from cbmp import SkinModel, TextureSettings
    from stream.rehearsal import rehearsed
    from stream.sinks.draft import check_replaceable

    for flag, given in {"--model": model, "--faces": faces, "--cluster": cluster}.items():
        if mask and given:
            raise UsageError(f"--mask: does not go with {flag}; leave one of them out")
    inputs, outputs = inputs or Inputs(), outputs or Outputs()
    if mask:
        for name in outputs.output:
            check_replaceable(Path(name), [Path(mask)], overwrite=True)
        skin = operators.mask(replace(inputs, live=False).picture(mask))
    else:
        fitted = stream.read_model(model, SkinModel.from_bytes) if model else None
        skin = operators.favour_faces(fitted) if faces else operators.skin(fitted)
    if salience:
        skin = reactivex.compose(operators.salience(), skin)
    with stream.watched_style(style, options.pairs(changes)) as control:
        film, controls = inputs.picture(source), dict[str, operators.Control[Any]](style=control)
        if cluster is None:
            streams = [film.pipe(rehearsed, operators.paint(control, seed, skin))]
        else:
            from stream.cluster.film import painted_on_cluster

            streams = [painted_on_cluster(film, operators.paint(control.value, seed, skin), cluster)]
        if audio:
            streams.insert(0, stream.source(audio, want="sound"))  # the mix takes its rate from the first
        if sound:
            controls["sound"] = operators.Control(TextureSettings())
            streams.append(stream.source(sound, want="sound").pipe(operators.texture(controls["sound"], seed)))
        outputs.run(*streams, default="preview", controls=controls)
