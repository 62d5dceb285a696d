from collections.abc import Callable
from dataclasses import replace

from cbmp import MotionEstimator
from operators.each_frame import each_frame
from operators.items import Frame, Operator


def motion() -> Operator:
    """Set `frame.motion` to the optical flow since the frame before. It is None at the start of each shot."""

    def begin(_: object) -> Callable[[Frame], Frame]:
        estimate, last_s = MotionEstimator(), 0.0

        def step(frame: Frame) -> Frame:
            nonlocal last_s
            elapsed_s, last_s = max(0.0, frame.start_s - last_s), frame.start_s
            return replace(frame, motion=estimate(frame.picture, elapsed_s))

        return step

    return each_frame(begin)
