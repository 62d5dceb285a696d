from __future__ import annotations

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from cbmp import CbmpError, UsageError
from stream.cli.options import Seed

if TYPE_CHECKING:
    from cbmp.vision.salience.examples import Example

_MARKS = ".marks"


def salience(
    data: Path | None = None,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    seed: Seed = 0,
    overwrite: bool = False,
    quiet: bool = False,
) -> None:
    """Learn what you find salient from marked photographs, and how noisy their directions are.

    Parameters
    ----------
    data
        A folder in which each photograph NAME.jpg has a NAME.marks.png of its size: red on edges, green on ridges,
        blue on corners, yellow on what does not matter, and magenta over patches whose lines all run one way.
        With none, it learns from generated pictures.
    output
        The model's file, for --model.
    overwrite
        Replace the output if it exists.
    quiet
        Do not say how the model does.
    """
    from cbmp.vision.salience.classifier import CLASSES
    from cbmp.vision.salience.examples import generated
    from cbmp.vision.salience.training import confusion, train
    from stream import OutputFile

    pairs = _pairs(data) if data else []
    file = OutputFile(output, overwrite=overwrite, inputs=[path for pair in pairs for path in pair])
    model = train(map(_example, pairs), seed)
    file.write(model.to_bytes())
    if not quiet:
        say = logging.getLogger("cbmp").info
        say(f"{'Your marks' if pairs else 'Other generated marks'} (rows), and what they are taken for:")
        say(" " * 8 + "".join(f"{name:>8}" for name in CLASSES))
        shares = confusion(model, map(_example, pairs) if pairs else [generated(seed + 1)])
        for name, row in zip(CLASSES, shares, strict=True):
            say(f"{name:8}" + ("".join(f"{share:8.0%}" for share in row) if row.any() else "    none marked"))
        say(f"Noise in directions: {model.angle_noise_deg:.1f} degrees")


def _pairs(folder: Path) -> list[tuple[Path, Path]]:
    """Each photograph, and its marks."""
    from stream.media.failures import explaining
    from stream.media.names import PICTURE_SUFFIXES

    with explaining(str(folder), "give a folder of photographs and their marks"):
        files = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    pictures = {path.stem: path for path in files if path.suffix.lower() in PICTURE_SUFFIXES}
    marked = {stem.removesuffix(_MARKS): path for stem, path in pictures.items() if stem.endswith(_MARKS)}
    if not marked:
        raise CbmpError(f"{folder}: has no marks; put a NAME{_MARKS}.png beside each photograph")
    if alone := sorted(marked.keys() - pictures.keys()):
        raise CbmpError(f"{marked[alone[0]]}: has no photograph; put {alone[0]}.jpg beside it")
    return [(pictures[stem], marks) for stem, marks in marked.items()]


def _example(pair: tuple[Path, Path]) -> Example:
    from cbmp.vision.salience.examples import Example
    from stream import read_picture

    try:
        return Example.marked(*map(read_picture, pair))
    except UsageError as error:
        raise CbmpError(f"{pair[1]}: {error}") from None
