"""What the sound is like around each moment, from the envelopes of its wavelet bands."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cbmp.arrays import Array, Floats
from cbmp.sound.channels import folded
from cbmp.sound.wavelets import LEAD, Coefficients, WaveletAnalysis, chunks

_FRAME_S = 0.011
_WEIGHTS = (0.6, 0.8, 1, 1, 0.8, 0.6)
"""Of the spans that describe a moment. Near ones are short and count more, as under the Gaussian of eq. 2.2."""


def frame_depth(rate: int) -> int:
    """The level whose coefficients last about 11 ms. That is a "frame", the step of every envelope."""
    return round(float(np.log2(rate * _FRAME_S)))


class BandPowers:
    """Turns a stream into (frames, bands): the power of each level and of the low-pass signal, for each side."""

    def __init__(self, rate: int, depth: int, channels: int) -> None:
        self._depth, self._frame_depth = depth, frame_depth(rate)
        levels = max(depth, self._frame_depth)
        self._analysis, self._frames_each = WaveletAnalysis(levels, channels), 1 << levels - self._frame_depth
        self._lead, self._bands = LEAD * self._frames_each, (depth + 1) * channels

    def __call__(self, samples: Floats) -> Floats:
        return np.concatenate([self._powers(self._analysis(chunk)) for chunk in chunks(samples)])

    def flush(self) -> Floats:
        return self._powers(self._analysis.flush())

    def _powers(self, coefficients: Coefficients) -> Floats:
        frames = len(coefficients.details[-1]) * self._frames_each
        if not frames:
            return np.zeros((0, self._bands), np.float32)
        low = coefficients.lowpass - coefficients.lowpass.mean(0)  # a live source may have a DC offset
        squares = [band.real**2 + band.imag**2 for band in coefficients.details] + [low**2]
        bands = [_per_frame(square, frames) / np.float32(1 << self._frame_depth) for square in squares]
        powers = np.hstack([*bands[: self._depth], np.sum(bands[self._depth :], 0)])
        powers, self._lead = powers[self._lead :], max(0, self._lead - frames)
        return powers


def _per_frame(squares: Floats, frames: int) -> Floats:
    if len(squares) < frames:
        return np.repeat(squares * np.float32(len(squares) / frames), frames // len(squares), 0)
    return np.einsum("cft->fc", squares.T.reshape(squares.shape[1], frames, -1))


def band_powers(samples: Floats, rate: int, depth: int | None = None, fold: bool = False) -> Floats:
    """The `BandPowers` of a whole sound of one or two channels, which it may `fold` into one."""
    powers = BandPowers(rate, frame_depth(rate) if depth is None else depth, 1 if fold else samples.shape[1])
    parts = [powers(folded(chunk)[:, None] if fold else chunk) for chunk in chunks(samples)]
    return np.concatenate([*parts, powers.flush()])[: len(samples) >> frame_depth(rate)]


def smoothed(values: Array, width: int) -> Array:
    """The mean over `width` rows around each row."""
    width = max(1, width)
    padding = [(width // 2 + 1, (width - 1) // 2)] + [(0, 0)] * (values.ndim - 1)
    sums = np.cumsum(np.pad(values, padding, "reflect"), 0, np.float64)
    return ((sums[width:] - sums[:-width]) / width).astype(np.float32)


def around(values: Array, reach: int) -> Array:
    """A view with one more axis: the rows up to `reach` before and after each row."""
    padding = [(reach, reach)] + [(0, 0)] * (values.ndim - 1)
    return sliding_window_view(np.pad(values, padding, "edge"), 2 * reach + 1, 0)


def floor_of(powers: Floats) -> Floats:
    """For each band, a power under which changes go unheard."""
    usual = np.median(powers[:: 1 + len(powers) // 4096], 0)
    return 0.03 * usual + 1e-4 * powers.mean(0) + np.float32(1e-7 * powers.mean() + 1e-11)


def decibels(powers: Array, floor: Array | float) -> Array:
    return 10 * np.log10(np.maximum(powers, 0) + floor)


def contexts(powers: Floats, frames: Array, reach: int, floor: Floats) -> Floats:
    """(frames, features): the bands' levels over spans that reach this far to either side of each frame's start.

    The distance between two rows is the mean difference of their levels, in decibels.
    """
    middle, near = max(2, reach // 3), min(3, max(1, reach // 4))
    steps = np.array([-reach, -middle, -near, 0, near, middle, reach])
    sums = np.cumsum(np.pad(powers, ((reach + 1, reach), (0, 0)), "reflect"), 0, np.float64)
    means = np.diff(sums[frames[:, None] + reach + steps], axis=1) / np.diff(steps)[:, None]
    features = (decibels(means, floor) * np.array(_WEIGHTS)[:, None]).reshape(len(frames), -1)
    return (features / np.sqrt(features.shape[1])).astype(np.float32)


def distances(rows: Floats, others: Floats) -> Floats:
    """The squared distance from each row to each of the others."""
    rows, others = rows - rows.mean(0), others - rows.mean(0)
    return np.maximum(np.vecdot(rows, rows)[:, None] + np.vecdot(others, others) - 2 * rows @ others.T, 0)
