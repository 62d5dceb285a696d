"""What the painter keeps from one frame to the next."""

import numpy as np

from cbmp.arrays import Floats
from cbmp.painting.canvas import Canvas, Coat
from cbmp.painting.glide import GLIDE_S, differs, towards
from cbmp.painting.palette import graded
from cbmp.painting.regions import RegionFinder
from cbmp.painting.strokes import MOST_UNREST, Strokes
from cbmp.painting.style import Style
from cbmp.picture import Picture
from cbmp.vision.bars import NO_BARS, Bars, find_bars
from cbmp.vision.motion import Motion

_TENDED_EVERY = 0.3
"""The time from one round of births and deaths to the next, as a share of a fade."""
_HASTE = 2
"""Strokes that fill a region come in this much faster than they go, so that the ground seldom shows."""


class Easel:
    """Keeps the strokes between frames. Everything, the random numbers too, starts afresh with each shot."""

    _bars: Bars
    _mean_velocity: Floats | None

    def __init__(self, style: Style, seed: int = 0) -> None:
        self.style = style
        """Set it at any time, and the painting glides there."""
        self._seed = seed
        self._begin_shot()

    def __call__(
        self,
        picture: Picture,
        motion: Motion | None,
        skin: Floats | None = None,
        salience: Floats | None = None,
        effort: float = 1,
    ) -> Canvas:
        """The canvas for the next frame, with the strokes as the last frame left them."""
        if motion is None:
            self._begin_shot()
        else:
            self._age(motion.elapsed_s)
        effort = min(max(effort, 0.01), 1)
        style, self._bars = self._shown, find_bars(picture.y, self._bars)
        regions = self._find_regions(picture, motion, style.edges, skin, salience)
        model = graded(picture, style)
        coats = [coat for coats in self._coats for coat in coats]
        for coat in coats:
            coat.picture, coat.counts, coat.demand = model, None, None
            if not coat.retired and coat.untended_s * effort >= _TENDED_EVERY * style.fade_s:
                coat.tend(regions, effort)
        canvas = Canvas(style, picture, model, motion, regions, self._bars, coats, self._rng, self._mean_velocity)
        self._mean_velocity = canvas.mean_velocity if canvas.follows("motion") else None
        return canvas

    def _begin_shot(self) -> None:
        self._shown = self._goal = self.style
        self._left_s = 0.0
        self._coats = [
            [self._new_coat(place)] if layer.opacity else [] for place, layer in enumerate(self.style.layers)
        ]
        """For each layer, any coats that are fading out after a change of style, and then the current one."""
        self._rng, self._find_regions = np.random.default_rng(self._seed), RegionFinder()
        self._bars = NO_BARS
        self._mean_velocity = None

    def _new_coat(self, place: int) -> Coat:
        layer, images = self._shown.layers[place], self._goal.images
        colours = images[layer.colour_image][0] if layer.colour_image else None
        return Coat(layer, Strokes(), images[layer.brush_image] if layer.brush_image else layer.brush, colours)

    def _age(self, elapsed_s: float) -> None:
        style, old = self.style, self._goal
        if style is not old:
            self._goal, self._left_s = style, GLIDE_S
        fade_s = max(style.fade_s, GLIDE_S if self._left_s else 1e-9)
        if self._left_s:
            self._shown = towards(self._shown, style, elapsed_s / self._left_s)
            self._left_s = max(0.0, self._left_s - elapsed_s)
            self._restyle()
        for coats in self._coats:
            for coat in coats:
                coat.untended_s += elapsed_s
                step = elapsed_s / (GLIDE_S if coat.retired else fade_s)
                coat.strokes.fade(step if coat.layer.contrast or self._left_s else _HASTE * step, step)
            coats[:] = [coat for coat in coats if len(coat.strokes) or not coat.retired]

    def _restyle(self) -> None:
        for place, (layer, coats) in enumerate(zip(self._shown.layers, self._coats, strict=True)):
            new = self._new_coat(place)
            if coats and not (coat := coats[-1]).retired:
                if not differs(coat.layer, layer) and (coat.brush, coat.colours) == (new.brush, new.colours):
                    coat.layer, coat.strokes.all["unrest"] = layer, MOST_UNREST
                    continue
                coat.retired = coat.strokes.all["dying"] = True
            if layer.opacity:
                coats.append(new)
