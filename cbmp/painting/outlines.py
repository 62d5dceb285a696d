"""An octagon around the paint of each brush mark, outside which the rasterizer need not look.

Places along and across a mark run from -1 to 1. The octagon is the same on both sides of the spine.
"""

import numpy as np

from cbmp.arrays import Array, Record
from cbmp.kernels.jit import helper
from cbmp.kernels.lanes import Lanes, smaller

OUTLINE = [(name, np.float32) for name in ("middle", "half_length", "side", "apex", "peak", "slope")]
"""Paint lies within `half_length` of `middle`, and within `side` of the spine. The four corners are cut by lines that
fall by `slope` from a `peak`, which stands at `apex`."""
_SLOPE = 0.7
_FAINT = 2
"""Coverage, out of 127, that is left out."""

f32 = np.float32


def outlines_of(coverage: Array) -> Array:
    """For a stack of marks, (mark, row, column)."""
    count, rows, columns = coverage.shape
    along, across = ((np.arange(side) + 0.5) * 2 / side - 1 for side in (columns, rows))
    # Each texel reaches half its size further, and fixed point may miss by an eighth.
    off_spine = np.broadcast_to(abs(across)[:, None] + 1.25 / rows, coverage.shape)
    sides = off_spine.max(1, where=coverage > _FAINT, initial=0)

    def furthest(weight_along: float, weight_across: float) -> Array:
        reaches = weight_along * along + abs(weight_along) * 1.25 / columns + weight_across * sides
        return reaches.max(1, where=sides > 0, initial=-1)

    tail, head, late, early = furthest(1, 0), furthest(-1, 0), furthest(_SLOPE, 1), furthest(-_SLOPE, 1)
    fields = tail - head, tail + head, 2 * sides.max(1), (late - early) / _SLOPE, late + early
    return np.column_stack([*np.divide(fields, 2), np.full(count, _SLOPE)]).astype(f32).view(OUTLINE)[:, 0]


@helper
def trim(whole: Record, head: float, tail: float, part: Record) -> None:
    """Work out the outline of a mark that leaves out these shares of its brush."""
    shift, scale = head - tail, f32(1) - head - tail
    first = max((whole.middle - whole.half_length - shift) / scale, f32(-1))
    last = min((whole.middle + whole.half_length - shift) / scale, f32(1))
    part.middle, part.half_length, part.side = f32(0.5) * (first + last), f32(0.5) * (last - first), whole.side
    part.apex, part.peak, part.slope = (whole.apex - shift) / scale, whole.peak, whole.slope * scale


@helper
def side_near(outline: Record, along: Lanes, margin: float) -> Lanes:
    """The furthest that paint lies from the spine, within a margin of these places along it."""
    return smaller(outline.peak + outline.slope * margin - abs(along - outline.apex) * outline.slope, outline.side)
