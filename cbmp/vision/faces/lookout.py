"""When a shot must be searched again, and when a glance at the faces that are known will do."""

from collections.abc import Sequence

from cbmp.picture import Picture
from cbmp.vision.faces.detector import FaceDetector
from cbmp.vision.faces.face import Face


class Lookout:
    """Looks at the pictures of one shot, some seconds apart. While its faces stay, it searches every other one."""

    def __init__(self, detector: FaceDetector) -> None:
        self._detector, self._just_searched = detector, False

    def __call__(self, picture: Picture, known: Sequence[Face] = ()) -> list[Face]:
        """The faces in a picture. `known` are those of the last look, carried up to this one."""
        kept = self._detector.confirm(picture, known) if known else []
        self._just_searched = not (self._just_searched and 0 < len(kept) == len(known))
        faces = self._detector(picture) if self._just_searched else []
        for face in kept:
            if not any(map(face.overlaps, faces)):
                faces.append(face)
        return faces
