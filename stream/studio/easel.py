"""The studio's picture: one painter, and whichever source is on show."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from reactivex.disposable import SerialDisposable
from reactivex.subject import Subject

import operators
from cbmp import Style
from operators import Block, Control, Frame, Origin
from operators.items import Item, Operator, Stream
from stream.rehearsal import rehearsed
from stream.running.clock import Clock
from stream.sources.effort import governed
from stream.studio.views import Seen, spines_of

_TICK = Fraction(1, 90_000)
_FRAME_TICKS = 3000


class Easel:
    def __init__(
        self,
        style: Control[Style],
        clock: Clock,
        views: Callable[[], list[str]],
        on_sound: Callable[[Block], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        """`views` says what is being looked at. While nothing is, nothing is painted."""
        self.painted: Subject[Seen] = Subject()
        self.last: Seen | None = None
        self._clock, self._views, self._on_sound, self._on_error = clock, views, on_sound, on_error
        self._origin = Origin(
            "the studio", has_picture=True, fps=1 / (_FRAME_TICKS * _TICK), live=True, epoch_s=clock.epoch_s
        )
        self._source, self._painter = SerialDisposable(), SerialDisposable()
        self._shown: deque[tuple[float, float]] = deque(maxlen=30)
        self._style, self._lock, self._turn = style, threading.Lock(), 0
        self._begin_painter()

    def show(self, stream: Stream, paints: bool = True) -> None:
        """Change the source. Without `paints`, its frames are `Seen` already, and pass as they are."""
        with self._lock:
            self._turn = turn = self._turn + 1
            self._source.disposable = stream.subscribe(
                lambda item: self._take(item, paints) if turn == self._turn else None, self._on_error
            )

    def pace(self) -> dict[str, float]:
        """Of the latest frames: how many a second, and the milliseconds from source to page."""
        now_s = self._clock.now()
        shown = [(time_s, delay_s) for time_s, delay_s in list(self._shown) if now_s - time_s < 2]
        if len(shown) < 2:
            return {"fps": 0, "delay_ms": 0}
        delay_s = sum(delay_s for _, delay_s in shown) / len(shown)
        return {"fps": round((len(shown) - 1) / (shown[-1][0] - shown[0][0])), "delay_ms": round(1000 * delay_s)}

    def close(self) -> None:
        self._source.dispose()
        self._painter.dispose()

    def _begin_painter(self) -> None:
        def failed(error: Exception) -> None:
            self._on_error(error)
            self._begin_painter()

        self._entrance: Subject[Item] = Subject()
        keep_newest: Operator = operators.hand_over(1, lambda _: None)
        note = operators.each_frame(lambda _: self._note_strokes)
        painted = self._entrance.pipe(
            keep_newest, rehearsed, governed, operators.lay_strokes(self._style), note, operators.render()
        )
        self._painter.disposable = painted.subscribe(self._give, failed)

    def _take(self, item: Item, paints: bool) -> None:
        if isinstance(item, Block):
            self._on_sound(item)
        elif self._views():
            original = item.original if isinstance(item, Seen) else item.picture
            pts = round(self._clock.now() / _TICK)
            seen = Seen(item.picture, pts, _TICK, _FRAME_TICKS, self._origin, skin=item.skin, original=original)
            (self._entrance.on_next if paints else self._give)(seen)

    def _note_strokes(self, frame: Frame) -> Frame:
        assert isinstance(frame, Seen) and frame.canvas
        return replace(frame, spines=spines_of(frame.canvas)) if "strokes" in self._views() else frame

    def _give(self, frame: Item) -> None:
        assert isinstance(frame, Seen)
        self.last = frame
        self.painted.on_next(frame)
        self._shown.append((self._clock.now(), self._clock.now() - frame.start_s))
