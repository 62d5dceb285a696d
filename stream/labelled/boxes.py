"""Reading a folder of pictures and the boxes of the objects in them."""

import csv
import io
from pathlib import Path
from typing import NamedTuple

from cbmp import CbmpError, Picture
from cbmp.vision.faces.face import Box
from stream.media.failures import explaining
from stream.media.names import PICTURE_SUFFIXES
from stream.sources.photograph import read_picture

TABLE = "boxes.csv"
_COLUMNS = "file", *Box._fields


class Boxed(NamedTuple):
    path: Path
    boxes: list[Box]
    """None on a background."""
    person: str = ""

    def read(self) -> tuple[Picture, list[Box]]:
        picture = Picture.from_rgb(read_picture(self.path))
        columns, rows = picture.size
        for x, y, width, height in self.boxes:
            if not (0 <= x + width / 2 <= columns and 0 <= y + height / 2 <= rows):
                raise CbmpError(f"{self.path}: is {columns}x{rows}, and a box lies outside it; correct {TABLE}")
        return picture, self.boxes


def list_boxed(folder: Path) -> list[Boxed]:
    """The pictures that `boxes.csv` names, and then those under `backgrounds`."""
    table, found = folder / TABLE, dict[Path, Boxed]()
    with explaining(str(table), f"give a folder that holds {TABLE}, its pictures and backgrounds/"):
        data = table.read_bytes()
        homes = [folder, *sorted(path for path in folder.iterdir() if path.is_dir() and path.name != "backgrounds")]
    for line, row in _rows(data, table):
        try:
            box = Box(*(round(float(row[name])) for name in Box._fields))
        except (ValueError, KeyError, OverflowError):
            raise CbmpError(f"{table}: line {line} lacks a number; write {','.join(_COLUMNS)}, in pixels") from None
        if min(box.width, box.height) < 2:
            raise CbmpError(f"{table}: line {line} has an empty box; give its width and height in pixels")
        name = row.get("file", "").replace("\\", "/")
        paths = [home / name for home in homes if (home / name).is_file()]
        if len(paths) != 1:
            problem = "is in several folders" if paths else "is not there"
            raise CbmpError(f"{table}: line {line} names {name}, which {problem}; give its path from {folder}")
        found.setdefault(paths[0], Boxed(paths[0], [], row.get("person", ""))).boxes.append(box)
    backgrounds = [
        Boxed(path, [])
        for path in sorted((folder / "backgrounds").rglob("[!.]*"))
        if path.suffix.lower() in PICTURE_SUFFIXES and path not in found
    ]
    if not found:
        raise CbmpError(f"{table}: has no boxes; add a line for each object")
    if not backgrounds:
        raise CbmpError(f"{folder / 'backgrounds'}: has no pictures; put some there that do not show the object")
    return [*found.values(), *backgrounds]


def _rows(data: bytes, table: Path) -> list[tuple[int, dict[str, str]]]:
    """Each with its line's number. Spreadsheets may add a byte-order mark or empty rows, and use semicolons."""
    try:
        text = data.decode("utf-8-sig")
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=max(",;\t", key=text[:30].count))
        heads = [head.strip().lower() for head in next(reader, [])]
        rows = [(reader.line_num, dict(zip(heads, map(str.strip, row), strict=False))) for row in reader]
    except (UnicodeError, csv.Error):
        raise CbmpError(f"{table}: is not a table in UTF-8; save it as CSV UTF-8") from None
    if not set(_COLUMNS) <= set(heads):
        raise CbmpError(f"{table}: its first line does not name the columns; begin it with {','.join(_COLUMNS)}")
    return [(line, row) for line, row in rows if any(row.values())]
