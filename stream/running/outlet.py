"""One sink on its way out of a run, with a thread of its own."""

import threading
from contextlib import suppress
from dataclasses import replace

from cbmp import CbmpError
from operators import Frame
from operators.items import Item
from operators.mailbox import Mailbox
from stream.media.outage import Outage
from stream.sinks.sink import Finished, Sink, Tracks

_PATIENCE_S = 3
_SOUND_ROOM_S, _RECORDING_SOUND_ROOM_S = 3, 60


class Outlet:
    def __init__(self, sink: Sink, tracks: Tracks, may_drop: bool) -> None:
        """If it `may_drop`, `put` never waits."""
        self.dropped = 0
        self.error: Exception | None = None
        self.finished = False
        """The sink has had enough."""
        self.opened = threading.Event()
        self._sink, self._tracks, self._ending, self._failed = sink, tracks, threading.Event(), False
        room_s = _SOUND_ROOM_S if sink.paced else _RECORDING_SOUND_ROOM_S
        self._mailbox = (
            Mailbox[Item](sink.backlog, self._count, sound_room_s=room_s, never_wait=True)
            if may_drop
            else Mailbox[Item](2)
        )
        self.put = self._mailbox.put
        self._thread = threading.Thread(target=self._work, name=f"cbmp {sink.name}", daemon=True)
        self._thread.start()

    def end(self, failed: bool) -> None:
        """The sink gets what is waiting, and then closes."""
        self._failed = failed
        self._ending.set()
        self._mailbox.close()

    def join(self, hurried: bool) -> None:
        """A file is always finished. In a hurry, a reader or server that has stalled is given up."""
        self._thread.join(_PATIENCE_S if hurried and not self._sink.file else None)

    def _count(self, item: Item) -> None:
        self.dropped += isinstance(item, Frame)

    def _work(self) -> None:
        try:
            self._sink.open(self._tracks)
            self.opened.set()
            still_open = self._feed()
        except (Finished, BrokenPipeError):
            self.finished = still_open = True
        except Exception as error:
            self.error, still_open = error, True
        self._mailbox.abandon()
        self.opened.set()
        try:
            with suppress(BrokenPipeError):
                if still_open:
                    self._sink.close(self._failed or bool(self.error))
        except Exception as error:
            self.error = self.error or error

    def _feed(self) -> bool:
        """Write all items, and say whether the sink is still open."""
        outage = Outage(self._sink.name)
        for item in self._mailbox:
            try:
                self._sink.write(item)
                outage.note_success()
            except CbmpError as error:
                if not self._sink.reconnects:
                    raise
                if not self._reopen(outage, error):
                    return False
        return True

    def _reopen(self, outage: Outage, error: CbmpError) -> bool:
        assert self._tracks.clock
        while True:
            with suppress(CbmpError):
                self._sink.close(True)
            if not outage.wait(error, self._ending):
                return False
            with suppress(CbmpError):
                self._sink.open(replace(self._tracks, start_s=self._tracks.clock.now()))
                return True
