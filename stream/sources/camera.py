"""Cameras, through FFmpeg's V4L2, AVFoundation and DirectShow devices."""

import math
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.device import enumerate_input_devices

from cbmp import CbmpError
from operators import Origin
from operators.items import Stream
from stream.media.failures import explaining
from stream.sources.framing import Framing, Size
from stream.sources.live import Connect, live
from stream.sources.reader import Reader

_V4L2 = "video4linux2"
_DRIVERS = {"darwin": "avfoundation", "win32": "dshow"}
_COMPRESSED = {_V4L2: {"input_format": "mjpeg"}, "dshow": {"vcodec": "mjpeg"}}
"""USB 2 carries 720p at the full rate only as MJPEG. AVFoundation sees to that itself."""
_SIZES = ((1920, 1080), (1280, 720), (960, 540), (640, 480))
_RATES = ("30", "30000/1001", "25", "15")


def camera(name: str = "", framing: Framing | None = None) -> Stream:
    """Frames from the first camera, or from the one with this number, address or part of a name."""
    label, framing = f"camera:{name}".rstrip(":"), framing or Framing()

    def begin(origin: Origin) -> Connect:
        wanted = name

        def open_() -> InputContainer:
            nonlocal wanted
            address, description = _find(label, wanted)
            if address != name:  # if it is unplugged, another camera must not take its place
                wanted = description
            return _open(label, address, framing.size or (1280, 720), max(30, round(framing.fps or 0)))

        return Reader(open_, origin, framing, "picture").read

    return live(label, begin)


def cameras() -> dict[str, str]:
    """Each camera's address and description."""
    with suppress(av.FFmpegError, OSError):
        found = enumerate_input_devices(_driver())
        if _driver() == _V4L2:
            found.sort(key=lambda one: (len(one.name), one.name))
        return {one.name: one.description for one in found if "video" in one.media_types or not one.media_types}
    return {}


def _driver() -> str:
    return _DRIVERS.get(sys.platform, _V4L2)


def _find(label: str, name: str) -> tuple[str, str]:
    known = cameras()
    if name in known or (name.startswith("/dev/") and Path(name).exists()):
        return name, known.get(name, name)
    for number, (address, description) in enumerate(known.items()):
        if name == str(number) if name.isdigit() else name.lower() in description.lower():
            return address, description
    remedy = f"use one of {', '.join(known.values())}" if known else "plug one in, or give a file"
    raise CbmpError(f"{label}: no such device; {remedy}")


def _modes(size: Size, fps: int) -> Iterator[dict[str, str]]:
    """The best first. V4L2 answers any mode with the nearest that it has, and the others refuse all but their own."""
    sizes = sorted(
        {size, *_SIZES}, key=lambda other: (other != size, abs(math.log(math.prod(other) / math.prod(size))))
    )
    for rate in [str(fps)] if _driver() == _V4L2 else dict.fromkeys([str(fps), *_RATES]):
        for width, height in sizes:
            mode = {"video_size": f"{width}x{height}", "framerate": rate}
            if _driver() in _COMPRESSED:
                yield mode | _COMPRESSED[_driver()]
            yield mode


def _open(label: str, address: str, size: Size, fps: int) -> InputContainer:
    """In the mode nearest to this size that gives the full rate, or else in the fastest."""
    driver = _driver()
    url = {"dshow": f"video={address}", "avfoundation": f"{address}:none"}.get(driver, address)
    fastest, fastest_fps = {}, 0.0
    for mode in _modes(size, fps):
        with suppress(av.FFmpegError):
            container = av.open(url, "r", driver, mode)
            given_fps = float(container.streams.video[0].average_rate or fps) if driver == _V4L2 else fps
            if given_fps > 0.8 * fps:
                return container
            container.close()
            if given_fps > fastest_fps:
                fastest, fastest_fps = mode, given_fps
    with explaining(label, "check that it is free, and that this program may use it"):
        return av.open(url, "r", driver, fastest)
