from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from cbmp import Picture
from cbmp.vision.faces.detector import FaceDetector
from cbmp.vision.faces.face import Face
from cbmp.vision.faces.lookout import Lookout
from cbmp.vision.faces.tracking import FaceTracker
from operators.background import Background
from operators.each_frame import each_frame
from operators.items import Frame, Operator

_DUE_FRAMES = 6
_LIVE_PIXELS = 64_000


def faces(detector: FaceDetector | None = None, every_s: float = 3) -> Operator:
    """Look now and then in the background, and carry the faces along in between. Put it after `motion`."""

    def begin(executor: Executor) -> Callable[[Frame], Frame]:
        chosen, background = detector or FaceDetector(pixels=_LIVE_PIXELS), Background[list[Face]](executor)
        tracker, look, next_s = FaceTracker(), Lookout(chosen), 0.0

        def step(frame: Frame) -> Frame:
            nonlocal tracker, look, next_s
            if frame.motion:
                tracker.follow(frame.motion)
            else:
                tracker, look, next_s = FaceTracker(), Lookout(chosen), frame.start_s
                background.forget()
                if not frame.origin.live:  # the shot may be one photograph
                    tracker.update(look(frame.picture))
                    next_s += every_s
            if (found := background.collect(frame)) is not None:
                tracker.update(found)
            if background.idle and frame.start_s >= next_s:
                background.begin(partial(look, frame.picture, tracker.faces), _DUE_FRAMES)
                tracker.expect()
                next_s = frame.start_s + every_s
            return replace(frame, faces=tracker.faces)

        return step

    return each_frame(begin)


def find_faces(detector: FaceDetector | None = None, as_mask: bool = False) -> Operator:
    """Search every frame by itself. With `as_mask`, the rough mask takes the picture's place."""

    def step(frame: Frame) -> Frame:
        findings = (detector or FaceDetector()).search(frame.picture)
        if as_mask:
            frame = replace(frame, picture=Picture.from_grey(findings.mask()))
        return replace(frame, faces=findings.faces)

    return each_frame(lambda _: step)
