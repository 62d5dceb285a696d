"""The part of the picture that one thread draws at a time, small enough to stay in the processor's cache.

A tile is cut into blocks, and a block into sixteen squares of 4x4 pixels. A square is one `lanes` value. A tile's
array holds, for each square, the sums of the paint so far and the share of light that still gets through.
"""

import numpy as np

from cbmp.arrays import Bytes, Floats
from cbmp.kernels.jit import helper
from cbmp.kernels.lanes import Lanes, clamp, load, store, where
from cbmp.kernels.queues import prefetch
from cbmp.kernels.squares import halve, load_square, store_square
from cbmp.picture import BLACK, WHITE

TILE, BLOCK = 64, 16
"""Sides in pixels."""
BLOCKS = TILE // BLOCK
SQUARES = 16 * BLOCKS**2
Y, U, V, CLEAR, GUIDE, SQUARE = 0, 16, 32, 48, 64, 80
"""Where a square keeps each of its values, and how much room it takes."""
OPEN = SQUARES * SQUARE
"""After the squares comes a number for each, which is 0 once it is hidden."""

_LANE_Y, _LANE_X = np.indices((4, 4), np.float32).reshape(2, 16)
_CORNER_Y, _CORNER_X = (
    BLOCK * np.indices((BLOCKS, BLOCKS), np.float32).reshape(2, -1, 1) + 4 * np.stack([_LANE_Y, _LANE_X])[:, None]
).reshape(2, -1)


@helper
def centres(block: int, left: int, top: int) -> tuple[Lanes, Lanes]:
    """Those of a block's squares, in a tile that has its corner at `left` and `top`."""
    return load(_CORNER_X, 16 * block) + (left + 2), load(_CORNER_Y, 16 * block) + (top + 2)


@helper
def pixels_of(square: np.uint64, left: int, top: int) -> tuple[Lanes, Lanes]:
    return load(_LANE_X, 0) + (left + 0.5) + _CORNER_X[square], load(_LANE_Y, 0) + (top + 0.5) + _CORNER_Y[square]


@helper
def _square(x: int, y: int) -> int:
    """The square that has its corner at a pixel of a tile."""
    return ((y >> 4) * BLOCKS + (x >> 4)) * 16 + (y & 12) + (x >> 2 & 3)


@helper
def wipe(tile: Floats, guide: Bytes, left: int, top: int) -> None:
    height, width = guide.shape
    for square in range(0, SQUARES, 16):
        shown = (load(_CORNER_X, square) < width - left) & (load(_CORNER_Y, square) < height - top)
        store(tile, OPEN + square, where(shown, 1, 0))
    for y in range(0, min(TILE, height - top), 4):
        for x in range(0, min(TILE, width - left), 4):
            at = _square(x, y) * SQUARE
            for plane in (Y, U, V):
                store(tile, at + plane, 0)
            store(tile, at + CLEAR, 1)
            store(tile, at + GUIDE, load_square(guide, (top + y) * width + left + x, width))


@helper
def foresee(guide: Bytes, ground: tuple[Bytes, ...], out: tuple[Bytes, ...], left: int, top: int) -> None:
    """A tile's rows are too short for the processor to guess that they will be needed."""
    height, width = guide.shape
    for y in range(top, min(top + TILE, height)):
        prefetch(guide, y * width + left + 2 * TILE - 1)
        prefetch(ground[0], y * width + left + TILE - 1)
        prefetch(out[0], y * width + left + TILE - 1)
        prefetch(ground[1 + y % 2], (y >> 1) * (width >> 1) + (left + TILE - 1 >> 1))
        prefetch(out[1 + y % 2], (y >> 1) * (width >> 1) + (left + TILE - 1 >> 1))


@helper
def lay_on_ground(tile: Floats, ground: tuple[Bytes, ...], out: tuple[Bytes, ...], left: int, top: int) -> None:
    height, width = out[0].shape
    for y in range(0, min(TILE, height - top), 8):
        for x in range(0, min(TILE, width - left), 8):
            at, corner = _square(x, y) * SQUARE, (top + y) * width + left + x
            for quarter in range(4):
                down, right = quarter >> 1, quarter & 1
                sums, place = at + (4 * down + right) * SQUARE, corner + 4 * (down * width + right)
                _over(ground[0], out[0], place, load(tile, sums + Y), load(tile, sums + CLEAR), WHITE)
            clear, corner = _halved(tile, at + CLEAR), ((top + y) * width >> 2) + (left + x >> 1)
            _over(ground[1], out[1], corner, _halved(tile, at + U), clear, 240)
            _over(ground[2], out[2], corner, _halved(tile, at + V), clear, 240)


@helper
def _halved(tile: Floats, at: int) -> Lanes:
    under = at + 4 * SQUARE
    return halve(load(tile, at), load(tile, at + SQUARE), load(tile, under), load(tile, under + SQUARE)) * 0.25


@helper
def _over(ground: Bytes, out: Bytes, corner: int, paint: Lanes, clear: Lanes, ceiling: int) -> None:
    value = paint + clear * load_square(ground, corner, out.shape[1]) + 0.5
    store_square(out, corner, out.shape[1], clamp(value, BLACK, ceiling))
