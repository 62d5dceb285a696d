"""The dual-tree complex wavelet transform of an endless signal (thesis 2.6).

Blocks may have any size, and the result is the same to the bit.
"""

from typing import NamedTuple

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.sound.filterbank import FIRST_ANALYSIS, FIRST_SYNTHESIS, LATER_ANALYSIS, LATER_SYNTHESIS, Stage
from cbmp.sound.rolling import RollingBuffer

LEAD = 8
"""The coarsest coefficients that come before the first sample. The filters reach that far."""
_CHUNK = 1 << 16


class Coefficients(NamedTuple):
    """A stretch of the transform. Every array is (time, channels), and all span the same samples."""

    details: list[Array]
    """Complex, finest first. Each coefficient has two children in the level before."""
    lowpass: Floats
    """Two samples for each of the coarsest coefficients."""


class WaveletAnalysis:
    def __init__(self, levels: int, channels: int) -> None:
        self._stages = [Stage(bank, channels) for bank in [FIRST_ANALYSIS] + [LATER_ANALYSIS] * (levels - 1)]
        self._waiting = [RollingBuffer(np.zeros((0, channels), np.complex64)) for _ in range(levels)]
        self._silence = np.zeros((LEAD << levels, channels), np.float32)
        self._lead = RollingBuffer(self._silence)

    def __call__(self, samples: Floats) -> Coefficients:
        """The coefficients that these (samples, channels) complete."""
        low = np.concatenate([self._lead.pop(len(self._lead)), samples], dtype=np.float32)
        for stage, waiting in zip(self._stages, self._waiting, strict=True):
            pairs = stage(low).view(np.complex64)  # two floats move faster as one number
            low = pairs[..., 0].copy().view(np.float32).T
            waiting.push(pairs[..., 1].copy().T)
        levels, count = len(self._stages), len(low) // 2
        return Coefficients([held.pop(count << levels - 1 - k) for k, held in enumerate(self._waiting)], low)

    def flush(self) -> Coefficients:
        """End the signal: enough coefficients of silence that synthesis gives back its last sample."""
        return self(np.tile(self._silence, (2, 1)))


class WaveletSynthesis:
    def __init__(self, levels: int, channels: int) -> None:
        self._stages = [Stage(bank, channels) for bank in [FIRST_SYNTHESIS] + [LATER_SYNTHESIS] * (levels - 1)]
        self._waiting = [RollingBuffer(np.zeros((0, channels), np.complex64)) for _ in range(levels)]
        self._lead = LEAD << levels

    def __call__(self, coefficients: Coefficients) -> Floats:
        """The (samples, channels) that these coefficients complete."""
        low, channels = coefficients.lowpass, coefficients.lowpass.shape[1]
        for stage, waiting, details in reversed(
            list(zip(self._stages, self._waiting, coefficients.details, strict=True))
        ):
            waiting.push(details.copy())
            high = waiting.pop(len(low) // 2)
            low = stage(np.stack([low[0::2], low[1::2], high.real, high.imag], 1).reshape(-1, channels))
            low = low.reshape(channels, -1).T
        samples, self._lead = low[self._lead :], max(0, self._lead - len(low))
        return samples


def chunks(samples: Floats) -> list[Floats]:
    """Parts that stay in the processor's cache."""
    return np.split(samples, range(_CHUNK, len(samples), _CHUNK))


def transform(samples: Floats, levels: int) -> Coefficients:
    """The coefficients of a whole signal, with the `LEAD` before it and as many after."""
    analysis = WaveletAnalysis(levels, samples.shape[1])
    parts = [*map(analysis, chunks(samples)), analysis.flush()]
    details = [np.concatenate(level) for level in zip(*(part.details for part in parts), strict=True)]
    return Coefficients(details, np.concatenate([part.lowpass for part in parts]))
