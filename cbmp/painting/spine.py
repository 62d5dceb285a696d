"""The geometry of sixteen strokes at once."""

from typing import NamedTuple

from cbmp.kernels.jit import helper
from cbmp.kernels.lanes import Lanes, length


class Spine(NamedTuple):
    """The fields of `STROKE` that give its centre line."""

    x: Lanes
    y: Lanes
    dx: Lanes
    dy: Lanes
    bend: Lanes


@helper
def on_spine(spine: Spine, along: Lanes) -> tuple[Lanes, Lanes]:
    """The place at a distance from the anchor."""
    swerve = spine.bend * along * along
    return spine.x + along * spine.dx - swerve * spine.dy, spine.y + along * spine.dy + swerve * spine.dx


@helper
def turned(dx: Lanes, dy: Lanes, tangent: Lanes) -> tuple[Lanes, Lanes]:
    """The unit vector that is turned from a direction by the angle with this tangent."""
    dx, dy = dx - dy * tangent, dy + dx * tangent
    scale = 1 / length(dx, dy)
    return dx * scale, dy * scale
