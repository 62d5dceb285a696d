"""Reading a folder of photographs and the marks of what is salient in them."""

from pathlib import Path

from cbmp import CbmpError, UsageError
from cbmp.vision.salience.examples import Example
from stream.media.failures import explaining
from stream.media.names import PICTURE_SUFFIXES
from stream.sources.photograph import read_picture

_MARKS = ".marks"


def marked_photographs(folder: Path) -> list[tuple[Path, Path]]:
    """Each photograph, and its marks."""
    with explaining(str(folder), "give a folder of photographs and their marks"):
        files = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    pictures = {path.stem: path for path in files if path.suffix.lower() in PICTURE_SUFFIXES}
    marked = {stem.removesuffix(_MARKS): path for stem, path in pictures.items() if stem.endswith(_MARKS)}
    if not marked:
        raise CbmpError(f"{folder}: has no marks; put a NAME{_MARKS}.png beside each photograph")
    if alone := sorted(marked.keys() - pictures.keys()):
        raise CbmpError(f"{marked[alone[0]]}: has no photograph; put {alone[0]}.jpg beside it")
    return [(pictures[stem], marks) for stem, marks in marked.items()]


def read_marked(pair: tuple[Path, Path]) -> Example:
    try:
        return Example.marked(*map(read_picture, pair))
    except UsageError as error:
        raise CbmpError(f"{pair[1]}: {error}") from None
