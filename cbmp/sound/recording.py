"""The parts of an example that are kept."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.errors import UsageError

SHORTEST_S = 0.4
MOST_SAMPLES = 1 << 26
"""What is held, over all channels: 256 MB, or 11 minutes of 48 kHz stereo."""
_WILD, _NO_OFFSET = 1e6, 1e-4

Span = tuple[float, float]
"""A start and an end, in seconds."""


@dataclass(frozen=True)
class Recording:
    """Stretches of a source, end to end. Nothing plays across the seam between two."""

    samples: Floats
    rate: int
    starts: Array
    """Where each stretch begins in `samples`."""
    sources: Array
    """Where each began in the source."""

    @property
    def stretches(self) -> list[tuple[int, int]]:
        return list(pairwise([*self.starts.tolist(), len(self.samples)]))

    def source(self, position: int | Array) -> Array:
        stretch = self.starts.searchsorted(position, "right") - 1
        return self.sources[stretch] + position - self.starts[stretch]

    def position(self, source: int) -> int:
        """Where this sample of the source is held, or else the nearest before it that is."""
        stretch = max(0, int(self.sources.searchsorted(source, "right")) - 1)
        start, end = self.stretches[stretch]
        return int(np.clip(start + source - self.sources[stretch], start, end - 1))

    def channel(self, index: int) -> Self:
        return replace(self, samples=self.samples[:, index : index + 1])


def cleaned(samples: Array) -> Floats:
    """A copy as float32 (samples, channels), with silence for what is not a number."""
    if samples.dtype.kind != "f" or samples.ndim not in (1, 2) or 0 in samples.shape[1:]:
        raise UsageError(f"sound must be floats of shape (samples, channels), not {samples.dtype} {samples.shape}")
    samples = samples[:, None] if samples.ndim == 1 else samples
    sane = not samples.size or -_WILD < samples.min() <= samples.max() < _WILD
    return (samples if sane else np.where(abs(samples) < _WILD, samples, 0)).astype(np.float32)


def centre(samples: Floats) -> Floats:
    """Take out any DC offset, and bring peaks down to full scale. It works in place."""
    for channel in samples.T:
        if abs(offset := channel[:: 1 + len(channel) // 1_000_000].mean(dtype=np.float64)) > _NO_OFFSET:
            channel -= np.float32(offset)
    if (peak := max(samples.max(), -samples.min())) > 1:
        samples /= peak
    return samples
