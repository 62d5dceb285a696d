"""A painting's genome: an array of Catmull-Rom strokes, the most salient first."""

import numpy as np

from cbmp.arrays import Array, Real, Record
from cbmp.kernels.jit import helper

HOPS = 3
"""The most that a stroke grows each way."""
STEPS = 16384
"""Control points and widths are whole numbers, of which this many span the picture's long side."""
STROKE = np.dtype(
    [
        ("points", np.int16, (2 * HOPS + 1, 2)),
        ("salience", np.float32),
        ("width", np.uint16),
        ("cell", np.uint16),
        ("colour", np.uint8, 3),
        ("count", np.uint8),
        ("grain", np.uint32),
    ]
)
"""`count` points are in use, and `cell` is where the seed fell. `grain` is random bits, for the brush and the mixing
of the paint. It is small because whole populations travel to a cluster."""

f32 = np.float32


def in_order(*parts: Array) -> Array:
    """These strokes as one genome."""
    strokes = np.concatenate([part.view(f"V{STROKE.itemsize}") for part in parts]).view(STROKE)  # bytes copy faster
    return strokes.take(np.argsort(-strokes["salience"], kind="stable"))


@helper
def on_spline(stroke: Record, along: Real) -> tuple[Real, Real]:
    """The place a share of the way from the first control point to the last."""
    last = int(stroke.count - 1)
    span = min(int(along * last), last - 1)
    t = f32(along) * f32(last) - f32(span)
    return _coordinate(stroke, span, last, t, 0), _coordinate(stroke, span, last, t, 1)


@helper
def _coordinate(stroke: Record, span: int, last: int, t: Real, axis: int) -> Real:
    start, end = f32(stroke.points[span, axis]), f32(stroke.points[span + 1, axis])
    chord = end - start
    leaving = f32(0.5) * (end - f32(stroke.points[span - 1, axis])) if span else chord
    arriving = f32(0.5) * (f32(stroke.points[span + 2, axis]) - start) if span + 1 < last else chord
    return start + t * (chord + (f32(1) - t) * ((f32(1) - t) * (leaving - chord) - t * (arriving - chord)))
