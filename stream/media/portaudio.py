"""Microphones and speakers. Reads and writes block, so no Python runs on a device's real-time thread."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Literal

from cbmp import CbmpError

Direction = Literal["input", "output"]

_BUFFER_S = {"input": 0.4, "output": 0.07}
"""How long Python may be kept from a device before sound is lost. A microphone's is kept empty, so adds no delay."""
_PERIOD_S = 0.01
_RATES = (8000, 16000, 22050, 32000, 44100, 48000, 88200, 96000, 192000)

_lock = threading.Lock()
"""PortAudio may not open or close streams on two threads at once."""
_streams: set[Any] = set()


def _library() -> Any:
    try:
        import sounddevice
    except OSError:
        raise CbmpError("sound devices need PortAudio; install it (on Debian: apt install libportaudio2)") from None
    return sounddevice


def device_names(direction: Direction) -> list[str]:
    """Windows has each device once for each of its sound systems."""
    return list(dict.fromkeys(found["name"] for found in _usable(direction)))


@contextmanager
def opened(subject: str, direction: Direction, name: str, rate: int, channels: int, again: bool) -> Iterator[Any]:
    """A running float32 stream, as near to this rate and these channels as the device allows.

    `again` says that the device was lost, and so may be back under another number.
    """
    with _lock, explaining(subject):
        if again and not _streams:  # PortAudio lists devices only as it starts, and a restart ends every stream
            _library()._terminate()
            _library()._initialize()
        stream = _open(_find(subject, direction, name), direction, rate, channels)
        _streams.add(stream)
    try:
        with explaining(subject):
            stream.start()
        yield stream
        stream.stop()  # this plays what is left
    finally:
        with _lock:
            stream.close()
            _streams.remove(stream)


@contextmanager
def explaining(subject: str) -> Iterator[None]:
    """Turn a device's failure into one line."""
    try:
        yield
    except _library().PortAudioError as error:
        raise CbmpError(f"{subject}: {error.args[0]}; check that it is plugged in and free") from None


def _usable(direction: Direction) -> list[dict[str, Any]]:
    """Kernel streaming, on Windows, has no blocking reads or writes."""
    systems = [system["name"] for system in _library().query_hostapis()]
    devices = [found for found in _library().query_devices() if found[f"max_{direction}_channels"]]
    return [found for found in devices if systems[found["hostapi"]] != "Windows WDM-KS"]


def _find(subject: str, direction: Direction, name: str) -> dict[str, Any]:
    """The default device, the one of this name, or else the first with this in its name."""
    library = _library()
    if not name:
        with suppress(library.PortAudioError):
            return library.query_devices(kind=direction)
    usable = _usable(direction)
    if name and (matches := [found for found in usable if name.lower() in found["name"].lower()]):
        return min(matches, key=lambda found: found["name"] != name)
    remedy = f"use one of {', '.join(device_names(direction))}" if usable else "plug one in"
    raise CbmpError(f"{subject}: no such device; {remedy}")


def _open(device: dict[str, Any], direction: Direction, rate: int, channels: int) -> Any:
    library = _library()
    kind = library.InputStream if direction == "input" else library.OutputStream
    count = min(channels, device[f"max_{direction}_channels"])

    def at(hertz: float) -> Any:
        return kind(hertz, round(_PERIOD_S * hertz), device["index"], count, "float32", _BUFFER_S[direction])

    for hertz in sorted({rate, *_RATES}, key=lambda other: abs(math.log(other / rate))):
        try:
            return at(hertz)
        except library.PortAudioError as error:
            if error.args[1:2] != (library._lib.paInvalidSampleRate,):
                break
    return at(device["default_samplerate"])
