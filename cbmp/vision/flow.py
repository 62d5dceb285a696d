"""Optical flow: OpenCV's inverse search at a coarse scale, and a vectorized one that refines it.

At the fine scale, OpenCV's would cost as much as all the rest of the painter's analysis.
"""

import cv2
import numpy as np

from cbmp.arrays import Bytes, Floats, Real
from cbmp.kernels.jit import helper, kernel
from cbmp.kernels.lanes import WIDTH, each, load, store, total
from cbmp.kernels.sampling import clip

_STRIDE = 6
"""Pixels from one patch to the next. A patch is `WIDTH` pixels square, and every other row of it is read."""
_PIXELS = np.float32(WIDTH * WIDTH // 2)
_MARGIN = 8
_STIFFNESS = np.float32(60)
"""The squared gradient in a patch at which its own evidence counts as much as its neighbours' flow."""
_SWEEPS = 6

f32 = np.float32


class CoarseFlow:
    """Where each pixel of one picture went in another, in pixels."""

    def __init__(self) -> None:
        self._search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._search.setFinestScale(1)

    def __call__(self, start: Bytes, end: Bytes) -> Floats:
        return self._search.calc(np.ascontiguousarray(start), np.ascontiguousarray(end), None)  # type: ignore[call-overload]


def searchable(image: Bytes) -> Floats:
    """A picture as `refined` takes it."""
    return cv2.copyMakeBorder(image, _MARGIN, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_REPLICATE).astype(f32)


def refined(start: Floats, end: Floats, guess: Floats) -> Floats:
    """A better flow than the guess, which may be of any size. Both are in pixels of these pictures."""
    flow = cv2.resize(guess, [(side - 2 * _MARGIN) // _STRIDE for side in start.shape[::-1]])
    evidence = np.empty((*flow.shape[:2], 5), f32)
    _search(start, end, flow, evidence, np.empty((WIDTH, WIDTH), f32))
    _relax(flow, evidence)
    return flow


@kernel
def _search(start: Floats, end: Floats, flow: Floats, evidence: Floats, slopes: Floats) -> None:
    """Each patch takes the best of its own and its neighbours' flows, and then a Gauss-Newton step."""
    rows, columns, _ = flow.shape
    tall, wide = (start.shape[0] - 2 * _MARGIN) / rows, (start.shape[1] - 2 * _MARGIN) / columns
    for i in range(rows):
        for j in range(columns):
            top, left = int((i + 0.5) * tall) + _MARGIN - WIDTH // 2, int((j + 0.5) * wide) + _MARGIN - WIDTH // 2
            u, v = flow[i, j, 0], flow[i, j, 1]
            top, left = _within(top, v, start.shape[0]), _within(left, u, start.shape[1])
            xx, xy, yy = _gradients(start, top, left, slopes)
            error, along_x, along_y = _compare(start, end, slopes, top, left, u, v)
            for row, column in (
                (max(i - 1, 0), j),
                (i, max(j - 1, 0)),
                (min(i + 2, rows - 1), min(j + 2, columns - 1)),
            ):
                other_u, other_v = flow[row, column, 0], flow[row, column, 1]
                if abs(other_u - u) + abs(other_v - v) > 0.3:
                    other = _compare(start, end, slopes, top, left, other_u, other_v)
                    if other[0] < error:
                        u, v, (error, along_x, along_y) = other_u, other_v, other
            step_u, step_v = _solve(xx + _STIFFNESS, xy, yy + _STIFFNESS, along_x, along_y)
            other = _compare(start, end, slopes, top, left, u - step_u, v - step_v)
            if other[0] < error:
                u, v, (error, along_x, along_y) = u - step_u, v - step_v, other
            flow[i, j, 0], flow[i, j, 1] = u, v
            trust, out = f32(1) / (f32(1) + error / _PIXELS * f32(0.25)), evidence[i, j]
            out[0], out[1], out[2] = trust * xx, trust * xy, trust * yy
            out[3], out[4] = trust * (xx * u + xy * v - along_x), trust * (xy * u + yy * v - along_y)


@kernel
def _relax(flow: Floats, evidence: Floats) -> None:
    """Where a patch is blank, or shows only a straight edge, its neighbours say how it moved."""
    rows, columns, _ = flow.shape
    pull = f32(0.25) * _STIFFNESS
    for sweep in range(2 * _SWEEPS):
        for i in range(rows):
            up, down = max(i - 1, 0), min(i + 1, rows - 1)
            for j in range((i + sweep) % 2, columns, 2):
                left, right, own = max(j - 1, 0), min(j + 1, columns - 1), evidence[i, j]
                u = own[3] + pull * (flow[up, j, 0] + flow[down, j, 0] + flow[i, left, 0] + flow[i, right, 0])
                v = own[4] + pull * (flow[up, j, 1] + flow[down, j, 1] + flow[i, left, 1] + flow[i, right, 1])
                flow[i, j, 0], flow[i, j, 1] = _solve(own[0] + _STIFFNESS, own[1], own[2] + _STIFFNESS, u, v)


@helper
def _within(corner: int, shift: Real, side: int) -> int:
    """Move a patch inwards until both pictures show all of it."""
    last = side - _MARGIN - WIDTH
    return min(max(min(max(corner, _MARGIN - int(shift)), last - int(shift)), _MARGIN), last)


@helper
def _solve(xx: Real, xy: Real, yy: Real, x: Real, y: Real) -> tuple[Real, Real]:
    scale = f32(1) / (xx * yy - xy * xy)
    return (yy * x - xy * y) * scale, (xx * y - xy * x) * scale


@helper
def _gradients(image: Floats, top: int, left: int, slopes: Floats) -> tuple[Real, Real, Real]:
    """Keep a patch's gradients, less their means. Gives the sums of their products."""
    stride = image.shape[1]
    x = y = xx = xy = yy = each(0)
    for row in range(0, WIDTH, 2):
        at = (top + row) * stride + left
        dx, dy = load(image, at + 1) - load(image, at - 1), load(image, at + stride) - load(image, at - stride)
        store(slopes, row * WIDTH, dx)
        store(slopes, (row + 1) * WIDTH, dy)
        x, y = x + dx, y + dy
    mean_x, mean_y = total(x) / _PIXELS, total(y) / _PIXELS
    for row in range(0, WIDTH, 2):
        dx, dy = (load(slopes, row * WIDTH) - mean_x) * 0.5, (load(slopes, (row + 1) * WIDTH) - mean_y) * 0.5
        store(slopes, row * WIDTH, dx)
        store(slopes, (row + 1) * WIDTH, dy)
        xx, xy, yy = xx + dx * dx, xy + dx * dy, yy + dy * dy
    return total(xx), total(xy), total(yy)


@helper
def _compare(
    start: Floats, end: Floats, slopes: Floats, top: int, left: int, u: Real, v: Real
) -> tuple[Real, Real, Real]:
    """The squared difference of a patch from where it went, but for a change of light, and its slope in u and v."""
    rows, stride = start.shape
    x, y = clip(f32(left) + u, f32(0), f32(stride - WIDTH - 2)), clip(f32(top) + v, f32(0), f32(rows - WIDTH - 2))
    right, low = x - np.floor(x), y - np.floor(y)
    plain = squared = along_x = along_y = each(0)
    for row in range(0, WIDTH, 2):
        at, to = (top + row) * stride + left, (int(y) + row) * stride + int(x)
        upper = load(end, to) * (f32(1) - right) + load(end, to + 1) * right
        lower = load(end, to + stride) * (f32(1) - right) + load(end, to + stride + 1) * right
        miss = upper + (lower - upper) * low - load(start, at)
        plain, squared = plain + miss, squared + miss * miss
        along_x, along_y = along_x + miss * load(slopes, row * WIDTH), along_y + miss * load(slopes, (row + 1) * WIDTH)
    light = total(plain) / _PIXELS
    return max(total(squared) - light * light * _PIXELS, f32(0)), total(along_x), total(along_y)
