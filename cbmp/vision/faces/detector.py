"""The whole search of one picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cbmp.arrays import Bytes
from cbmp.errors import UsageError
from cbmp.picture import Picture
from cbmp.vision.faces.alignment import align
from cbmp.vision.faces.face import Face
from cbmp.vision.faces.features import find_features, shrunk
from cbmp.vision.faces.mask import rough_mask
from cbmp.vision.faces.model import FaceModel
from cbmp.vision.faces.poses import Poses
from cbmp.vision.faces.prior import STRENGTH, infer
from cbmp.vision.faces.windows import Windows

_FEATURES_A_PROPOSAL, _FEWEST_PROPOSALS = 40, 16
_SMALLEST = 16
"""The shortest axis, in searched pixels, that leaves a window anything to check."""
_SUPPORT, _EVEN_ODDS, _SPREAD = 6.0, -7.5, 6.0
"""A score is logistic in the check's confidence plus a multiple of the log of the votes."""
_CONFIRMED = -4.0
"""The least confidence of the check that keeps a face that is known."""


@dataclass(frozen=True, eq=False)
class Findings:
    faces: list[Face]
    """Best first."""
    features: Poses
    """Those that the inference labelled as a face's, in short sides."""
    size: tuple[int, int]

    def mask(self) -> Bytes:
        """255 on the heads, at the picture's size. Features outside every head are left out."""
        inside = np.zeros(len(self.features), bool)
        for face in self.faces:
            inside |= face.holds(self.features[:, 0])
        return rough_mask(self.features[inside], self.faces, self.size)


class FaceDetector:
    """Finds heads that face the camera, at any angle in the picture's plane. It keeps no state.

    `threshold` is the least score. `prior` weighs a feature's neighbours, and 0 leaves them out. `pixels` is
    the most at which a picture is searched: more finds smaller heads and takes longer.
    """

    def __init__(
        self,
        model: FaceModel | None = None,
        *,
        threshold: float = 0.5,
        prior: float = STRENGTH,
        pixels: int | None = None,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise UsageError(f"threshold {threshold}: must be from 0 to 1")
        if not 0 <= prior <= 100:
            raise UsageError(f"prior {prior}: must be from 0 to 100")
        if pixels is not None and not 10_000 <= pixels <= 4_000_000:
            raise UsageError(f"pixels {pixels}: must be from 10000 to 4000000")
        self._model, self._threshold, self._prior, self._pixels = model or FaceModel.shipped(), threshold, prior, pixels

    def __call__(self, picture: Picture) -> list[Face]:
        return self.search(picture).faces

    def confirm(self, picture: Picture, faces: Sequence[Face]) -> list[Face]:
        """Those of these faces that are still about where they say, each aligned afresh. It needs no features."""
        model, grey = self._model, shrunk(picture.y, self._pixels)
        windows, short_side = Windows(grey, model.aspect), min(grey.shape)
        heads = align(model.alignment, windows, short_side * np.stack([face.pose for face in faces]))
        confidences = model.check.confidence(windows.as_bytes(heads))
        return [
            replace(face, centre=centre, axis=axis)
            for face, (centre, axis), confidence in zip(faces, (heads / short_side).tolist(), confidences, strict=True)
            if confidence >= _CONFIRMED
        ]

    def search(self, picture: Picture) -> Findings:
        model, grey = self._model, shrunk(picture.y, self._pixels)
        features, short_side = find_features(grey), min(grey.shape)
        log_odds = infer(features.poses, model.likelihood.log_ratio(features.descriptors), float(self._prior))
        votes, windows = model.codebook.vote(features, log_odds), Windows(grey, model.aspect)
        proposals = votes.peaks(max(_FEWEST_PROPOSALS, len(log_odds) // _FEATURES_A_PROPOSAL))
        heads = align(model.alignment, windows, proposals)
        evidence = model.check.confidence(windows.as_bytes(heads)) + _SUPPORT * np.log(votes.support(heads) + 0.1)
        scores = 0.5 + np.tanh((evidence.astype(float) - _EVEN_ODDS) / (2 * _SPREAD)) / 2
        faces: list[Face] = []
        for index in np.argsort(-evidence):
            centre, axis = heads[index].tolist()
            face = Face(centre / short_side, axis / short_side, model.aspect, float(scores[index]))
            in_view = 0 < centre.real < grey.shape[1] and 0 < centre.imag < grey.shape[0] and abs(axis) >= _SMALLEST
            if face.score >= self._threshold and in_view and not any(map(face.overlaps, faces)):
                faces.append(face)
        return Findings(faces, features.poses[log_odds > 0] / short_side, picture.size)
