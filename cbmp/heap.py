"""Memory that one frame frees, kept for the next."""

import numpy as np

_LARGEST_KEPT = 7 << 20
"""Twice this is what a frame needs at 1080p. Each thread may keep that much."""


def keep_freed_memory() -> None:
    """glibc gives freed memory back to the system, and taking it again costs up to a fifth of a frame's time.

    It keeps twice the largest block it has seen freed, so show it one: see M_MMAP_THRESHOLD in mallopt(3).
    """
    np.empty(_LARGEST_KEPT, np.uint8)
