"""The thesis's algorithm as it is written: match at the coarsest level, copy the finer ones, invert (2.5 and 2.7)."""

from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.errors import CbmpError
from cbmp.sound.channels import sides
from cbmp.sound.envelopes import frame_depth
from cbmp.sound.estimates import beat_window, entropy_depth
from cbmp.sound.recording import Recording
from cbmp.sound.settings import TextureSettings
from cbmp.sound.wavelets import LEAD, Coefficients, WaveletSynthesis, transform

_WINDOWS_S = (0.1, 1.0)
_MOST_ESTIMATED_WINDOW = 201
_COMPARISONS_A_SECOND = 5e7
"""Where a search for every coefficient would take more than this, several are copied after each search."""
_DENSE = 600
"""Fewer coefficients than this lie so far apart that the tolerance is widened to match."""
_BATCH_S = 0.05


def window_distances(coarsest: Array, known: Array, window: int) -> Floats:
    """Eq. 2.3, or 2.2 for real samples: from what is `known` to what comes before each later place in the example.

    Both are (time, channels). The window is centred on the unknown coefficient, so only its first half is valid.
    """
    half = len(known)
    gaussian = np.exp(-0.5 * (np.arange(-half, 0) / (window / 6.4)) ** 2)
    total = np.zeros((coarsest.shape[1], len(coarsest) - half), np.float32)
    for at, weight in enumerate((gaussian / gaussian.sum()).astype(np.float32)):
        total += weight * abs(coarsest.T[:, at : at - half] - known[at][:, None])
    return total.mean(0)


def grow(
    coarsest: Array, seed: range, hop: int, window: int, settings: TextureSettings, rng: np.random.Generator
) -> Iterator[int]:
    """The example's coefficient that is copied to each place after the seed."""
    coarsest = np.asfortranarray(coarsest)
    known = deque(seed, len(seed))
    sparseness = max(1, _DENSE / len(coarsest)) ** 0.5
    equal = settings.tolerance * sparseness * float(abs(coarsest).mean())
    while True:
        distance = window_distances(coarsest, coarsest[list(known)], window)
        candidates = np.flatnonzero(distance <= (1 + settings.epsilon) * max(distance.min(), equal))  # eq. 2.1
        match = len(seed) + int(rng.choice(candidates))
        known.extend(copied := range(match, min(match + hop, len(coarsest))))
        yield from copied


class Literal:
    """At depth 0 the coefficients are the samples themselves."""

    def __init__(self, recording: Recording, settings: TextureSettings, rng: np.random.Generator) -> None:
        samples, rate, depth = recording.samples, recording.rate, settings.depth
        if depth < 0:
            depth = entropy_depth(sides(samples, settings.match), rate, frame_depth(rate) - 3, frame_depth(rate) + 1)
        self._recording, self._depth = recording, depth
        count, each_s = len(samples) >> depth, (1 << depth) / rate
        if count < 3:
            raise CbmpError(f"is too short for a depth of {depth}; set {(len(samples) // 3).bit_length() - 1} or less")
        self._pyramid = transform(samples, depth) if depth else None
        coarsest = sides(self._pyramid.details[-1][LEAD : LEAD + count] if self._pyramid else samples, settings.match)
        bounds = (max(3, min(round(seconds / each_s), count // 2, _MOST_ESTIMATED_WINDOW)) for seconds in _WINDOWS_S)
        window = settings.window or beat_window(abs(coarsest[:, 0]), *bounds)
        if (half := max(1, window // 2)) > count - 2:
            raise CbmpError(f"is too short for a window of {window} at depth {depth}; set {2 * count - 3} or less")

        start = (
            recording.position(round(settings.start_s * rate)) >> depth
            if settings.start_s >= 0
            else int(rng.integers(count))
        )
        seed = range(first := min(start, count - half), first + half)
        hop = 1 + int(half * (coarsest.size + 2000) / each_s / _COMPARISONS_A_SECOND)
        backwards = grow(coarsest[::-1], range(count - seed.stop, count - seed.start), hop, window, settings, rng)
        lead = [count - 1 - at for at in islice(backwards, round(settings.lead_s / each_s))][::-1]
        self._first = (lead or seed)[0]
        self._path = chain(lead, seed, grow(coarsest, seed, hop, window, settings, rng))
        self._pieces = self._invert(max(1, round(_BATCH_S / each_s)))
        self._piece, self._position = samples[:0], self._first << depth

    @property
    def source(self) -> int:
        """The sample of the source that comes next."""
        return int(self._recording.source(self._position))

    def take(self, most: int, settings: TextureSettings) -> Floats:
        """The next samples, up to a jump."""
        if not len(self._piece):
            self._position, self._piece = next(self._pieces)
        part, self._piece = self._piece[:most], self._piece[most:]
        self._position += len(part)
        return part

    def _invert(self, batch: int) -> Iterator[tuple[int, Floats]]:
        """Each run of samples, after its position in the example."""
        samples, size = self._recording.samples, 1 << self._depth
        synthesis = WaveletSynthesis(self._depth, samples.shape[1]) if self._pyramid else None
        made, waiting = samples[:0], np.zeros(0, int)
        before = np.arange(self._first - LEAD, self._first)
        while True:
            path = np.fromiter(self._path, int, batch)
            if synthesis:
                sound, before = synthesis(self._copied(np.concatenate([before, path]) + LEAD)), before[:0]
            else:
                sound = samples[path]
            made, waiting = np.concatenate([made, sound]), np.concatenate([waiting, path])
            if whole := len(made) // size:  # the inverse lags by the reach of its filters
                for run in np.split(waiting[:whole], np.flatnonzero(np.diff(waiting[:whole]) != 1) + 1):
                    yield int(run[0]) * size, made[: len(run) * size]
                    made = made[len(run) * size :]
                waiting = waiting[whole:]

    def _copied(self, path: Array) -> Coefficients:
        """These coarsest coefficients, with all of their descendants."""
        assert self._pyramid
        count, channels = self._pyramid.details[-1].shape
        *details, lowpass = (
            level.reshape(count, -1, channels)[path].reshape(-1, channels)
            for level in (*self._pyramid.details, self._pyramid.lowpass)
        )
        return Coefficients(details, lowpass)
