"""A film painted on a cluster, a shot to a worker. The painter starts afresh at each cut, so nothing changes."""

import pickle
import shutil
import threading
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from cbmp import Picture, UsageError
from operators import Frame, Origin, motion
from operators.items import Item, Operator, Stream
from operators.mailbox import Mailbox
from operators.produce import produce
from stream.cluster.connection import Cluster, Worker
from stream.cluster.remote_painter import pickled_painter
from stream.media.failures import explaining
from stream.media.names import is_on_disk

PART_BYTES = 8 << 20
_PART_ITEMS = 500
SPOOL_BYTES = 4 << 30
"""The most that waits on disk. It sets how far apart in the film the workers can be."""


def painted_on_cluster(film: Stream, painter: Operator, address: str) -> Stream:
    """The same items as `film.pipe(painter)`. The film must be a source that can be read again, such as a file."""

    def generate(stopped: threading.Event) -> Generator[Item]:
        with TemporaryDirectory(prefix="cbmp-", ignore_cleanup_errors=True) as folder, Cluster(address) as cluster:
            yield from _Sharing(film, painter, cluster, Path(folder)).painted(stopped)

    return produce("cluster", generate)


@dataclass
class _Part:
    """Some items of one shot, in a file: first as they were read, and then painted."""

    file: Path
    start: int
    """The place in the film of its first item."""
    ends_shot: bool
    painted: bool = False


class _Sharing:
    """A reader cuts the film into numbered parts, workers paint them in place, and they leave in order."""

    def __init__(self, film: Stream, painter: Operator, cluster: Cluster, folder: Path) -> None:
        self._film, self._painter, self._cluster, self._folder = film, pickled_painter(painter), cluster, folder
        self._room = max(2, min(SPOOL_BYTES, shutil.disk_usage(folder).free // 2) // PART_BYTES)
        self._changed, self._origin = threading.Condition(), Origin()
        self._parts: dict[int, _Part] = {}
        self._count: int | None = None
        self._unclaimed: dict[int, int] = {}
        """For a shot that has no worker: the number of its next part, and the place of its first item."""

    def painted(self, stopped: threading.Event) -> Iterator[Item]:
        self._cluster.start(self._read)
        self._cluster.staff(self._serve)
        for number in count():
            with self._changed:
                self._cluster.wait(self._changed, partial(self._is_due, number, stopped))
                part = self._parts.pop(number, None)
                self._changed.notify_all()
            if not part or stopped.is_set():
                return
            items = pickle.loads(part.file.read_bytes())
            part.file.unlink()
            yield from (replace(item, origin=self._origin) for item in items)

    def _is_due(self, number: int, stopped: threading.Event) -> bool:
        return stopped.is_set() or number == self._count or (number in self._parts and self._parts[number].painted)

    def _read(self) -> None:
        number, start, new_shot = 0, 0, True
        with closing(_items(self._film.pipe(motion()))) as items:
            for part, ends_shot in _parts(items):
                self._origin = _checked(part[0].origin)
                file = self._folder / str(number)
                _spool(file, part)
                with self._changed:
                    self._parts[number] = _Part(file, start, ends_shot)
                    if new_shot:
                        self._unclaimed[number] = start
                    self._changed.notify_all()
                    self._cluster.wait(self._changed, lambda: len(self._parts) < self._room)
                number, start, new_shot = number + 1, start + len(part), ends_shot
        with self._changed:
            self._count = number
            self._changed.notify_all()

    def _serve(self, worker: Worker) -> None:
        while True:
            with self._changed:
                self._cluster.wait(self._changed, lambda: self._unclaimed)
                number = min(self._unclaimed)
                first = self._unclaimed.pop(number)
            self._paint_shot(worker, number, first)

    def _paint_shot(self, worker: Worker, number: int, first: int) -> None:
        """From this part on. A shot that is left unfinished goes back for another worker."""
        ended, caught_up = False, False
        try:
            paint = partial(worker.call, worker.keep(self._painter))
            while not ended and (part := self._await(number)):
                if not caught_up and part.start > first:  # the last worker took the painter's state with it
                    with closing(_items(self._film)) as items:
                        for again, _ in _parts(islice(items, first, part.start), cut=False):
                            paint(pickle.dumps(again))
                caught_up = True
                _spool(part.file, paint(part.file.read_bytes()))
                with self._changed:
                    part.painted, ended, number = True, part.ends_shot, number + 1
                    self._changed.notify_all()
        finally:
            with self._changed:
                if not ended:
                    self._unclaimed[number] = first
                    self._changed.notify_all()

    def _await(self, number: int) -> _Part | None:
        """None if the part cannot be read until an earlier shot, which has lost its worker, makes room."""

        def blocked() -> bool:
            return len(self._parts) >= self._room and any(other < number for other in self._unclaimed)

        with self._changed:
            self._cluster.wait(self._changed, lambda: number in self._parts or blocked())
            return self._parts.get(number)


def _items(stream: Stream) -> Generator[Item]:
    mailbox = Mailbox[Item](2)
    subscription = stream.subscribe(mailbox.put, mailbox.close, mailbox.close)
    try:
        yield from mailbox
    finally:
        mailbox.abandon()
        subscription.dispose()


def _parts(items: Iterator[Item], cut: bool = True) -> Iterator[tuple[list[Item], bool]]:
    """Runs of items, and whether each is the last of its shot."""
    part: list[Item] = []
    size, seen_frame = 0, False
    for item in items:
        is_cut = cut and seen_frame and isinstance(item, Frame) and item.motion is None
        if is_cut or size >= PART_BYTES or len(part) >= _PART_ITEMS:
            yield part, is_cut
            part, size = [], 0
        if isinstance(item, Frame):
            size, seen_frame = size + sum(plane.size for plane in item.picture.planes), True
            item = replace(item, picture=Picture(*item.picture.planes), motion=None)  # without what it has cached
        part.append(item)
    if part:
        yield part, True


def _spool(file: Path, items: list[Item]) -> None:
    with explaining(str(file.parent), "set TMPDIR to a disk with room"):
        file.write_bytes(pickle.dumps(items))


def _checked(origin: Origin) -> Origin:
    if origin.live or origin.endless or (origin.file and not is_on_disk(origin.file)):
        raise UsageError(f"{origin.name}: cannot be read twice, as a cluster may need; save it to a file first")
    return origin
