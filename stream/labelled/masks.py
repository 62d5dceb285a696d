"""A folder of photographs with masks: images/NAME.jpg beside masks/NAME.png."""

from pathlib import Path

from cbmp import CbmpError
from cbmp.arrays import Array, Bytes
from stream.media.failures import explaining
from stream.media.names import PICTURE_SUFFIXES
from stream.sources.photograph import read_picture

_LAYOUT = "put each photograph in images/NAME.jpg and its mask in masks/NAME.png"


def masked_photographs(folder: Path) -> list[tuple[Path, Path]]:
    """Each photograph's file and its mask's, by name."""
    photographs, masks = _pictures(folder / "images"), {file.stem: file for file in _pictures(folder / "masks")}
    for photograph in photographs:
        if photograph.stem not in masks:
            raise CbmpError(f"{photograph}: has no mask; {_LAYOUT}")
    return [(photograph, masks[photograph.stem]) for photograph in photographs]


def read_masked(photograph: Path, mask: Path) -> tuple[Bytes, Array]:
    """RGB, and True where the mask is over half of its brightest. So 1, or red, marks as well as white."""
    rgb, marks = read_picture(photograph), read_picture(mask).max(2)
    if marks.shape != rgb.shape[:2]:
        raise CbmpError(f"{mask}: is not the size of its photograph; make it {rgb.shape[1]}x{rgb.shape[0]}")
    return rgb, marks > marks.max() // 2


def _pictures(folder: Path) -> list[Path]:
    with explaining(str(folder), _LAYOUT):
        found = [file for file in folder.iterdir() if file.suffix.lower() in PICTURE_SUFFIXES and file.name[0] != "."]
    if not found:
        raise CbmpError(f"{folder}: has no pictures; {_LAYOUT}")
    return sorted(found)
