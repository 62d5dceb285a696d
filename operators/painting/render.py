from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace

import reactivex

from cbmp.painting.render import Drawing, drawing
from operators.each_frame import each_frame
from operators.hand_over import hand_over
from operators.items import Frame, Operator, Stream
from operators.painting.strokes import canvas_of

_AHEAD = 3
"""Frames that may wait, so that the drawing goes on through a slow one, in which skin is looked for."""


def render() -> Operator:
    """Replace each frame's picture with its painted canvas. It draws on another thread, beside the next frame."""

    def subscribe(source: Stream) -> Stream:
        drawings: deque[Drawing] = deque()  # one for each frame in the hand-over

        def note(frame: Frame) -> Frame:
            drawings.append(drawing(canvas_of(frame)))
            return replace(frame, canvas=None)

        def draw(executor: Executor) -> Callable[[Frame], Frame]:
            return lambda frame: replace(frame, picture=drawings.popleft().draw(executor))

        handing_over: Operator = hand_over(_AHEAD)
        return source.pipe(each_frame(lambda _: note), handing_over, each_frame(draw))

    return lambda source: reactivex.defer(lambda _: subscribe(source))
