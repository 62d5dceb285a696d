"""Turning, bending and shortening strokes to suit the picture under them."""

import numpy as np

from cbmp.arrays import Array, Bytes, Floats, Real
from cbmp.kernels.jit import helper, kernel
from cbmp.kernels.lanes import WIDTH, Lanes, bits, clamp, each, larger, length, smaller, where
from cbmp.kernels.records import batch
from cbmp.kernels.sampling import colour_at, vector_at
from cbmp.painting.canvas import Canvas, Coat
from cbmp.painting.form import Form, form_of
from cbmp.painting.spine import Spine, on_spine, turned
from cbmp.painting.stretch import stretch
from cbmp.painting.strokes import MOST_UNREST

_SETTLE_S = 0.3
_SLACK = 0.25
"""A stroke holds still until an end is this many widths from where it should be. Noise then moves nothing."""
_STEPS = 4

f32 = np.float32


def reshape(canvas: Canvas) -> None:
    """Ease each stroke towards the shape that suits its place."""
    stretching = canvas.style.stretch
    for coat in canvas.coats:
        strokes = coat.strokes.all
        if coat.layer.follows == "motion":
            ease = canvas.ease(stretching.smoothing_s) if stretching.measured == "trajectory" else 1
            stretch(canvas, coat, strokes, ease)
        elif coat.layer.length == 1:  # a dot has no shape to find
            strokes["ahead"] = strokes["behind"] = coat.layer.width / 2
        else:
            _follow(canvas, coat, strokes, canvas.ease(_SETTLE_S), _SLACK * coat.layer.width)


def fit(canvas: Canvas, coat: Coat, strokes: Array) -> None:
    """Give new strokes their shape at once."""
    if coat.layer.follows == "motion":
        stretch(canvas, coat, strokes, 1)
    else:
        _follow(canvas, coat, strokes, 1, 0)


def _follow(canvas: Canvas, coat: Coat, strokes: Array, ease: float, slack: float) -> None:
    if coat.layer.follows == "contours":
        contours = canvas.contours[coat.level]
    else:
        twice = -2 * np.radians(coat.layer.angle_deg)
        contours = np.tile(np.array([np.cos(twice), np.sin(twice)], f32), (2, 2, 1))
    _reshape(strokes, contours, coat.colour, form_of(canvas, coat), f32(ease), f32(slack))


@kernel
def _reshape(strokes: Array, contours: Floats, colour: Bytes, form: Form, settle: Real, slack: Real) -> None:
    for i in range(0, len(strokes), WIDTH):
        stroke = batch(strokes, i)
        unrest = stroke.unrest
        if not bits(unrest > 1):
            continue
        ease, spine = where(unrest > 1, settle, 0), Spine(stroke.x, stroke.y, stroke.dx, stroke.dy, stroke.bend)
        dx, dy = _turn(spine, contours, stroke.angle_noise * form.angle_noise, ease, slack / form.reach)
        spine = Spine(spine.x, spine.y, where(unrest > 1, dx, spine.dx), where(unrest > 1, dy, spine.dy), spine.bend)
        bend = _towards(spine.bend, _bend(spine, contours, form), ease, slack / (form.reach * form.reach))
        spine = Spine(spine.x, spine.y, spine.dx, spine.dy, bend)
        ahead, behind = _reaches(spine, colour, (0.9 + 0.12 * stroke.size_noise) * (form.reach / _STEPS), form)
        stroke.dx, stroke.dy, stroke.bend = spine.dx, spine.dy, bend
        stroke.ahead = _towards(stroke.ahead, ahead, ease, slack)
        stroke.behind = _towards(stroke.behind, behind, ease, slack)
        stroke.unrest = smaller(unrest, MOST_UNREST) * (1 - ease)


@helper
def _towards(value: Lanes, goal: Lanes, ease: Lanes, slack: Real) -> Lanes:
    error = goal - value
    return value + ease * (error - clamp(error, -slack, slack))


@helper
def _relative(spine: Spine, contours: Floats, along: Real) -> tuple[Lanes, Lanes]:
    """The cosine and sine of twice the angle from a stroke to the contour, at a distance straight ahead."""
    a, b = vector_at(contours, spine.x + spine.dx * along, spine.y + spine.dy * along)
    cos, sin, scale = spine.dx * spine.dx - spine.dy * spine.dy, 2 * spine.dx * spine.dy, 1 / (length(a, b) + 1e-12)
    return (a * cos + b * sin) * scale, (b * cos - a * sin) * scale


@helper
def _turn(spine: Spine, contours: Floats, noise: Lanes, ease: Lanes, slack: Real) -> tuple[Lanes, Lanes]:
    cos, sin = _relative(spine, contours, f32(0))
    if slack > 0:  # the pull is greatest at 45 degrees and none at 90, where either way round would be a guess
        return turned(spine.dx, spine.dy, _towards(each(0), 0.5 * sin + noise, ease, slack))
    dx, dy = turned(spine.dx, spine.dy, sin / (cos + 1.0001))  # the tangent of the half angle
    return turned(dx, dy, noise)


@helper
def _bend(spine: Spine, contours: Floats, form: Form) -> Lanes:
    probe = f32(0.7) * form.reach
    return (_relative(spine, contours, probe)[1] - _relative(spine, contours, -probe)[1]) * (form.curve / (8 * probe))


@helper
def _reaches(spine: Spine, colour: Bytes, step: Lanes, form: Form) -> tuple[Lanes, Lanes]:
    """How far the spine goes each way before the colour jumps. It varies smoothly with the picture."""
    own_y, own_u, own_v = colour_at(colour, spine.x, spine.y)
    steps, other_steps, going, other_going = each(0), each(0), each(1), each(1)
    for k in range(2 * _STEPS):  # ahead and behind by turns
        x, y = on_spine(spine, step * ((k // 2 + 1) * (1 - k % 2 * 2)))
        luma, u, v = colour_at(colour, x, y)
        jump = larger(abs(luma - own_y), abs(v - u - (own_v - own_u))) * (1 / form.edge_stop)
        going = clamp(1.5 - jump, 0, going)
        steps, other_steps, going, other_going = other_steps, steps + going, other_going, going
    shortest = min(1.1 * form.half_width, form.reach)
    return larger(steps * step, shortest), larger(other_steps * step, shortest)
