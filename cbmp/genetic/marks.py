"""Spline strokes as the rasterizer's marks: a chain of parabolas that shows one brush."""

from typing import NamedTuple, Self

import numpy as np

from cbmp.arrays import Array, Floats, Real, Record
from cbmp.genetic.strokes import STEPS, on_spline
from cbmp.kernels.jit import helper, kernel
from cbmp.painting.brushes import OWN_BRUSHES
from cbmp.painting.mark import MARK
from cbmp.picture import rgb_to_yuv

_MOST_PIECES = 12
_NO_SPILL = 1e6

f32 = np.float32


class View(NamedTuple):
    """From a genome's steps to a picture's pixels."""

    scale: float
    left: float
    top: float
    size: tuple[int, int]

    @classmethod
    def filling(cls, size: tuple[int, int], shape: tuple[int, int]) -> Self:
        """A painting of this shape is scaled to fill the size, and cropped."""
        zoom = max(size[0] / shape[0], size[1] / shape[1])
        return cls(zoom * max(shape) / STEPS, (size[0] - zoom * shape[0]) / 2, (size[1] - zoom * shape[1]) / 2, size)


def to_marks(strokes: Array, view: View, tolerance_px: float) -> tuple[Array, Array]:
    """Flat, unlit marks that keep within about a tolerance of the splines, and how many each stroke has."""
    pieces = np.empty(len(strokes), np.intp)
    _count(strokes, f32(view.scale / tolerance_px), pieces)
    marks = np.zeros(pieces.sum(), MARK)
    _chain(strokes, pieces, f32(view.scale), f32(view.left), f32(view.top), rgb_to_yuv(view.size[1]), marks)
    return marks, pieces


@helper
def _parabola(stroke: Record, start: Real, end: Real) -> tuple[Real, ...]:
    """Through a part's ends and middle: its apex, direction and bend, and half its chord."""
    (ax, ay), (x, y), (bx, by) = on_spline(stroke, start), on_spline(stroke, (start + end) / 2), on_spline(stroke, end)
    chord = np.sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay))
    if chord < 1:
        return x, y, f32(1), f32(0), f32(0), f32(1)
    dx, dy, half = (bx - ax) / chord, (by - ay) / chord, f32(0.5) * chord
    along, rise = (x - ax) * dx + (y - ay) * dy - half, (y - ay) * dx - (x - ax) * dy
    bend = -rise / max(half * half - along * along, f32(0.5) * half * half)
    sag = -bend * half * half
    return f32(0.5) * (ax + bx) - sag * dy, f32(0.5) * (ay + by) + sag * dx, dx, dy, bend, half


@kernel
def _count(strokes: Array, per_tolerance: Real, pieces: Array) -> None:
    for i in range(len(strokes)):
        stroke = strokes[i]
        x, y, dx, dy, bend, half = _parabola(stroke, 0.0, 1.0)
        miss = f32(0)
        for share in (0.22, 0.78):
            px, py = on_spline(stroke, share)
            miss = max(miss, abs((py - y) * dx - (px - x) * dy - bend * ((px - x) * dx + (py - y) * dy) ** 2))
        # A mark's width is measured square to its chord, so it looks thin where it slopes far from that.
        pieces[i] = min(_MOST_PIECES, 1 + int(max(np.sqrt(miss * per_tolerance), f32(4) * abs(bend) * half)))


@kernel
def _chain(strokes: Array, pieces: Array, scale: Real, left: Real, top: Real, to_yuv: Floats, marks: Array) -> None:
    done = 0
    for i in range(len(strokes)):
        stroke, count = strokes[i], pieces[i]
        half_width, length = f32(0.5) * scale * f32(stroke.width), f32(0)
        backwards = stroke.grain >> 31
        for piece in range(count):
            mark, start, end = marks[done + piece], piece / count, (piece + 1) / count
            x, y, mark.dx, mark.dy, bend, half = _parabola(stroke, abs(backwards - start), abs(backwards - end))
            mark.x, mark.y, mark.bend, mark.half_width = x * scale + left, y * scale + top, bend / scale, half_width
            mark.behind = half * scale + (half_width if piece == 0 else 0)
            mark.ahead = half * scale + (half_width if piece == count - 1 else 0)
            length += mark.behind + mark.ahead
            mark.opacity, mark.spill, mark.brush = 1, _NO_SPILL, stroke.grain % OWN_BRUSHES
            for plane in range(3):
                row, rgb = to_yuv[plane], stroke.colour
                mark.colour[plane] = row[0] * rgb[0] + row[1] * rgb[1] + row[2] * rgb[2] + row[3]
        if count > 1:
            _join(marks[done : done + count], length)
        for piece in range(count * (stroke.grain // OWN_BRUSHES % 2)):
            marks[done + piece].half_width = -half_width
        done += count


@helper
def _join(chain: Array, length: Real) -> None:
    """Give each mark its part of the brush, and overlap them enough to close the wedge at each turn."""
    gone = f32(0)
    for piece in range(len(chain)):
        mark = chain[piece]
        start, gone = gone, gone + mark.behind + mark.ahead
        before = _overlap(chain[piece - 1], mark) if piece else f32(0)
        after = _overlap(mark, chain[piece + 1]) if piece + 1 < len(chain) else f32(0)
        mark.behind, mark.ahead = mark.behind + before, mark.ahead + after
        mark.trim_head, mark.trim_tail = max(0, start - before) / length, max(0, length - gone - after) / length


@helper
def _overlap(one: Record, other: Record) -> Real:
    return f32(0.6) * one.half_width * abs(one.dx * other.dy - one.dy * other.dx) + f32(0.1)
