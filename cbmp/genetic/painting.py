"""A finished painting, which is drawn afresh at any size."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from cbmp.arrays import Array, Bytes
from cbmp.genetic.marks import View, to_marks
from cbmp.genetic.settings import GeneticSettings
from cbmp.genetic.strokes import STEPS
from cbmp.painting.brushes import atlas_for
from cbmp.painting.raster import rasterize
from cbmp.picture import BLACK, WHITE, Picture, rgb_to_yuv
from cbmp.vision.salience.scale import scaled, size_of

_OVERSAMPLED_BELOW = 4_000_000
"""A picture of fewer pixels is drawn at twice its size, or its finest strokes would be ragged."""
_LIGHT = np.sin(np.radians(-40)), -np.cos(np.radians(-40))


@dataclass(frozen=True, eq=False)
class Painting:
    """It never changes, so any thread may draw it."""

    strokes: Array
    ground: Bytes
    """The underpainting: small, and RGB."""
    size: tuple[int, int]
    """The photograph's width and height."""
    settings: GeneticSettings

    def under(self, strokes: Array) -> Self:
        """This painting, with more strokes over it."""
        return replace(self, strokes=np.concatenate([strokes, self.strokes]))

    def draw(self, size: tuple[int, int] | None = None, sharpen: float = 0, executor: Executor | None = None) -> Bytes:
        """RGB. A size of another shape is filled, and the rest cropped. `sharpen` is about 1 for print."""
        size = size or self.size
        finer = 2 if size[0] * size[1] < _OVERSAMPLED_BELOW else 1
        view = View.filling((finer * size[0], finer * size[1]), self.size)
        marks, pieces = to_marks(self.strokes, view, tolerance_px=0.2)
        self._finish(marks, np.repeat(self.strokes, pieces))
        ground = self._ground(view)
        atlas = atlas_for(2 * float(abs(marks["half_width"]).max()))
        rgb = scaled(rasterize(marks, atlas, ground, ground.y, executor).to_rgb(), size)
        if sharpen:
            soft = cv2.GaussianBlur(rgb, (0, 0), max(0.8, max(size) / 2000))
            rgb = cv2.addWeighted(rgb, 1 + sharpen, soft, -sharpen, 0)
        return rgb

    def _ground(self, view: View) -> Picture:
        pixel = np.divide(self.size, size_of(self.ground)) * (view.scale * STEPS / max(self.size))

        def laid(plane: Bytes, step: int) -> Bytes:
            x, y = pixel / step
            placing = np.array([[x, 0, view.left / step + (x - 1) / 2], [0, y, view.top / step + (y - 1) / 2]])
            return cv2.warpAffine(
                plane, placing, [-(-side // step) for side in view.size], borderMode=cv2.BORDER_REPLICATE
            )

        return Picture(*map(laid, cv2.split(cv2.transform(self.ground, rgb_to_yuv(view.size[1])[:3])), (1, 2, 2)))

    def _finish(self, marks: Array, strokes: Array) -> None:
        """Light the paint and leave it a little unmixed: most in broad strokes, and not at all in black."""
        settings, colour = self.settings, marks["colour"]
        looseness = np.clip(1.15 - np.sqrt(strokes["salience"].clip(0)), 0.35, 1)
        shown = np.sqrt(np.clip((colour[:, 0] - BLACK - 1) / 110, 0, 1)) * looseness
        noise = ((strokes["grain"][:, None] >> np.array([7, 15, 23])) % 256 / 127.5 - 1) * 3**0.5
        light = -0.3 * settings.relief * shown
        marks["light_along"] = light * (_LIGHT[0] * marks["dx"] + _LIGHT[1] * marks["dy"])
        marks["light_across"] = light * (_LIGHT[1] * marks["dx"] - _LIGHT[0] * marks["dy"])
        colour += noise * (shown * settings.colour_noise)[:, None] * (1, 0.45, 0.45)
        colour[:, 0] = np.minimum(colour[:, 0], WHITE - 4 * looseness)
        tints = np.column_stack([np.ones(len(marks)), 0.25 * noise[:, :0:-1]])
        marks["streak"] = tints * (shown * settings.streaks / 40)[:, None]
