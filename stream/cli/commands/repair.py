from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from stream.cli.messages import log
from stream.cli.spans import span

_LISTED = 10


def repair(
    source: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    gap: Annotated[tuple[str, ...], Parameter(consume_multiple=False)] = (),
    overwrite: bool = False,
    quiet: bool = False,
) -> None:
    """Fill the gaps in a recording, and leave the rest as it was, bit for bit.

    Parameters
    ----------
    source
        A file, a URL or - (standard input).
    output
        A .wav, .flac, .aiff, .caf or .w64 file.
    gap
        A part to replace, as START:END in seconds. May be repeated. With none, it finds the dropouts.
    overwrite
        Replace the output file if it exists.
    quiet
        Do not say what was filled.
    """
    from stream.repairing import repair_file

    filled = repair_file(source, output, [span("--gap", text) for text in gap] or None, overwrite)
    listed = ", ".join(f"{start:.3f}:{end:.3f}" for start, end in filled[:_LISTED])
    more = f" and {len(filled) - _LISTED} more" if len(filled) > _LISTED else ""
    if not quiet:
        log.info(f"Filled {listed}{more}" if filled else "Found no dropouts, so nothing changed")
