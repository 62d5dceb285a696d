import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import reactivex
from reactivex import operators as ops
from reactivex.notification import Notification, OnError, OnNext
from reactivex.scheduler import ImmediateScheduler

from cbmp import CbmpError, Texture, TextureSettings, UsageError
from cbmp.sound.excerpts import Excerpts, check_length
from cbmp.sound.live import USUAL_MEMORY_S, LiveTexture, check_memory
from cbmp.sound.recording import Span
from cbmp.sound.rolling import RollingBuffer
from cbmp.sound.texture import Player
from operators.control import Control, current
from operators.items import Block, Item, Operator, Origin, Stream
from operators.produce import produce

_SHORTEST_BLOCK_S, _LONGEST_BLOCK_S = 0.01, 2.0
_STEP_S, _GAP_S = 0.05, 0.005
_LIVE_LEAD_S, _LIVE_SPEED = 1.0, 1.002
"""How far ahead of a live source, and how much faster, its texture may be taken. No output's clock is so far out."""
_NOTHING: Stream = reactivex.empty()


@dataclass(frozen=True, eq=False)
class Woven(Block):
    """A block of texture."""

    position_s: float = 0
    """Where in the example its first sample came from."""
    path: Sequence[tuple[int, float]] = ()
    """For each run in it: the sample at which it begins, and its second of the example."""


def texture(
    settings: TextureSettings | Control[TextureSettings] | None = None,
    seed: int = 0,
    *,
    memory_s: float | None = None,
    skip: Sequence[Span] = (),
) -> Operator:
    """Go on like a stream's sound for ever. Frames are left out.

    The example is the whole stream, less the spans of seconds in `skip`. With `memory_s`, or if the stream is live or
    endless, it is the last so many seconds (20 unless given), and the texture follows it from the start.
    """
    chosen = settings or TextureSettings()
    if memory_s is not None:
        check_memory(memory_s, current(chosen))

    def subscribe(source: Stream) -> Stream:
        # reactivex's concat refers to itself, so it would keep the example in memory long after the end.
        steps = source.pipe(ops.materialize(), ops.map(_Weaving(chosen, seed, memory_s, skip).answer))
        return steps.pipe(ops.filter(lambda made: made is not _NOTHING), ops.merge_all())

    return lambda source: reactivex.defer(lambda _: subscribe(source))


class _Weaving:
    """The state of one subscription."""

    def __init__(
        self,
        settings: TextureSettings | Control[TextureSettings],
        seed: int,
        memory_s: float | None,
        skip: Sequence[Span],
    ) -> None:
        self._settings, self._seed, self._memory_s, self._skip = settings, seed, memory_s, skip
        self._first: Block | None = None
        self._taker: Excerpts | LiveTexture | None = None
        self._heard, self._made, self._unheard = 0, 0, RollingBuffer(np.zeros(0))

    def answer(self, news: Notification[Item]) -> Stream:
        """The stream that is to start now."""
        if isinstance(news, OnError):
            raise news.exception
        return self._hear(news.value) if isinstance(news, OnNext) else self._finish()

    def _hear(self, item: Item) -> Stream:
        if not isinstance(item, Block):
            return _NOTHING
        with _naming(item.origin):
            begins, taker = not self._taker, self._taker or self._begin(item)
            if isinstance(taker, Excerpts):
                taker.add(item.samples)
                return _NOTHING
            return self._follow(taker, item, begins)

    def _follow(self, player: LiveTexture, block: Block, begins: bool) -> Stream:
        player.settings = current(self._settings)
        if block.origin.live:  # it is made as the output asks, so the two clocks may drift as they like
            player.hear(block.samples, after_gap=abs(block.pts - self._heard) > _GAP_S * block.rate)
            self._heard = block.pts + len(block.samples)
            return self._endless(player, paced=True) if begins else _NOTHING
        # Any other source is answered in even steps, so the result does not hang on how its blocks were cut.
        made, step = [], round(_STEP_S * block.rate)
        self._unheard.push(block.samples)
        while len(self._unheard) >= step:
            player.hear(self._unheard.pop(step))
            made.append(self._read(player, step))
        return reactivex.from_iterable(made, ImmediateScheduler())

    def _finish(self) -> Stream:
        if not self._first or not self._taker:
            raise CbmpError("the example has no sound; give a recording")
        if isinstance(self._taker, LiveTexture):
            return _NOTHING if self._first.origin.live else self._endless(self._taker)
        with _naming(self._first.origin):
            return self._endless(Texture(self._taker.finish(), self._first.rate, current(self._settings), self._seed))

    def _begin(self, first: Block) -> Excerpts | LiveTexture:
        origin, self._first = first.origin, first
        self._origin = replace(origin, has_picture=False, duration_s=None, endless=True, live=False)
        if not (self._memory_s or origin.live or origin.endless):
            check_length(origin.duration_s or 0)
            self._taker = Excerpts(first.rate, self._skip)
        elif self._skip:
            raise UsageError("is followed as it goes, so has no parts to skip; leave them out")
        else:
            memory_s = self._memory_s or USUAL_MEMORY_S
            self._taker = LiveTexture(first.rate, first.channels, memory_s, current(self._settings), self._seed)
        return self._taker

    def _read(self, player: Player, count: int) -> Woven:
        player.settings, pts, position_s = current(self._settings), self._made, player.position_s
        self._made += count
        return Woven(player.read(count), pts, player.rate, self._origin, position_s, player.path)

    def _endless(self, player: Player, paced: bool = False) -> Stream:
        def generate(stopped: threading.Event) -> Generator[Item]:
            began = time.monotonic() - self._made / player.rate
            while True:
                made_s, passed_s = self._made / player.rate, time.monotonic() - began
                if paced:
                    stopped.wait((made_s - _LIVE_LEAD_S) / _LIVE_SPEED - passed_s)
                # Short blocks while it keeps to the clock, and long ones, which cost less, when it is far ahead.
                block_s = min(max((made_s - 2 * passed_s) / 50, _SHORTEST_BLOCK_S), _LONGEST_BLOCK_S)
                yield self._read(player, round(player.rate * block_s))

        return produce("texture", generate)


@contextmanager
def _naming(origin: Origin) -> Iterator[None]:
    try:
        yield
    except CbmpError as error:
        raise type(error)(f"{origin.name}: {error}") from None
