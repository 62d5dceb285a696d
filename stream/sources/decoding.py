"""From a container's packets to items."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

import av
from av.container import InputContainer
from av.stream import Discard

from operators.items import Item
from stream.sources import opening
from stream.sources.damage import Damage
from stream.sources.timeline import Timeline

Track = Callable[[Any], Iterator[Item]]
"""Takes each decoded frame of one stream, and then None."""

_AHEAD = 2


def decode(container: InputContainer, tracks: dict[int, Track], damage: Damage, live: bool = False) -> Generator[Item]:
    """`tracks` go by the index of their stream. Close this before the container."""
    for stream in container.streams:
        stream.discard = Discard.default if stream.index in tracks else Discard.all
    may_jump = container.format.flags & av.format.Flags.ts_discont.value or container.format.name == "flv"
    timeline, reached_s = Timeline() if live or may_jump else None, 0.0
    for packet in _packets(container, list(tracks)):
        if packet is None:
            damage.note(reached_s)
            continue
        assert packet.stream
        if timeline:
            timeline.mend(packet)
        try:
            decoded = packet.decode()
        except av.FFmpegError:
            decoded = []
            damage.note(reached_s)
        for one in decoded:
            for item in tracks[packet.stream.index](one):
                reached_s = item.end_s
                yield item
        # In a pipe, which has no known length, the last packet of raw sound is always short.
        if any(getattr(one, "decode_error_flags", 0) for one in decoded) or (packet.is_corrupt and container.duration):
            damage.note(reached_s)
    for track in tracks.values():
        yield from track(None)


def ahead(items: Generator[Item]) -> Generator[Item]:
    """Make the next items on another thread while the caller works. Closing waits for it, so it must never stall."""
    with closing(items), ThreadPoolExecutor(1, "cbmp decoder") as executor:
        coming = deque(executor.submit(next, items, None) for _ in range(_AHEAD))
        while item := coming.popleft().result():
            coming.append(executor.submit(next, items, None))
            yield item


def _packets(container: InputContainer, indices: list[int]) -> Iterator["av.Packet[Any] | None"]:
    """Empty packets come last, to drain the decoders. None marks where the container is broken."""
    arrived_s, lent = time.monotonic(), container.format.name.startswith("video4linux2")
    while True:
        try:
            for packet in map(_copied, container.demux(*indices)) if lent else container.demux(*indices):
                yield packet
                arrived_s = time.monotonic()
            return
        except av.BlockingIOError:  # AVFoundation has no frame yet, and says the same of a camera that has gone
            if time.monotonic() - arrived_s > opening.STALL_S:
                raise TimeoutError("It stopped sending") from None
            time.sleep(0.002)
        except av.InvalidDataError:
            yield None
            for index in indices:
                drain: av.Packet[Any] = av.Packet()
                drain.stream, drain.time_base = container.streams[index], container.streams[index].time_base
                yield drain
            return


def _copied(lent: "av.Packet[Any]") -> "av.Packet[Any]":
    """V4L2's packets, and raw frames made of them, lie in the driver's memory, which goes when the device closes."""
    if not lent.size:
        return lent
    own: av.Packet[Any] = av.Packet(lent.size)
    own.update(lent)
    own.stream, own.time_base = lent.stream, lent.time_base
    own.pts, own.dts, own.duration = lent.pts, lent.dts, lent.duration
    return own
