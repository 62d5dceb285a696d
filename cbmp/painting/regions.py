"""The background, skin and detail regions of a frame (thesis 6.4.1)."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from cbmp.arrays import Bytes, Floats
from cbmp.painting.layer import Region
from cbmp.painting.tables import Edges
from cbmp.picture import Picture
from cbmp.vision.edges import edges_within
from cbmp.vision.median import TemporalMedian
from cbmp.vision.motion import Motion
from cbmp.vision.pyramid import resized

WANTED, KEPT = 128, 77
"""The demand at which a stroke is born, and that on which it can live."""
_FEATURES = np.ones((9, 9), np.uint8)
"""Eyes, brows and lips are not skin-coloured. Gaps up to this size, on the level with 90 rows, belong to the face."""
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_EDGE_SPAN_S = 0.09
_EVERYWHERE = np.full((2, 2), 255, np.uint8)


@dataclass(eq=False)
class Regions:
    """Masks of 0 and 255."""

    person: Bytes
    edges: Bytes
    salience: Floats | None
    _masks: dict[Region, Bytes] = field(default_factory=lambda: {"all": _EVERYWHERE})

    def mask(self, region: Region) -> Bytes:
        """255 within a region, and between `KEPT` and `WANTED` just outside, so that its wavering kills nothing."""
        if region not in self._masks:
            inside = self._inside(region)
            self._masks[region] = cv2.max(inside, cv2.dilate(inside // 2, _NEIGHBOURS))
        return self._masks[region]

    def _inside(self, region: Region) -> Bytes:
        if region == "skin":
            return cv2.resize(self.person, self.edges.shape[::-1], interpolation=cv2.INTER_NEAREST) & ~self.edges
        return {"background": ~self.person, "person": self.person, "detail": self.edges}[region]


class RegionFinder:
    """Takes the frames of one shot in turn."""

    def __init__(self) -> None:
        self._median = TemporalMedian(_EDGE_SPAN_S)

    def __call__(
        self, picture: Picture, motion: Motion | None, settings: Edges, skin: Floats | None, salience: Floats | None
    ) -> Regions:
        luma, size = picture.pyramid.luma, picture.pyramid.luma[2].shape[::-1]
        salience = None if salience is None else np.asarray(salience, np.float32)
        person = cv2.morphologyEx(_marked(skin, size), cv2.MORPH_CLOSE, _FEATURES)
        within = cv2.dilate(person, _NEIGHBOURS) | _marked(salience, size)
        level = 0 if settings.outline else 1  # strokes need less precision than lines do
        edges = edges_within(luma[level], within, settings.threshold, settings.width)
        self._median.window = settings.width
        return Regions(person, self._median(edges, motion), salience)


def _marked(shares: Floats | None, size: tuple[int, ...]) -> Bytes:
    if shares is None:
        return np.zeros(size[::-1], np.uint8)
    return (resized(np.asarray(shares, np.float32), size) > 0.5) * np.uint8(255)
