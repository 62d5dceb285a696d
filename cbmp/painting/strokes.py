"""Brush strokes as they persist from frame to frame (thesis 6.2)."""

import numpy as np

from cbmp.arrays import Array, Real
from cbmp.kernels.jit import kernel

STROKE = np.dtype(
    [
        ("x", np.float32),  # the anchor; this and all lengths are in short sides
        ("y", np.float32),
        ("dx", np.float32),  # a unit vector from head to tail
        ("dy", np.float32),
        ("bend", np.float32),  # at distance u from the anchor the spine has swerved by bend * u^2
        ("behind", np.float32),
        ("ahead", np.float32),
        ("girth", np.float32),  # its width, as a share of the layer's
        ("presence", np.float32),  # 0 to 1, as it fades in and out
        ("unrest", np.float32),  # grows as it moves or changes colour; from 1 on, its shape is looked at again
        ("colour", np.float32, 3),  # Y, U and V
        ("colour_noise", np.float32, 3),  # this and the next two have a spread of 1, and last for life
        ("angle_noise", np.float32),
        ("size_noise", np.float32),
        ("brush", np.uint16),
        ("dying", np.bool_),
        ("coloured", np.bool_),
        ("remembers", np.bool_),
        ("vx", np.float32),  # its mean velocity, if it follows motion
        ("vy", np.float32),
        ("memory", np.float32, (3, 6)),  # past colours, for a fixed filter
    ],
    align=True,
)
MOST_UNREST = 8


class Strokes:
    """One layer's strokes, the frontmost first, so that new strokes go behind the old."""

    def __init__(self) -> None:
        self._pool = np.zeros(0, STROKE)
        self.all = self._pool

    def __len__(self) -> int:
        return len(self.all)

    def spare(self, count: int) -> Array:
        """Room for this many strokes behind the others. `adopt` makes them part of the layer."""
        if len(self) + count > len(self._pool):
            self._pool = np.zeros(2 * (len(self) + count), STROKE)
            self._pool[: len(self)] = self.all
        return self._pool[len(self) : len(self) + count]

    def adopt(self, count: int) -> None:
        self.all = self._pool[: len(self) + count]

    def fade(self, step_in: float, step_out: float) -> None:
        """Bring the living further in and the dying further out, and forget those that are gone."""
        self.all = self._pool[: _fade(self.all, step_in, step_out)]


@kernel
def _fade(strokes: Array, step_in: Real, step_out: Real) -> int:
    kept = 0
    for i in range(len(strokes)):
        stroke = strokes[i]
        stroke.presence = stroke.presence - step_out if stroke.dying else min(stroke.presence + step_in, 1.0)
        if stroke.presence > 0 or not stroke.dying:
            if kept < i:
                strokes[kept] = stroke
            kept += 1
    return kept
