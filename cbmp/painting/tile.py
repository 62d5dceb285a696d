"""The part of the picture that one thread draws at a time, small enough to stay in the processor's cache.

A tile is cut into blocks, and a block into sixteen squares of 4x4 pixels. A square is one `shorts` value. A tile's
array holds, for each square, the sums of the paint so far and the share of light that still gets through.
"""

import numpy as np

from cbmp.arrays import Array, Bytes
from cbmp.kernels.jit import helper
from cbmp.kernels.lanes import Lanes, load
from cbmp.kernels.queues import prefetch
from cbmp.kernels.shorts import LARGEST, Shorts, held_to, load_shorts, only, store_shorts, times
from cbmp.kernels.squares import halve, load_squares, store_squares
from cbmp.picture import BLACK, WHITE

TILE, BLOCK = 64, 16
"""Sides in pixels."""
BLOCKS = TILE // BLOCK
STEP = 32, 8
"""A picture's width and height must be multiples of these: four squares of U or V, side by side."""
SQUARES = 16 * BLOCKS**2
Y, U, V, CLEAR, GUIDE, SQUARE = 0, 16, 32, 48, 64, 80
"""Where a square keeps each of its values, and how much room it takes."""
OPEN = SQUARES * SQUARE
"""After the squares comes a number for each, which is 0 once it is hidden."""
TONE, WHOLE = 32, LARGEST
"""In a tile's fixed point, one grey level and all of the light."""
GREY = 128
"""U and V are counted from here, so that rounding gives grey paint no colour."""
_HALF = TONE // 2 + 2
"""Half a level, and what the products of four coats of paint lost by rounding down."""

_LANE_Y, _LANE_X = np.indices((4, 4), np.float32).reshape(2, 16)
_CORNER_Y, _CORNER_X = (
    BLOCK * np.indices((BLOCKS, BLOCKS), np.float32).reshape(2, -1, 1) + 4 * np.stack([_LANE_Y, _LANE_X])[:, None]
).reshape(2, -1)


@helper
def centres(block: int, left: int, top: int) -> tuple[Lanes, Lanes]:
    """Those of a block's squares, in a tile that has its corner at `left` and `top`."""
    return load(_CORNER_X, 16 * block) + (left + 2), load(_CORNER_Y, 16 * block) + (top + 2)


@helper
def offsets() -> tuple[Lanes, Lanes]:
    """From the centre of a square to those of its pixels."""
    return load(_LANE_X, 0) - 1.5, load(_LANE_Y, 0) - 1.5


@helper
def pixels_of(square: np.uint64, left: int, top: int) -> tuple[Lanes, Lanes]:
    return load(_LANE_X, 0) + (left + 0.5) + _CORNER_X[square], load(_LANE_Y, 0) + (top + 0.5) + _CORNER_Y[square]


@helper
def _square(x: int, y: int) -> int:
    """The square that has its corner at a pixel of a tile."""
    return ((y >> 4) * BLOCKS + (x >> 4)) * 16 + (y & 12) + (x >> 2 & 3)


@helper
def wipe(tile: Array, guide: Bytes, left: int, top: int) -> None:
    height, width = guide.shape
    for square in range(0, SQUARES, 16):
        shown = (load(_CORNER_X, square) < width - left) & (load(_CORNER_Y, square) < height - top)
        store_shorts(tile, OPEN + square, only(shown, 1))
    for y in range(0, min(TILE, height - top), 4):
        for x in range(0, min(TILE, width - left), BLOCK):
            tones = load_squares(guide, (top + y) * width + left + x, width)
            for k in range(4):
                at = (_square(x, y) + k) * SQUARE
                for plane in (Y, U, V):
                    store_shorts(tile, at + plane, 0)
                store_shorts(tile, at + CLEAR, WHOLE)
                store_shorts(tile, at + GUIDE, tones[k] * TONE)


@helper
def foresee(guide: Bytes, ground: tuple[Bytes, ...], out: tuple[Bytes, ...], left: int, top: int, turn: int) -> None:
    """A tile's rows are too short for the processor to guess that they will be needed.

    It drops requests that come too fast, so each turn asks for a few.
    """
    height, width = guide.shape
    for y in range(top + 6 * turn, min(top + 6 * turn + 6, top + TILE, height)):
        prefetch(guide, y * width + left + 2 * TILE - 1)
        prefetch(ground[0], y * width + left + TILE - 1)
        prefetch(out[0], y * width + left + TILE - 1)
        prefetch(ground[1 + y % 2], (y >> 1) * (width >> 1) + (left + TILE - 1 >> 1))
        prefetch(out[1 + y % 2], (y >> 1) * (width >> 1) + (left + TILE - 1 >> 1))


@helper
def lay_on_ground(tile: Array, ground: tuple[Bytes, ...], out: tuple[Bytes, ...], left: int, top: int) -> None:
    height, width = out[0].shape
    rows, columns = min(TILE, height - top), min(TILE, width - left)
    for y in range(0, rows, 4):
        for x in range(0, columns, BLOCK):
            at, corner = _square(x, y), (top + y) * width + left + x
            _lay_four(tile, (at, at + 1, at + 2, at + 3), Y, ground[0], out[0], corner, 0, WHITE)
    for y in range(0, rows, 8):
        for x in range(0, columns, 8):
            for plane in (U, V, CLEAR):
                _halve_in_place(tile, _square(x, y) * SQUARE + plane)
        for x in range(0, columns, 2 * BLOCK):
            at, corner = _square(x, y), ((top + y) * width >> 2) + (left + x >> 1)
            squares = at, at + 2, at + 16, at + 18
            _lay_four(tile, squares, U, ground[1], out[1], corner, GREY, 240)
            _lay_four(tile, squares, V, ground[2], out[2], corner, GREY, 240)


@helper
def _halve_in_place(tile: Array, at: int) -> None:
    """The first of 2x2 squares comes to hold the means of them all."""
    upper_left, upper_right = load_shorts(tile, at), load_shorts(tile, at + SQUARE)
    lower_left, lower_right = load_shorts(tile, at + 4 * SQUARE), load_shorts(tile, at + 5 * SQUARE)
    store_shorts(tile, at, halve(upper_left >> 2, upper_right >> 2, lower_left >> 2, lower_right >> 2))


@helper
def _lay_four(
    tile: Array, squares: tuple[int, ...], plane: int, ground: Bytes, out: Bytes, corner: int, zero: int, ceiling: int
) -> None:
    a, b, c, d = load_squares(ground, corner, out.shape[1])
    laid = (
        _over(tile, squares[0] * SQUARE, plane, a, zero, ceiling),
        _over(tile, squares[1] * SQUARE, plane, b, zero, ceiling),
        _over(tile, squares[2] * SQUARE, plane, c, zero, ceiling),
        _over(tile, squares[3] * SQUARE, plane, d, zero, ceiling),
    )
    store_squares(out, corner, out.shape[1], laid)


@helper
def _over(tile: Array, at: int, plane: int, ground: Shorts, zero: int, ceiling: int) -> Shorts:
    under = times(load_shorts(tile, at + CLEAR), (ground - zero) * (2 * TONE))
    return held_to(load_shorts(tile, at + plane) + under + (zero * TONE + _HALF) >> 5, BLACK, ceiling)
