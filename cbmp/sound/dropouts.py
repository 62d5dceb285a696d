"""Finding where a recording drops out."""

from typing import Protocol

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.sound.spans import merged, spans

_SILENT = 1e-4
"""Three steps of 16-bit sound, which allows for dither."""
_SHORTEST_S, _FEWEST_SAMPLES = 0.001, 24
_LONGEST_S, _STEP_S = 5, 30
_EDGE_S, _BEYOND_S = 0.003, 0.04


class Sound(Protocol):
    """(samples, channels) that may be too many to hold: an array, or a view of a file."""

    def __len__(self) -> int: ...

    def __getitem__(self, span: slice, /) -> Floats: ...


def dropouts(sound: Sound, rate: int) -> Array:
    """(gaps, 2): the samples that are not numbers, and the silences of all channels that cut into a sound.

    A pause is no dropout: sound dies away into it, or rises out of it.
    """
    step, reach = _STEP_S * rate, (_LONGEST_S + 1) * rate
    found = [np.zeros((0, 2), np.int64)]
    for start in range(0, len(sound), step):
        first = max(0, start - reach)
        gaps = first + _within(sound[first : start + step + reach], rate)
        found.append(gaps[(gaps[:, 1] > start) & (gaps[:, 0] < start + step)].clip(start, start + step))
    return merged(np.concatenate(found), 0)


def _within(samples: Floats, rate: int) -> Array:
    peaks = abs(np.ascontiguousarray(samples.T)).max(0)
    broken = ~np.isfinite(peaks)
    peaks[broken] = 0
    silences = spans(peaks <= _SILENT)
    lengths = np.diff(silences)[:, 0]
    for start, end in silences[(lengths >= max(_SHORTEST_S * rate, _FEWEST_SAMPLES)) & (lengths <= _LONGEST_S * rate)]:
        least = max(2 * _SILENT, 10 * float(peaks[start:end].mean()))
        if _is_cut(peaks[:start][::-1], rate, least) and _is_cut(peaks[end:], rate, least):
            broken[start:end] = True
    return spans(broken)


def _is_cut(peaks: Floats, rate: int, least: float) -> bool:
    """Whether a sound, given from a silence outwards, is at full strength right up to it."""
    if len(peaks) < _EDGE_S * rate:
        return False
    edge, beyond = (peaks[: round(seconds * rate)].mean() for seconds in (_EDGE_S, _BEYOND_S))
    return bool(edge > max(least, 0.25 * beyond))
