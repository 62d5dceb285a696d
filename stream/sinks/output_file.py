"""Outputs that are not streams: a picture, a model, some lines of text."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cbmp import CbmpError, UsageError
from cbmp.arrays import Bytes
from stream.media.failures import DISK_REMEDY, explaining
from stream.media.names import PICTURE_SUFFIXES, Name, file_of
from stream.sinks.draft import Draft, check_replaceable


class OutputFile:
    """A file, or `-` for standard output. Make it before the work starts, as that is when it refuses.

    It replaces a file only with `overwrite`, only once the new one is whole, and never one of `inputs`.
    """

    def __init__(self, name: Name, *, overwrite: bool = False, inputs: Iterable[Name] = ()) -> None:
        self.name, self._draft = str(name), None if name == "-" else Draft(Path(name))
        if self._draft:
            check_replaceable(Path(name), map(file_of, inputs), overwrite)

    def write(self, data: bytes) -> None:
        """The whole file. It may be written again, as for a checkpoint."""
        with self.writing(keep_part=False) as file:
            file.write(data)

    @contextmanager
    def writing(self, keep_part: bool = True) -> Iterator[BinaryIO]:
        """To write bit by bit. After a failure, the part so far is kept."""
        with explaining(self.name, DISK_REMEDY):
            if not self._draft:
                yield sys.stdout.buffer
                sys.stdout.buffer.flush()
                return
            path = self._draft.begin()
            with self._draft.ending(failed=False, empty=False):
                try:
                    with path.open("wb") as file:
                        yield file
                except BaseException:
                    if not keep_part or (path.is_file() and not path.stat().st_size):
                        self._draft.discard()
                    raise


class PictureFile(OutputFile):
    """Its kind goes by its name. Standard output gets PNG."""

    def __init__(self, name: Name, *, overwrite: bool = False, inputs: Iterable[Name] = ()) -> None:
        self._suffix = ".png" if name == "-" else Path(name).suffix.lower()
        if self._suffix not in PICTURE_SUFFIXES:
            raise UsageError(f"{name}: is not a picture's name; end it in {', '.join(PICTURE_SUFFIXES)}")
        if name == "-" and sys.stdout.isatty():
            raise UsageError("standard output is a terminal; pipe it to a program, or name a file")
        super().__init__(name, overwrite=overwrite, inputs=inputs)

    def write_picture(self, pixels: Bytes) -> None:
        """uint8 RGB of shape (rows, columns, 3), or grey of shape (rows, columns). Only JPEG loses anything."""
        import cv2

        done, data = cv2.imencode(self._suffix, pixels[..., ::-1] if pixels.ndim == 3 else pixels)
        if not done:
            raise CbmpError(f"{self.name}: this format holds no picture so large; use .png")
        self.write(data.tobytes())
