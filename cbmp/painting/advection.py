"""Moving strokes with the scene, and deleting those that it covers up (thesis 6.4.3)."""

from cbmp.arrays import Array, Bytes, Floats, Real
from cbmp.kernels.jit import kernel
from cbmp.kernels.lanes import WIDTH, bits
from cbmp.kernels.records import batch
from cbmp.kernels.sampling import bilinear, vector_at
from cbmp.painting.canvas import Canvas
from cbmp.painting.regions import KEPT
from cbmp.vision.motion import occlusion


def advect(canvas: Canvas) -> None:
    """Carry each anchor along the forward flow (eq. 6.19). A stroke that leaves the picture dies."""
    if canvas.motion:
        for coat in canvas.coats:
            _advect(coat.strokes.all, canvas.motion.forward, *canvas.picture.pyramid.extent, coat.layer.width / 2)


def delete_occluded(canvas: Canvas) -> None:
    """Strokes die where the forward and backward flows disagree (eq. 6.20 and 6.21)."""
    if motion := canvas.motion:
        for coat in canvas.coats:
            _delete_occluded(coat.strokes.all, motion.forward, motion.backward, float(canvas.style.occlusion))


def delete_strays(canvas: Canvas) -> None:
    """Strokes die where they have crossed into another region, or the detail that called for them has gone."""
    for coat in canvas.coats:
        if coat.demand is not None:
            _delete_strays(coat.strokes.all, coat.demand[..., None])


@kernel
def _delete_strays(strokes: Array, demand: Bytes) -> None:
    for i in range(len(strokes)):
        strokes[i].dying |= bilinear(demand, strokes[i].x, strokes[i].y, 0) < KEPT


@kernel
def _advect(strokes: Array, forward: Floats, width: Real, height: Real, margin: Real) -> None:
    for i in range(0, len(strokes), WIDTH):
        stroke = batch(strokes, i)
        x, y = stroke.x, stroke.y
        dx, dy = vector_at(forward, x, y)
        stroke.x, stroke.y = x, y = x + dx, y + dy
        stroke.unrest += (abs(dx) + abs(dy)) / margin
        inside = (x > -margin) & (x < width + margin) & (y > -margin) & (y < height + margin)
        if bits(~inside):
            stroke.dying = stroke.dying | ~inside


@kernel
def _delete_occluded(strokes: Array, forward: Floats, backward: Floats, threshold: Real) -> None:
    for i in range(0, len(strokes), WIDTH):
        stroke = batch(strokes, i)
        covered = occlusion(forward, backward, stroke.x, stroke.y) > threshold
        if bits(covered):
            stroke.dying = stroke.dying | covered
