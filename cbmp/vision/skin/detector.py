"""From a picture to its skin: a likelihood, and then the cut."""

from collections.abc import Sequence

import cv2
import numpy as np

from cbmp.arrays import Bytes, Floats
from cbmp.picture import Picture, rgb_to_yuv
from cbmp.vision.motion import Motion, warp
from cbmp.vision.pyramid import resized
from cbmp.vision.skin import network
from cbmp.vision.skin.colour import bin_of
from cbmp.vision.skin.cut import cut
from cbmp.vision.skin.model import SkinModel
from cbmp.vision.skin.palette import Palette
from cbmp.vision.skin.settings import SkinSettings
from cbmp.vision.skin.sizes import size_at

_EVERY_S = 0.19
"""From one look to the next. Between them the map rides on the flow."""
_LIVE_SIDE, _LIVE_VIEWS = 90, (128,)
_STILL_SIDE, _STILL_VIEWS = 360, (180, 360, 512)
"""Short sides: that of the map, and those at which the network looks."""


class SkinDetector:
    """Takes the frames of a video in turn. Its maps run from 0 to 1, and cover the whole picture."""

    def __init__(self, model: SkinModel | None = None, settings: SkinSettings | None = None) -> None:
        self._model, self._settings = model or SkinModel.shipped(), settings or SkinSettings()
        self._map: Floats | None = None
        self._lesson: Floats | None = None
        self._age_s, self._palette = 0.0, Palette()

    def __call__(self, picture: Picture, motion: Motion | None = None, known: Floats | None = None) -> Floats:
        """A map with a short side of 90. With no motion, a new shot begins.

        `known` maps places that are sure to be skin, at any size. Their colours count for the rest of the shot.
        """
        if motion is None:
            self._palette, self._lesson = Palette(), None
        if known is not None:
            self._lesson = known
        self._age_s += motion.elapsed_s if motion else 0
        if self._map is not None and motion and self._age_s < _EVERY_S:
            self._map = warp(self._map, motion.backward)
        else:
            rgb = cv2.transform(picture.pyramid.colour[1], np.linalg.inv(rgb_to_yuv(len(picture.y)))[:3])
            self._map = self._look(rgb, _LIVE_SIDE, _LIVE_VIEWS, self._palette, self._lesson)
            self._age_s, self._lesson = 0, None
        return self._map

    def still(self, picture: Picture) -> Floats:
        """A slower and finer map, with a short side of 360. It has no part in the video."""
        return self._look(picture.to_rgb(), _STILL_SIDE, _STILL_VIEWS, Palette(), None)

    def _look(self, rgb: Bytes, side: int, views: Sequence[int], palette: Palette, known: Floats | None) -> Floats:
        model, settings = self._model, self._settings
        size = size_at(rgb, side)
        small = resized(rgb, size)
        match settings.method:
            case "gaussian":
                odds = model.skin.log_density(small) - model.other.log_density(small)
            case "histogram":
                odds = model.histogram[bin_of(small)]
            case "network":
                seen = (network.log_odds(model.layers, resized(rgb, size_at(rgb, view))) for view in views)
                odds = np.mean([resized(one, size) for one in seen], 0)
                if known is not None:
                    palette.learn(small, odds, resized(known, size))
                odds += settings.adaptation * palette.evidence(small, odds)
        smoothness = settings.smoothness * side / _STILL_SIDE  # areas shrink faster than their borders do
        return cut(odds - np.log(settings.threshold), small, smoothness).astype(np.float32)


def skin_mask(skin: Floats, size: tuple[int, int]) -> Bytes:
    """A map as a mask of this width and height, with smooth outlines: 255 for skin, and 0."""
    soft = cv2.convertScaleAbs(cv2.GaussianBlur(skin, (3, 3), 0.7), alpha=255)
    return cv2.threshold(resized(soft, size), 127, 255, cv2.THRESH_BINARY)[1]
