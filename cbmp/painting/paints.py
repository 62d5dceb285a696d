"""What each mark is painted with, in fixed point, and how that is laid on a square."""

import numpy as np

from cbmp.arrays import Array, Record
from cbmp.kernels.jit import helper, kernel
from cbmp.kernels.lanes import bits
from cbmp.kernels.shorts import Shorts, dealt_bytes, held_to, load_shorts, short, store_shorts, times, twice
from cbmp.kernels.words import Words
from cbmp.painting.tile import CLEAR, GREY, GUIDE, OPEN, SQUARE, TONE, WHOLE, U, V, Y

HIDDEN = 1 / 32
"""A square that lets less light through than this takes no more paint."""

PAINT = np.dtype(
    [(name, np.int16) for name in ("opacity", "thinning", "pickup", "light_along", "light_across")]
    + [("colour", np.int16, 3), ("streak", np.int16, 3)]
)
_GAIN = np.float32(256 * TONE)
"""`times` of a texel's byte and this is that many grey levels. So lights and streaks run from -4 to 4."""
_HELD = 64
"""Paint that does not thin at all."""

f32 = np.float32


def mix(marks: Array) -> Array:
    paints = np.empty(len(marks), PAINT)
    _mix(marks, paints)
    return paints


@kernel
def _mix(marks: Array, paints: Array) -> None:
    for i in range(len(marks)):
        mark, paint = marks[i], paints[i]
        paint.opacity, paint.pickup = short(mark.opacity * f32(32768 / 127)), short(mark.pickup * f32(WHOLE))
        paint.thinning = short(f32(2.5 * _HELD * 65536 / TONE) / mark.spill)
        paint.light_along, paint.light_across = short(mark.light_along * _GAIN), short(mark.light_across * _GAIN)
        for plane in range(3):
            paint.colour[plane] = short((mark.colour[plane] - f32(GREY if plane else 0)) * f32(TONE))
            paint.streak[plane] = short(mark.streak[plane] * _GAIN)


@helper
def lay_behind(tile: Array, square: np.uint64, texels: Words, paint: Record, colour: tuple[Shorts, ...]) -> None:
    """Put a mark's texels behind what a square holds."""
    (coverage, slope_along, slope_across, tint), at = dealt_bytes(texels), np.int64(square) * SQUARE
    pigment = times(tint, paint.streak[0]) + colour[0]
    misfit, clear = load_shorts(tile, at + GUIDE) - pigment, load_shorts(tile, at + CLEAR)
    held = held_to(5 * _HELD // 2 - times(abs(misfit), paint.thinning), 0, _HELD)
    share = twice(times(twice(twice(times(coverage, held * paint.opacity))), clear))
    relief = times(slope_along, paint.light_along) + times(slope_across, paint.light_across)
    _add(tile, at + Y, share, pigment + times(twice(misfit), paint.pickup) + relief)
    _add(tile, at + U, share, times(tint, paint.streak[1]) + colour[1])
    _add(tile, at + V, share, times(tint, paint.streak[2]) + colour[2])
    store_shorts(tile, at + CLEAR, clear - share)
    tile[np.uint64(OPEN) + square] = bits(clear - share > int(HIDDEN * WHOLE)) != 0


@helper
def _add(tile: Array, at: np.int64, share: Shorts, tone: Shorts) -> None:
    store_shorts(tile, at, load_shorts(tile, at) + times(share, twice(tone)))
