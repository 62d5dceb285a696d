from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace

import reactivex

from cbmp.vision.faces.detector import FaceDetector
from cbmp.vision.faces.emphasis import emphasis
from cbmp.vision.skin.detector import SkinDetector
from cbmp.vision.skin.model import SkinModel
from operators.each_frame import each_frame
from operators.items import Frame, Operator
from operators.vision.faces import faces


def favour_faces(model: SkinModel | None = None, detector: FaceDetector | None = None) -> Operator:
    """Stands in for `skin`, as in `paint(skin=favour_faces())`.

    A face teaches the skin detector its colour, and is made salient. Until one is found, it does just as `skin` does.
    """

    def begin(_: Executor) -> Callable[[Frame], Frame]:
        detect = SkinDetector(model)

        def step(frame: Frame) -> Frame:
            picture, found = frame.picture, frame.faces
            known, salience = emphasis(found, picture.size, frame.salience) if found else (None, frame.salience)
            skin = detect.still(picture) if frame.is_photograph else detect(picture, frame.motion, known)
            return replace(frame, skin=skin, salience=salience)

        return step

    return reactivex.compose(faces(detector), each_frame(begin))
