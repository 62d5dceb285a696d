"""Filling the gaps of a recording, each from the sound near it."""

from collections.abc import Iterator, Sequence

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.errors import UsageError
from cbmp.sound.dropouts import Sound, dropouts
from cbmp.sound.patch import BLEND_S, patch_for
from cbmp.sound.recording import Span, cleaned
from cbmp.sound.spans import merged

LONGEST_GAP_S = 300
_SEARCHED_S = (1, 15)


def repair(samples: Array, rate: int, gaps: Sequence[Span] | None = None) -> Floats:
    """A copy with these spans of seconds filled, or else the dropouts that it finds."""
    mended = cleaned(samples)
    found = dropouts(samples.reshape(mended.shape), rate) if gaps is None else located(gaps, rate, len(samples))
    for start, patch in list(patches(mended, rate, found)):
        mended[start : start + len(patch)] = patch
    return mended.reshape(samples.shape)


def located(gaps: Sequence[Span], rate: int, length: int) -> Array:
    """(gaps, 2) in samples, from spans of seconds."""
    for start, end in gaps:
        if not 0 <= start < min(end, length / rate):
            raise UsageError(f"lasts {length / rate:.2f} s, so has no gap from {start:g} to {end:g}; check the times")
    return np.round(np.array(gaps, float).reshape(-1, 2) * rate).clip(0, length).astype(np.int64)


def patches(sound: Sound, rate: int, gaps: Array) -> Iterator[tuple[int, Floats]]:
    """In order, each run of new samples after its position."""
    holes = merged(gaps, 2 * round(BLEND_S * rate))
    for start, end in holes.tolist():
        if end - start > LONGEST_GAP_S * rate:
            raise UsageError(f"has a gap of over {LONGEST_GAP_S} s, which is too long to fill; use cbmp texture")
        reach = int(np.clip(30 * (end - start), _SEARCHED_S[0] * rate, _SEARCHED_S[1] * rate))
        first = max(0, start - reach)
        near = cleaned(sound[first : end + reach])
        valid = np.ones(len(near), bool)
        for low, high in holes[(holes[:, 1] > first) & (holes[:, 0] < end + reach)]:
            valid[max(0, low - first) : max(0, high - first)] = False
        at, patch = patch_for(near, valid, start - first, end - first, rate)
        yield first + at, patch
