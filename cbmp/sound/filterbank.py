"""The filter banks of the dual-tree complex wavelet transform (Kingsbury 2001), each run on a stream."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cbmp.arrays import Array, Floats

_ROW_STEPS, _PAGE_ROWS = 8, 32


class Bank(NamedTuple):
    """Step n maps the window of input that starts at `n * hop - history` to one output for each row."""

    matrix: Array
    hop: int
    history: int

    def transposed(self) -> "Bank":
        outputs, width = self.matrix.shape
        steps = self.matrix.reshape(outputs, width // self.hop, self.hop)[:, ::-1]
        later = (width - self.history) // self.hop - 1
        return Bank(steps.transpose(2, 1, 0).reshape(self.hop, -1), outputs, later * outputs)


def _polynomial(*coefficients: float) -> Array:
    """A polynomial in the near_sym_b kernel, with convolution as its product, centred in 21 taps."""
    kernel = np.array([-3, 0, 19, 0, 19, 0, -3]) / 32
    powers = (reduce(np.convolve, [kernel] * power, np.ones(1)) for power in range(len(coefficients)))
    return np.sum([c * np.pad(p, 10 - len(p) // 2) for c, p in zip(coefficients, powers, strict=True)], axis=0)


def _first_level(low: Array, other_low: Array) -> Bank:
    high = other_low * (-1.0) ** np.arange(21)
    return Bank(np.array([np.pad(taps, (phase, 1 - phase)) for taps in (low, high) for phase in (0, 1)]), 2, 10)


def _later_level() -> Bank:
    low = np.array([  # the 14-tap Q-shift filter
        0.00325314, -0.00388321, 0.03466035, -0.03887280, -0.11720389, 0.27529538, 0.75614564,
        0.56881042, 0.01186609, -0.10671180, 0.02382538, 0.01702522, -0.00543948, -0.00455690,
    ])  # fmt: skip
    high = low[::-1] * (-1.0) ** np.arange(14)
    matrix = np.zeros((4, 28))  # the two trees' samples alternate
    matrix[0, 0::2], matrix[1, 1::2], matrix[2, 1::2], matrix[3, 0::2] = low, low[::-1], high[::-1], high
    return Bank(matrix, 4, 12)


_H0, _G0 = _polynomial(7, 5, -2) / 10, _polynomial(50, 41, -15, -6) / 70
FIRST_ANALYSIS, FIRST_SYNTHESIS = _first_level(_H0, _G0), _first_level(_G0, _H0).transposed()
LATER_ANALYSIS = _later_level()
LATER_SYNTHESIS = LATER_ANALYSIS.transposed()
"""An analysis step gives two low-pass samples, then the real and imaginary parts of one coefficient."""


class Stage:
    """Runs a bank over a stream of (samples, channels).

    The stream is cut into pages, each one product of matrices. A page that is not yet full is worked out again, so
    every sum has the same place in a product of the same shape, and rounds alike however the blocks were cut.
    """

    def __init__(self, bank: Bank, channels: int) -> None:
        self._bank = bank
        outputs, width = bank.matrix.shape
        self._matrix = np.zeros((width + (_ROW_STEPS - 1) * bank.hop, _ROW_STEPS * outputs), np.float32)
        for step in range(_ROW_STEPS):
            self._matrix[step * bank.hop :, step * outputs :][:width, :outputs] = bank.matrix.T
        self._input = np.zeros((channels, bank.history), np.float32)
        self._given = 0
        """The steps of the first page that are out already."""

    def __call__(self, samples: Floats) -> Floats:
        """(channels, steps, outputs) for every step that the input so far completes."""
        (outputs, width), hop, page = self._bank.matrix.shape, self._bank.hop, _ROW_STEPS * _PAGE_ROWS
        held, channels = self._input.shape[1] + len(samples), samples.shape[1]
        given, steps = self._given, max(0, (held - width) // hop + 1)
        padded = np.zeros((channels, (steps // page + 1) * page * hop + width - hop), np.float32)
        np.concatenate([self._input, samples.T], 1, padded[:, :held])
        self._input, self._given = padded[:, steps // page * page * hop : held], steps % page
        rows = sliding_window_view(padded, len(self._matrix), 1)[:, :: _ROW_STEPS * hop]
        sums = np.ascontiguousarray(rows).reshape(-1, _PAGE_ROWS, len(self._matrix)) @ self._matrix
        return sums.reshape(channels, -1, outputs)[:, given:steps]
