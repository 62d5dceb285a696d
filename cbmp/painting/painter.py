"""The whole painter, for a program that owns its clock."""

from concurrent.futures import Executor

from cbmp.arrays import Array, Bytes, Floats
from cbmp.painting.advection import advect, delete_occluded, delete_strays
from cbmp.painting.colour import smooth_colour
from cbmp.painting.coverage import delete_piled_up
from cbmp.painting.easel import Easel
from cbmp.painting.placement import place
from cbmp.painting.render import drawing
from cbmp.painting.shape import reshape
from cbmp.painting.style import Style
from cbmp.picture import Picture
from cbmp.vision.median import TemporalMedian
from cbmp.vision.motion import MotionEstimator
from cbmp.vision.skin.detector import SkinDetector

STEPS = (advect, delete_occluded, delete_strays, reshape, delete_piled_up, place, smooth_colour)
"""What happens to the strokes in each frame, in order (thesis 6.8)."""


class Painter:
    """A frame in, a painted frame out. Lend it an executor and it uses more than one core."""

    def __init__(self, style: Style | str = "oil", seed: int = 0, executor: Executor | None = None) -> None:
        self._motion = MotionEstimator()
        self._skin, self._median = SkinDetector(), TemporalMedian()
        self._easel = Easel(Style.named(style) if isinstance(style, str) else style, seed)
        self._executor = executor

    @property
    def style(self) -> Style:
        """It may be set between frames, and the painting glides there."""
        return self._easel.style

    @style.setter
    def style(self, style: Style) -> None:
        self._easel.style = style

    def paint(
        self,
        picture: Picture,
        elapsed_s: float = 1 / 30,
        skin: Floats | None = None,
        salience: Floats | None = None,
        effort: float = 1,
    ) -> Picture:
        """Paint the next frame, which comes `elapsed_s` after the last.

        `skin` stands in for the skin detector, and `salience` draws fine strokes. Each is a map from 0 to 1 over
        the whole picture, at any size. An `effort` below 1 sheds detail, to save time.
        """
        motion = self._motion(picture, elapsed_s)
        skin = self._median(self._skin(picture, motion) if skin is None else skin, motion)
        canvas = self._easel(picture, motion, skin, salience, effort)
        for step in STEPS:
            step(canvas)
        return drawing(canvas).draw(self._executor)

    def paint_rgb(self, rgb: Array, elapsed_s: float = 1 / 30) -> Bytes:
        """`paint` for a uint8 array of shape (rows, columns, 3)."""
        return self.paint(Picture.from_rgb(rgb), elapsed_s).to_rgb()
