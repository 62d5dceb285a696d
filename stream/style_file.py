"""Styles by name or from a file, with the pictures that they name, and again each time the file is saved."""

import json
import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from cbmp import CbmpError, Picture, Style, UsageError
from cbmp.painting.brushes import BRUSHES
from operators import Control
from stream.media.names import PICTURE_SUFFIXES
from stream.sources.photograph import read_picture

_LOOK_EVERY_S = 0.15
_MOST_BYTES = 1 << 20


def load_style(name: str | Path, changes: Mapping[str, str] | None = None) -> Style:
    """A style that comes with cbmp, or a file. A picture is found from the folder of whatever names it."""
    style = _from_file(Path(name)) if _is_file(name) else Style.named(str(name))
    return style.changed(changes or {}, _reader(Path()))


@contextmanager
def watched_style(name: str | Path, changes: Mapping[str, str] | None = None) -> Iterator[Control[Style]]:
    """A control that gets the style again whenever its file is saved. A bad edit is reported, and changes nothing."""
    path, stopped, log = Path(name), threading.Event(), logging.getLogger("cbmp")
    first = _stamp(path)
    control = Control(load_style(name, changes))

    def watch() -> None:
        loaded = seen = first
        while not stopped.wait(_LOOK_EVERY_S):
            before, seen = seen, _stamp(path)
            if seen and seen == before != loaded:  # an editor saves in steps, so wait until it rests
                loaded = seen
                try:
                    control.on_next(load_style(name, changes))
                    log.info(f"{name}: reloaded")
                except CbmpError as error:
                    log.warning(f"{error} (the style stays as it was)")

    thread = threading.Thread(target=watch if _is_file(name) else None, name="cbmp style", daemon=True)
    thread.start()
    try:
        yield control
    finally:
        stopped.set()
        thread.join()


def _is_file(name: str | Path) -> bool:
    return isinstance(name, Path) or not name.isalnum()


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_size) if status.st_size else None


def _from_file(path: Path) -> Style:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise UsageError("is too long for a style; give a TOML file of under 1 MB")
        text = data.decode(json.detect_encoding(data), "replace")
        return Style.from_toml("\n".join(text.replace("\N{NO-BREAK SPACE}", " ").splitlines()), _reader(path.parent))
    except OSError as error:
        raise CbmpError(f"{path}: {str(error.strerror).lower()}; check the name") from None
    except CbmpError as error:
        raise type(error)(f"{path}: {error}") from None


def _reader(folder: Path) -> Callable[[str], list[Picture]]:
    def read(name: str) -> list[Picture]:
        path = folder.absolute() / name.replace("\\", "/")
        files = (
            sorted(file for file in path.iterdir() if file.suffix.lower() in PICTURE_SUFFIXES)
            if path.is_dir()
            else [path]
        )
        if not files:
            raise CbmpError(f"{name}: holds no pictures; put some in it, or name a file")
        return [Picture.from_rgb(read_picture(file)) for file in files[:BRUSHES]]

    return read
