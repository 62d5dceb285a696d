"""Reading images from kernels.

Places are in short sides of the picture from its top left corner. An image's edges extend outwards.
"""

import numpy as np

from cbmp.arrays import Array, Bytes, Floats, Real
from cbmp.kernels.jit import helper
from cbmp.kernels.lanes import Lanes, clamp, floor
from cbmp.kernels.words import Words, as_floats, flat_index, gather, unsigned_bytes

_HALF, _ZERO, _HAIR = np.float32(0.5), np.float32(0), np.float32(1.001)


def plain(image: Array) -> Array:
    """Contiguous and writable. For an array of any other kind a kernel would be compiled anew."""
    return np.require(image, requirements=["C", "W"])


@helper
def vector_at(field: Floats, x: Lanes, y: Lanes) -> tuple[Lanes, Lanes]:
    """From a (rows, columns, 2) image."""
    corners, right, low = _cell(field, x, y)
    upper, lower = gather(field, 0, corners, 4), gather(field, 2 * field.shape[1], corners, 4)
    return (
        _between((as_floats(upper[0]), as_floats(upper[2]), as_floats(lower[0]), as_floats(lower[2])), right, low),
        _between((as_floats(upper[1]), as_floats(upper[3]), as_floats(lower[1]), as_floats(lower[3])), right, low),
    )


@helper
def colour_at(colour: Bytes, x: Lanes, y: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """From a (rows, columns, 3) image."""
    corners, right, low = _cell(colour, x, y)
    luma, blue, red = four_pixels(colour, corners)
    return _between(luma, right, low), _between(blue, right, low), _between(red, right, low)


@helper
def four_pixels(colour: Bytes, corners: Words) -> tuple[tuple[Lanes, ...], ...]:
    """For each of three channels, the 2x2 pixels that start at these flat indices, row after row."""
    # Two pixels are six bytes of the eight read. The spare two lie towards the other row, and so within the image.
    upper, lower = gather(colour, 0, corners, 2), gather(colour, 3 * colour.shape[1] - 2, corners, 2)
    (y0, u0, v0, y1), (u1, v1, _, _) = unsigned_bytes(upper[0]), unsigned_bytes(upper[1])
    (_, _, y2, u2), (v2, y3, u3, v3) = unsigned_bytes(lower[0]), unsigned_bytes(lower[1])
    return (y0, y1, y2, y3), (u0, u1, u2, u3), (v0, v1, v2, v3)


@helper
def _cell(image: Array, x: Lanes, y: Lanes) -> tuple[Words, Lanes, Lanes]:
    """The flat index of the pixel above and to the left of each place, and how far on from it the place is."""
    rows, columns, channels = image.shape
    scale = min(rows, columns)
    across, down = clamp(x * scale - 0.5, 0, columns - 1.001), clamp(y * scale - 0.5, 0, rows - 1.001)
    left, top = floor(across), floor(down)
    return flat_index(top, left * channels, columns * channels, 0), across - left, down - top


@helper
def _between(corners: tuple[Lanes, ...], right: Lanes, low: Lanes) -> Lanes:
    a, b, c, d = corners
    top = a + (b - a) * right
    return top + (c + (d - c) * right - top) * low


@helper
def bilinear(image: Array, x: Real, y: Real, channel: int) -> Real:
    """One channel of any image at a single place, for loops whose steps depend on one another."""
    rows, columns, _ = image.shape
    scale = np.float32(min(rows, columns))
    across = min(max(np.float32(x) * scale - _HALF, _ZERO), np.float32(columns) - _HAIR)
    down = min(max(np.float32(y) * scale - _HALF, _ZERO), np.float32(rows) - _HAIR)
    i, j = np.uint32(down), np.uint32(across)  # unsigned, so numba adds no test for negative indices
    k, m = np.uint32(i + 1), np.uint32(j + 1)
    right, low = across - np.float32(j), down - np.float32(i)
    a, b = np.float32(image[i, j, channel]), np.float32(image[i, m, channel])
    c, d = np.float32(image[k, j, channel]), np.float32(image[k, m, channel])
    top = a + (b - a) * right
    return top + (c + (d - c) * right - top) * low


@helper
def clip(value: Real, low: Real, high: Real) -> Real:
    return min(max(value, low), high)
