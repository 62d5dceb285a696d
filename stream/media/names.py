"""The names of sources and outputs, and how they show in messages."""

import re
from pathlib import Path

from cbmp import UsageError

Name = str | Path
"""A Path is always a file. Text may also be `-`, a URL or a device."""

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp")
_STANDARD_INPUT = Path("/dev/stdin")
_NETWORK_SCHEMES = ("rtmp", "rtmps", "rtsp", "rtsps", "rtp", "udp", "tcp", "http", "https", "ftp", "icecast")


def scheme(name: Name) -> str | None:
    """The scheme, if the name is a URL."""
    found = re.match(r"([a-zA-Z][a-zA-Z0-9+]+)://", name) if isinstance(name, str) else None
    return found[1].lower() if found else None


def device(name: Name, kind: str) -> str | None:
    """The NAME of `kind:NAME`, "" for `kind` alone, and None for anything else."""
    head, _, tail = name.partition(":") if isinstance(name, str) else ("", "", "")
    return tail if head == kind else None


def is_video_device(name: Name) -> bool:
    return bool(re.fullmatch(r"/dev/(video\d+|v4l/.+)", str(name)))


def shown(name: Name) -> str:
    """A URL shows only its host, since passwords and stream keys may be anywhere else in it."""
    if not scheme(name):
        return str(name)
    protocol, _, rest = str(name).partition("://")
    authority, *more = re.split(r"[/?#\s]", rest, maxsplit=1)
    if more and "@" in more[0]:  # what looks like the host may be the start of a password
        return f"{protocol}://..."
    return f"{protocol}://{authority.rpartition('@')[2]}{'/...' if any(more) else ''}"


def label_of(source: Name) -> str:
    return "standard input" if source == "-" else shown(source)


def file_of(source: Name) -> Path | None:
    """The file that no output may replace."""
    return None if scheme(source) else _STANDARD_INPUT if source == "-" else Path(source)


def is_on_disk(file: Path | None) -> bool:
    """Whether it can be read twice, as a pipe cannot."""
    return file is not None and file != _STANDARD_INPUT and file.is_file()


def is_recorded(source: Name) -> bool:
    """Whether it can wait for its reader."""
    return scheme(source) in (None, "http", "https", "ftp")


def check_network(url: str) -> None:
    """FFmpeg has other protocols, and those would read and write files behind the back of our checks."""
    if scheme(url) not in _NETWORK_SCHEMES:
        raise UsageError(f"{shown(url)}: unknown kind of URL; give a file's path, or {', '.join(_NETWORK_SCHEMES)}")
