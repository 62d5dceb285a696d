"""The state of a painting in progress, on which each step of the painter works."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from cbmp.arrays import Array, Bytes, Floats
from cbmp.painting.brushes import BrushSet
from cbmp.painting.layer import Layer
from cbmp.painting.regions import WANTED, Regions
from cbmp.painting.strokes import Strokes
from cbmp.painting.style import Style
from cbmp.picture import Picture
from cbmp.vision.bars import Bars
from cbmp.vision.motion import Motion
from cbmp.vision.orientation import contour_fields
from cbmp.vision.pyramid import level_for, resized

_PLANE_WEIGHTS = np.array([[1, 1, 1]], np.float32)
_DULL, _SALIENT = 0.5, 3
"""What contrast counts for where salience is 0, and where it is 1."""


@dataclass(eq=False)
class Coat:
    """One layer's settings and strokes, and what this frame asks of them."""

    layer: Layer
    strokes: Strokes
    brush: BrushSet
    colours: Picture | None
    """The layer's `colour_image`."""
    retired: bool = False
    """The style has changed, and these strokes are fading out."""
    picture: Picture = field(init=False)
    demand: Bytes | None = None
    """Strokes are born where this reaches `WANTED`, and die where it falls below `KEPT`.

    Fading hides the moment of either, so a layer is tended only in some frames. In the others this is None.
    """
    untended_s: float = np.inf
    counts: Array | None = None
    """The count image h of eq. 6.11, once a step has made it."""

    @property
    def level(self) -> int:
        return level_for(self.layer.width / 2)

    @property
    def colour(self) -> Array:
        return self.picture.pyramid.colour[level_for(self.layer.width / 4)]

    def tend(self, regions: Regions, effort: float) -> None:
        """Work out the demand."""
        self.untended_s, self.demand = 0, regions.mask(self.layer.region)
        if self.layer.contrast:
            contrast = self._contrast(regions.salience, effort**2)
            self.demand = cv2.min(contrast, resized(self.demand, contrast.shape[::-1]))
        elif effort < 1 and self.layer.region not in ("all", "background"):
            self.demand = cv2.convertScaleAbs(self.demand, alpha=effort)

    def _contrast(self, salience: Floats | None, gain: float) -> Bytes:
        """How much the picture at this scale differs from the next coarser."""
        colour = self.picture.pyramid.colour[self.level]
        difference = cv2.transform(cv2.absdiff(colour, cv2.blur(colour, (5, 5))), _PLANE_WEIGHTS)
        if salience is not None:
            weight = cv2.convertScaleAbs(salience, alpha=(_SALIENT - _DULL) * 64, beta=_DULL * 64)
            difference = cv2.multiply(difference, resized(weight, colour.shape[1::-1]), scale=1 / 64)
        return cv2.convertScaleAbs(cv2.blur(difference, (3, 3)), alpha=gain * WANTED / self.layer.contrast)


@dataclass(eq=False)
class Canvas:
    """One frame's painting. The strokes are handed on from frame to frame, and the steps change them in place."""

    style: Style
    source: Picture
    picture: Picture
    """The source in the style's palette."""
    motion: Motion | None
    """None on the first frame of a shot."""
    regions: Regions
    bars: Bars
    coats: list[Coat]
    """From the back to the front."""
    rng: np.random.Generator
    last_mean_velocity: Floats | None

    @cached_property
    def contours(self) -> dict[int, Floats]:
        return contour_fields(self.source.pyramid, min(coat.level for coat in self.coats))

    @cached_property
    def velocity(self) -> Floats:
        """In short sides a second, from the flows both ways (eq. 6.3)."""
        if self.motion is None or not self.motion.elapsed_s:
            return np.zeros((*self.source.pyramid.luma[2].shape, 2), np.float32)
        return (self.motion.forward - self.motion.backward) * np.float32(0.5 / self.motion.elapsed_s)

    @cached_property
    def mean_velocity(self) -> Floats:
        """Averaged over time at each place (eq. 6.6)."""
        last = self.velocity if self.last_mean_velocity is None else self.last_mean_velocity
        return last + np.float32(self.ease(self.style.stretch.smoothing_s)) * (self.velocity - last)

    @cached_property
    def edge_distances(self) -> Floats:
        """To the nearest edge, in short sides. It has two equal channels, so kernels read it as they do a velocity."""
        edges = self.regions.edges
        distance = cv2.distanceTransform(~edges, cv2.DIST_L2, 5) / np.float32(min(edges.shape))
        return cv2.merge([resized(distance, self.velocity.shape[1::-1])] * 2)

    def follows(self, what: str) -> bool:
        return any(coat.layer.follows == what for coat in self.coats)

    def ease(self, time_constant_s: float) -> float:
        """The share of the way that a first-order filter goes in this frame."""
        if self.motion is None or time_constant_s == 0:
            return 1.0
        return float(-np.expm1(-self.motion.elapsed_s / time_constant_s))
