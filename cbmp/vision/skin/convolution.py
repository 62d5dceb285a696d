"""One layer of a convolutional network, and its gradients. Images are float32 (count, rows, columns, channels).

A layer is a matrix with a column for each output channel, a row for each tap, and a last row of biases.
Output channels come in multiples of the lanes' width.
"""

from functools import lru_cache
from math import isqrt

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.kernels.jit import kernel
from cbmp.kernels.lanes import WIDTH, load, store

_BLOCK = 6
"""Rows of a product that are summed at once: as many as the registers of AVX2 hold."""


def convolve(images: Floats, layer: Floats) -> Floats:
    """A layer of 3x3 taps keeps the size, and one of 4x4 halves it."""
    starts, taps = _windows(images.shape, len(layer))
    out = np.empty((*starts.shape, layer.shape[1]), np.float32)
    out[:] = np.tile(layer[-1], (starts.shape[2], 1))
    _add_product(_padded(images).ravel(), starts.ravel(), taps, layer, out.reshape(starts.size, -1))
    return out


def layer_gradient(images: Floats, layer: Floats, error: Floats) -> Floats:
    """`error` is the gradient at the output of `convolve`."""
    starts, taps = _windows(images.shape, len(layer))
    flat, gradient = _padded(images).ravel(), np.zeros_like(layer)
    for places, errors in zip(starts, error.reshape(len(error), -1, layer.shape[1]), strict=True):
        _add_product(flat, taps, places.ravel(), errors, gradient[:-1])  # one image fits in the cache
        gradient[-1] += np.ones(len(errors), np.float32) @ errors
    return gradient


def image_gradient(layer: Floats, error: Floats) -> Floats:
    """For a 3x3 layer: the error, convolved with the taps turned about."""
    taps = layer[:-1].reshape(9, -1, layer.shape[1])[::-1].transpose(0, 2, 1)
    return convolve(error, np.pad(taps.reshape(-1, taps.shape[2]), ((0, 1), (0, 0))))


def _padded(images: Floats) -> Floats:
    count, rows, columns, channels = images.shape
    padded = np.zeros((count, rows + 2, columns + 2, channels), np.float32)
    padded[:, 1:-1, 1:-1] = images
    return padded


@lru_cache(64)
def _windows(shape: tuple[int, ...], layer_rows: int) -> tuple[Array, Array]:
    """In the flat padded images: where each window starts, and how far on from there each tap is."""
    count, rows, columns, channels = shape
    side = isqrt((layer_rows - 1) // channels)
    places = np.arange(count * (rows + 2) * (columns + 2), dtype=np.uint64).reshape(count, rows + 2, -1) * channels
    starts = places[:, : rows + 3 - side : side - 2, : columns + 3 - side : side - 2]
    return starts.copy(), (places[0, :side, :side, None] + np.arange(channels, dtype=np.uint64)).ravel()


@kernel
def _add_product(flat: Floats, rows: Array, columns: Array, right: Floats, out: Floats) -> None:
    """out += flat[rows[:, None] + columns] @ right, without making the matrix on the left."""
    last, width = len(rows) - 1, out.shape[1]
    for top in range(0, len(rows), _BLOCK):
        i1, i2, i3 = min(top + 1, last), min(top + 2, last), min(top + 3, last)
        i4, i5 = min(top + 4, last), min(top + 5, last)
        r0, r1, r2, r3, r4, r5 = rows[top], rows[i1], rows[i2], rows[i3], rows[i4], rows[i5]
        for lane in range(0, width, WIDTH):
            a, b, c = load(out, top * width + lane), load(out, i1 * width + lane), load(out, i2 * width + lane)
            d, e, f = load(out, i3 * width + lane), load(out, i4 * width + lane), load(out, i5 * width + lane)
            for j in range(len(columns)):
                at, w = columns[j], load(right, j * width + lane)
                a, b, c = a + w * flat[r0 + at], b + w * flat[r1 + at], c + w * flat[r2 + at]
                d, e, f = d + w * flat[r3 + at], e + w * flat[r4 + at], f + w * flat[r5 + at]
            store(out, top * width + lane, a)
            store(out, i1 * width + lane, b)
            store(out, i2 * width + lane, c)
            store(out, i3 * width + lane, d)
            store(out, i4 * width + lane, e)
            store(out, i5 * width + lane, f)
