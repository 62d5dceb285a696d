"""The circular signals on which all three operators work (4.3.1)."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cbmp.arrays import Array, Floats

RADII = np.arange(1, 3.1, 0.5, dtype=np.float32)
ANGLES = 16
_REACH = 3


def _bilinear_weights() -> Floats:
    """(sample, pixel of the window). Sampling every ring is then one product of matrices."""
    points = (RADII[:, None] * np.exp(2j * np.pi * np.arange(ANGLES) / ANGLES)).reshape(-1, 1)
    down, across = (
        np.maximum(0, 1 - abs(part - np.arange(-_REACH, _REACH + 1))) for part in (points.imag, points.real)
    )
    return (down[:, :, None] * across[:, None, :]).reshape(len(points), -1).astype(np.float32)


WEIGHTS = _bilinear_weights()


class Neighbourhoods:
    """The window round each pixel. Index it by rows or by (rows, columns), to get (colour, place, pixel)."""

    def __init__(self, rgb: Array) -> None:
        self.shape = rgb.shape[:2]
        padded = cv2.copyMakeBorder(rgb, _REACH, _REACH, _REACH, _REACH, cv2.BORDER_REPLICATE)
        self._windows = sliding_window_view(
            np.ascontiguousarray(padded.transpose(2, 0, 1), np.float32), self.shape, (1, 2)
        )

    def __getitem__(self, pixels: slice | tuple[Array, ...]) -> Floats:
        windows = self._windows[:, :, :, *(pixels if isinstance(pixels, tuple) else [pixels])]
        return windows.reshape(3, WEIGHTS.shape[1], windows[0, 0, 0].size)

    def bands(self) -> list[slice]:
        """All the rows, in parts whose signals fit in the processor's cache."""
        rows = max(1, 3200 // self.shape[1])
        return [slice(top, top + rows) for top in range(0, self.shape[0], rows)]


def rings(windows: Floats) -> Floats:
    """(colour, radius, angle, pixel)."""
    return (WEIGHTS @ windows).reshape(3, len(RADII), ANGLES, windows.shape[-1])


def distance(steps: Floats) -> Floats:
    """The length in RGB of differences between signals."""
    squares = np.einsum("c...,c...->...", steps, steps)
    return np.sqrt(squares, out=squares)


def round_the_rings(signals: Floats) -> Floats:
    """The y(theta) of 4.3.3: how far the colour moves from each sample to the next. (radius, angle, pixel)."""
    steps = np.empty_like(signals)
    np.subtract(signals[:, :, 1:], signals[:, :, :-1], out=steps[:, :, :-1])
    np.subtract(signals[:, :, 0], signals[:, :, -1], out=steps[:, :, -1])
    return distance(steps)
