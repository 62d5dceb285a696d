"""Ellipses that stretch and turn with the motion under them (thesis 6.2.1)."""

import numpy as np

from cbmp.arrays import Array, Floats, Real
from cbmp.kernels.jit import kernel
from cbmp.kernels.lanes import WIDTH, larger, length, root, smaller, where
from cbmp.kernels.records import batch
from cbmp.kernels.sampling import vector_at
from cbmp.painting.canvas import Canvas, Coat
from cbmp.painting.form import Form, form_of
from cbmp.painting.spine import turned


def stretch(canvas: Canvas, coat: Coat, strokes: Array, ease: float) -> None:
    """The ratio of the axes grows with speed (eq. 6.5) and shrinks near edges (eq. 6.24). The area stays the same."""
    settings = canvas.style.stretch
    velocity = canvas.mean_velocity if settings.measured == "place" else canvas.velocity
    pace, curb = np.float32(1 / settings.speed), np.float32(settings.curb)
    _stretch(strokes, velocity, canvas.edge_distances, form_of(canvas, coat), pace, curb, np.float32(ease))


@kernel
def _stretch(strokes: Array, velocity: Floats, edges: Floats, form: Form, pace: Real, curb: Real, ease: Real) -> None:
    for i in range(0, len(strokes), WIDTH):
        stroke = batch(strokes, i)
        x, y, old_x, old_y = stroke.x, stroke.y, stroke.vx, stroke.vy
        vx, vy = vector_at(velocity, x, y)
        stroke.vx, stroke.vy = vx, vy = old_x + (vx * pace - old_x) * ease, old_y + (vy * pace - old_y) * ease
        free = smaller(vector_at(edges, x, y)[0] / curb, 1)  # with no curb that is infinite or NaN, and gives 1
        ratio = smaller(length(vx, vy), 1) * (form.reach / form.half_width) * free
        longer = root(larger(ratio, 1))
        stroke.ahead = stroke.behind = longer * form.half_width
        stroke.girth = 1 / longer
        dx, dy = turned(vx, vy, stroke.angle_noise * form.angle_noise)
        stroke.dx, stroke.dy = where(ratio > 1, dx, stroke.dx), where(ratio > 1, dy, stroke.dy)
