"""Taking in an example of any length."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.errors import CbmpError, UsageError
from cbmp.sound.recording import MOST_SAMPLES, SHORTEST_S, Recording, Span, centre, cleaned

_LONGEST_S, _EXCERPT_S = 7200, 10


def check_length(seconds: float) -> None:
    if seconds > _LONGEST_S:
        raise CbmpError(f"is longer than the {_LONGEST_S // 3600} hours that an example may last; give a part of it")


class Excerpts:
    """Takes an example block by block. Of one that is too large to hold, it keeps excerpts at even steps."""

    def __init__(self, rate: int, skip: Sequence[Span] = (), room: int = MOST_SAMPLES) -> None:
        if not 4000 <= rate <= 384000:
            raise CbmpError(f"a rate of {rate} Hz is out of range; give 4 to 384 kHz")
        self._rate, self._room = rate, room
        self._skip = [(round(start * rate), round(min(end, _LONGEST_S) * rate)) for start, end in skip]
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
