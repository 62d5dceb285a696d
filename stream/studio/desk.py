"""The studio's mix. A run's mixer waits for all its voices; this keeps to the clock while they come and go."""

import threading
from collections.abc import Generator

import numpy as np

from cbmp.arrays import Floats
from cbmp.sound.rolling import RollingBuffer
from operators import Block, Origin
from operators.items import Item, Stream
from operators.mailbox import Mailbox
from operators.produce import produce
from stream.media.aligner import Aligner
from stream.media.resampler import Resampler
from stream.running.clock import Clock
from stream.running.mixer import mixed

RATE, CHANNELS = 48000, 2
_BLOCK = 960
_LEAD_S = 0.08
_PATIENCE_S = 0.1
_JUMP_S = 0.1


class Voice:
    """Sound that is made as fast as it is taken."""

    def __init__(self, room_s: float = 0.02) -> None:
        self.playing: Block | None = None
        self._flowing = False
        self._changed = threading.Condition()
        self._mailbox = Mailbox[Block](1, changed=self._changed, sound_room_s=room_s)
        self._waiting = RollingBuffer(np.zeros((0, CHANNELS), np.float32))
        self._resample = Resampler(RATE, CHANNELS)

    def put(self, block: Item) -> None:
        """It waits for room."""
        assert isinstance(block, Block)
        self._mailbox.put(block)

    def close(self) -> None:
        self._mailbox.abandon()

    def read(self, pts: int) -> Floats:
        """A block's worth, or less if there is no more."""
        while len(self._waiting) < _BLOCK and (block := self._next()):
            if self.playing and (block.rate, block.channels) != (self.playing.rate, self.playing.channels):
                self._resample = Resampler(RATE, CHANNELS)
            self.playing = block
            self._add(self._resample(block.samples, block.rate), round(block.start_s * RATE) - pts)
        return self._waiting.pop(_BLOCK)

    def _next(self) -> Block | None:
        with self._changed:
            self._changed.wait_for(lambda: self._mailbox.items or self._mailbox.closed, self._patience_s())
            self._flowing = bool(self._mailbox.items)
            return self._mailbox.take() if self._flowing else None

    def _patience_s(self) -> float:
        return _PATIENCE_S if self._flowing else 0  # a voice that has yet to start, or has stalled, holds up no other

    def _add(self, samples: Floats, due_in: int) -> None:
        self._waiting.push(samples)


class Soundtrack(Voice):
    """A film's sound, which must keep to its timestamps."""

    def __init__(self) -> None:
        super().__init__(room_s=2)
        self._align = Aligner(_JUMP_S)

    def _patience_s(self) -> float:
        return 0

    def _add(self, samples: Floats, due_in: int) -> None:
        self._waiting.push(self._align(samples, (len(self._waiting) - due_in) / RATE, RATE))


class Desk:
    def __init__(self, clock: Clock) -> None:
        self.soundtrack = Soundtrack()
        self.voices: list[Voice] = [self.soundtrack]
        self._clock = clock

    def mix(self) -> Stream:
        """Endless, and a little ahead of the clock."""

        def generate(stopped: threading.Event) -> Generator[Block]:
            origin, pts = Origin("the studio", live=True, epoch_s=self._clock.epoch_s), 0
            while not stopped.wait(pts / RATE - _LEAD_S - self._clock.now()):
                if self._clock.now() - pts / RATE > 1:  # the machine has slept
                    pts = round(self._clock.now() * RATE)
                parts = [voice.read(pts) for voice in list(self.voices)]
                yield Block(mixed(parts, _BLOCK), pts, RATE, origin)
                pts += _BLOCK

        return produce("desk", generate)
