"""The parts of an example that are kept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.errors import CbmpError, UsageError

SHORTEST_S, LONGEST_S = 0.4, 7200
MOST_SAMPLES = 1 << 26
"""What is held, over all channels: 256 MB, or 11 minutes of 48 kHz stereo."""
_EXCERPT_S = 10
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


def check_length(seconds: float) -> None:
    if seconds > LONGEST_S:
        raise CbmpError(f"is longer than the {LONGEST_S // 3600} hours that an example may last; give a part of it")


class Excerpts:
    """Takes an example block by block. Of one that is too large to hold, it keeps excerpts at even steps."""

    def __init__(self, rate: int, skip: Sequence[Span] = (), room: int = MOST_SAMPLES) -> None:
        if not 4000 <= rate <= 384000:
            raise CbmpError(f"a rate of {rate} Hz is out of range; give 4 to 384 kHz")
        self._rate, self._room = rate, room
        self._skip = [(round(start * rate), round(min(end, LONGEST_S) * rate)) for start, end in skip]
        self._samples = np.empty((0, 1), np.float32)
        self._pieces: list[tuple[int, int]] = []
        """For each run that is held: where it began in the source, and its length."""
        self._count, self._held, self._step = 0, 0, 1

    def add(self, samples: Array) -> None:
        first, self._count = self._count, self._count + len(samples)
        check_length(self._count / self._rate)
        if not len(samples):
            return
        channels = max(1, samples[0].size)
        size, room = min(_EXCERPT_S * self._rate, self._room // 16 // channels), self._room // channels
        if not first:
            self._samples = np.empty((room + size, channels), np.float32)  # only what is written takes up memory
        edges = {first, self._count, *range(first - first % size, self._count, size)}.union(*self._skip)
        for start, end in pairwise(sorted(edge for edge in edges if first <= edge <= self._count)):
            if start // size % self._step == 0 and not any(a <= start < b for a, b in self._skip):
                self._hold(start, cleaned(samples[start - first : end - first]))
            while self._held > room:
                self._thin(size)

    def finish(self) -> Recording:
        for start, _ in self._skip:
            if start >= self._count:
                raise UsageError(f"ends at {self._count / self._rate:.2f} s, before a part to skip; check the times")
        sources, lengths = np.array(self._pieces, np.int64).reshape(-1, 2).T
        starts = np.cumsum(lengths) - lengths
        seams = np.flatnonzero(np.diff(sources - starts, prepend=-1))
        if (longest := np.diff(starts[seams], append=lengths.sum()).max(initial=0) / self._rate) < SHORTEST_S:
            raise CbmpError(f"{longest:.2f} s is too short for an example; give {SHORTEST_S} s or more in one piece")
        return Recording(centre(self._samples[: self._held]), self._rate, starts[seams], sources[seams])

    def _hold(self, source: int, piece: Floats) -> None:
        self._samples[self._held : self._held + len(piece)] = piece
        self._pieces.append((source, len(piece)))
        self._held += len(piece)

    def _thin(self, size: int) -> None:
        """Drop every other excerpt of this size."""
        pieces, at = self._pieces, 0
        self._pieces, self._held, self._step = [], 0, 2 * self._step
        for source, length in pieces:
            if source // size % self._step == 0:
                self._hold(source, self._samples[at : at + length])
            at += length
