"""Cameras, through FFmpeg's V4L2, AVFoundation and DirectShow devices."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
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
_SCREEN = "Capture screen"
"""AVFoundation lists the screens among the cameras."""
_SIZES = ((1920, 1080), (1280, 720), (960, 540), (640, 480))
_RATES = ("30", "30000/1001", "25", "15")


def camera(name: str = "", framing: Framing | None = None) -> Stream:
    """Frames from the first camera, or from the one with this number, address or part of a name."""
    label, framing = f"camera:{name}".rstrip(":"), framing or Framing()

    def begin(origin: Origin) -> Connect:
        address, size, fps = _tracking(label, name), framing.size or (1280, 720), max(30, round(framing.fps or 0))
        return Reader(lambda: _open(label, address(), size, fps), origin, framing, "picture").read

    return live(label, begin)


def cameras() -> dict[str, str]:
    """Each camera's address and description."""
    with suppress(av.FFmpegError, OSError):
        found = [one for one in enumerate_input_devices(_driver()) if "video" in (one.media_types or ["video"])]
        if _driver() == _V4L2:  # a USB camera has a second node of the same name, which gives only metadata
            found.sort(key=lambda one: (len(one.name), one.name))
            found = [one for _, alike in groupby(found, lambda one: one.description) for one in list(alike)[::2]]
        return {one.name: one.description for one in found if not one.description.startswith(_SCREEN)}
    return {}


def _driver() -> str:
    return _DRIVERS.get(sys.platform, _V4L2)


def _tracking(label: str, name: str) -> Callable[[], str]:
    """Gives the camera's present address. Addresses change with plugging, and no other camera may take its place."""
    known = cameras()
    if name not in known and name.startswith("/dev/") and Path(name).exists():
        return lambda: name
    first = name if name in known else _find(label, name, known)
    twins = {address for address in known if address != first and known[address] == known[first]}

    def present() -> str:
        for address, description in cameras().items():
            if description == known[first] and address not in twins:
                return address
        raise CbmpError(f"{label}: is unplugged; plug it in again")

    return present


def _find(label: str, name: str, known: dict[str, str]) -> str:
    for number, (address, description) in enumerate(known.items()):
        if name == str(number) if name.isdigit() else name.lower() in description.lower():
            return address
    remedy = f"use one of {', '.join(known.values())}" if known else "plug one in, or give a file"
    raise CbmpError(f"{label}: no such device; {remedy}")


def _modes(size: Size, fps: int) -> Iterator[dict[str, str]]:
    """The best first. V4L2 answers any mode with the nearest that it has, and the others refuse all but their own.

    USB 2 carries 720p at the full rate only as MJPEG, which V4L2 alone must be asked for.
    """
    sizes = sorted(
        {size, *_SIZES}, key=lambda other: (other != size, abs(math.log(math.prod(other) / math.prod(size))))
    )
    is_v4l2 = _driver() == _V4L2
    for rate in [str(fps)] if is_v4l2 else dict.fromkeys([str(fps), f"{1000 * fps}/1001", *_RATES]):
        for width, height in sizes:
            mode = {"video_size": f"{width}x{height}", "framerate": rate}
            if is_v4l2:
                yield mode | {"input_format": "mjpeg"}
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
