"""Runs of samples or frames, as rows of a start and an end."""

import numpy as np

from cbmp.arrays import Array


def spans(mask: Array) -> Array:
    """(spans, 2): where each run of true values starts, and where it has ended."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def merged(gaps: Array, apart: int) -> Array:
    """In order, with those that are no further apart than this made one."""
    whole: list[list[int]] = []
    for start, end in sorted(gaps.tolist()):
        if whole and start <= whole[-1][1] + apart:
            whole[-1][1] = max(whole[-1][1], end)
        else:
            whole.append([start, end])
    return np.array(whole, np.int64).reshape(-1, 2)
