"""Writing a file without harm to the one that it replaces."""

import logging
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from cbmp import CbmpError


def free_name(path: Path) -> Path:
    """This path, or else the first of `name-2`, `name-3` and so on that is not taken."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not name.exists())


def check_replaceable(path: Path, inputs: Iterable[Path | None], overwrite: bool) -> None:
    if path.is_file():
        if any(file and file.exists() and path.samefile(file) for file in inputs):
            raise CbmpError(f"{path}: is an input, and is never replaced; choose another name")
        if not overwrite:
            raise CbmpError(f"{path}: exists already; choose another name, or add --overwrite")


class Draft:
    """A new file is written in place. A replacement is written beside the old file, and takes its name at the end."""

    def __init__(self, path: Path) -> None:
        if path.is_dir():
            raise CbmpError(f"{path}: is a folder; give a file's name")
        if not path.parent.is_dir():
            raise CbmpError(f"{path}: no such folder; make {path.parent} first")
        self._final = path.resolve() if path.is_file() else path
        if (path.is_file() or not path.exists()) and not os.access(self._final.parent, os.W_OK):
            raise CbmpError(f"{path}: its folder may not be written to; choose another")
        self._path: Path | None = None

    def begin(self) -> Path:
        """Where to write."""
        final = self._final
        self._path = free_name(final.with_stem(f"{final.stem}.partial")) if final.is_file() else final
        return self._path

    def discard(self) -> None:
        """Remove what was begun."""
        if self._path and self._path.is_file():
            self._path.unlink()

    @contextmanager
    def ending(self, failed: bool, empty: bool) -> Iterator[None]:
        """Close the file inside this."""
        succeeded = False
        try:
            yield
            succeeded = not failed
        finally:
            path = self._path
            if path and path.is_file():
                if empty:
                    path.unlink()
                elif succeeded and path != self._final:
                    with suppress(FileNotFoundError):
                        shutil.copymode(self._final, path)
                    path.replace(self._final)
                elif path != self._final:
                    logging.getLogger("cbmp").warning(f"{self._final.name} is unchanged; the new part is {path.name}")
