"""The atlas from which the rasterizer reads brush marks."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.painting.brush_shapes import ROWS, SHAPES, from_picture
from cbmp.painting.layer import Brush
from cbmp.painting.outlines import outlines_of
from cbmp.picture import Picture

BRUSHES = 24
"""The most marks in a set."""
OWN_BRUSHES = 12
"""The marks in a set that comes with cbmp. Strokes also mirror them, which takes no room in the processor's cache."""
TEXELS_PER_PIXEL = 1.7
"""The rasterizer takes the nearest texel, so marks are stored finer than they are drawn, and blurred."""
_LEVEL_ROWS = (8, 11, 16, 22, 32, 45, 64, 90, 128, 180, 256, 360)
_SMOOTH_ROWS = 180
"""A mark that is enlarged this far is so smooth that a texel to a pixel will do."""
_SLOPE_GAIN = 17.5

BrushSet = Brush | tuple[Picture, ...]
"""A brush that comes with cbmp, or pictures of marks."""


@dataclass(frozen=True, eq=False)
class Atlas:
    """Every mark at several sizes, each inside a clear border."""

    texels: Array
    """Four signed bytes to an int32: coverage, the slope of the paint along and across, and tint."""
    levels: Array
    """(level, [start, rows, columns]), smallest first. A level's marks follow one another."""
    outlines: Array
    """(level, mark)."""


def count_of(brush: BrushSet) -> int:
    return OWN_BRUSHES if isinstance(brush, str) else min(len(brush), BRUSHES)


def atlas_for(widest_px: float, sets: tuple[BrushSet, ...] = ("bristle",)) -> Atlas:
    """An atlas of these sets in turn, fine enough for marks up to this wide."""
    rows = min(widest_px * TEXELS_PER_PIXEL, max(widest_px, _SMOOTH_ROWS))
    return _atlas(1 + int(np.searchsorted(_LEVEL_ROWS[:-1], rows)), sets)


@lru_cache(maxsize=8)
def _atlas(level_count: int, sets: tuple[BrushSet, ...]) -> Atlas:
    levels = [np.concatenate([_level(brush, rows) for brush in sets]) for rows in _LEVEL_ROWS[:level_count]]
    starts = np.cumsum([0, *(level.size for level in levels)])
    table = [(start, *level.shape[1:]) for start, level in zip(starts, levels, strict=False)]
    outlines = np.stack([outlines_of(level[:, 1:-1, 1:-1, None].view(np.int8)[..., 0]) for level in levels])
    return Atlas(np.concatenate([level.ravel() for level in levels]), np.array(table, np.int64), outlines)


@lru_cache(maxsize=96)
def _level(brush: BrushSet, rows: int) -> Array:
    return np.stack([_texels(mark, rows) for mark in _marks(brush)])


@lru_cache(maxsize=8)
def _marks(brush: BrushSet) -> Floats:
    rng, each = np.random.default_rng(0), range(count_of(brush))
    marks = [SHAPES[brush](rng) if isinstance(brush, str) else from_picture(brush[k]) for k in each]
    return np.stack(marks).astype(np.float32)


def _texels(mark: Floats, rows: int) -> Array:
    columns = 2 * rows
    shrunk = cv2.resize(mark, (columns, rows), interpolation=cv2.INTER_AREA if rows < ROWS else cv2.INTER_CUBIC)
    coverage, height, tint = cv2.split(cv2.GaussianBlur(shrunk, (3, 3), 0.6))
    gain = _SLOPE_GAIN * rows**0.7
    across, along = np.gradient(height)
    tint *= 40 * max(1, 32 / rows) ** 0.6  # small marks lose their bristles to the blur
    channels = np.dstack([127 * coverage.clip(0, 1), 0.65 * gain * along, gain * across, tint])
    padded = np.pad(np.clip(np.rint(channels), -127, 127), ((1, 1), (1, 1), (0, 0)))
    return np.ascontiguousarray(padded, np.int8).view(np.int32)[..., 0]
