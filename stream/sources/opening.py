"""Opening a file, a URL or standard input."""

import logging
from pathlib import Path

import av
from av.container import InputContainer

from cbmp import CbmpError
from stream.media.failures import SERVER_REMEDY, explaining
from stream.media.names import Name, check_network, is_recorded, label_of, scheme
from stream.media.pipes import widen_pipe
from stream.sources.tracks import WANTED

STALL_S = 5.0
"""How long a live URL may send nothing. A file on the web, and the first answer of any server, get twice that."""
_JPEG_START, _JPEG_SCAN, _JPEG_END = b"\xff\xd8\xff", b"\xff\xda", b"\xff\xd9"
_AS_STAMPED = {"fflags": "-genpts"}
"""PyAV would have missing timestamps made up, which waits for later frames and jumbles those of an AVI."""
_PROMPT = _AS_STAMPED | {"fpsprobesize": "0"}
"""Or it would wait for 20 frames."""


def open_named(name: Name) -> InputContainer:
    label = label_of(name)
    if scheme(name):
        check_network(str(name))
        options = _PROMPT | ({"reconnect": "1"} if scheme(name) in ("http", "https") else {})
        with explaining(label, SERVER_REMEDY):
            return av.open(str(name), "r", options=options, timeout=(2 * STALL_S, STALL_S * (1 + is_recorded(name))))
    if name == "-":
        widen_pipe(0)
    try:
        return av.open("pipe:0", "r", options=_PROMPT) if name == "-" else _open_file(Path(name))
    except OSError as error:
        raise CbmpError(f"{label}: {str(error.strerror).lower()}; check the name") from None
    except av.FFmpegError:
        problem = "is empty, or is not" if name == "-" else "is not"
        raise CbmpError(f"{label}: {problem} media that can be read, or was cut off; give {WANTED[None]}") from None


def _open_file(path: Path) -> InputContainer:
    if not path.is_file():
        return av.open(path, "r", options=_PROMPT)
    if not (size := path.stat().st_size):
        raise CbmpError(f"{path}: is empty; give {WANTED[None]}")
    with path.open("rb") as file:
        head = file.read(12)
    if head.startswith(_JPEG_START) and path.suffix.lower() not in (".mjpeg", ".mjpg"):
        return _open_jpeg(path)
    outgrown = size > 2**32 and (head[:4], head[8:]) == (b"RIFF", b"WAVE")  # its header cannot hold its length
    container = av.open(path, "r", options=_AS_STAMPED | ({"ignore_length": "1"} if outgrown else {}))
    if container.format.name == "tty":  # FFmpeg would make a film of the text
        container.close()
        raise CbmpError(f"{path}: is text; give {WANTED[None]}")
    return container


def _open_jpeg(path: Path) -> InputContainer:
    """As one picture, though phones append depth maps, gain maps and short films. Its decoder hides a missing end."""
    data = path.read_bytes()
    if data.rfind(_JPEG_END) < data.rfind(_JPEG_SCAN) and b"ftyp" not in data:
        logging.getLogger("cbmp").warning(f"{path}: is cut off at byte {len(data)}; all that could be read was used")
    return av.open(path, "r", "jpeg_pipe", container_options={"fflags": "+noparse", "frame_size": str(len(data))})
