"""Probabilistic two-pass placement of new strokes (thesis 6.3 and 6.4.2), behind those that are there."""

from itertools import pairwise

import numpy as np

from cbmp.arrays import Array, Bytes, Floats, Real, Record
from cbmp.kernels.jit import helper, kernel
from cbmp.painting.brushes import BRUSHES
from cbmp.painting.canvas import Canvas, Coat
from cbmp.painting.coverage import count, count_together, stamp
from cbmp.painting.form import Form, form_of
from cbmp.painting.regions import WANTED
from cbmp.painting.shape import fit
from cbmp.painting.strokes import MOST_UNREST

_SUPPRESSION = 1.5
"""v_s of eq. 6.10: the higher, the closer to an anchor the next may fall."""
_FIRST_HOLE, _LATER_HOLE = 1, 5
"""A_H: a gap is filled if this many of the 3x3 cells around it are bare. Later frames ask for more,
so that strokes which shift a little call for no new ones."""
_ROUNDS = 24
"""In weighted placement the layers take turns, this many times in a pass."""
_BATCH = 1 << 11
_NO_CHANCES = np.ones((0, 0), np.float32)

f32 = np.float32


def place(canvas: Canvas) -> None:
    """Cover the first frame of a shot, and fill the gaps of later ones (eq. 6.22)."""
    coats = [coat for coat in canvas.coats if coat.demand is not None]
    if canvas.style.placement == "layered":
        for coat in coats:
            _cover(canvas, [coat], count(canvas, coat) if coat.counts is None else coat.counts)
    elif coats:
        _cover(canvas, coats, count_together(canvas))


def _cover(canvas: Canvas, coats: list[Coat], counts: Array) -> None:
    if canvas.motion is None:
        _pass(canvas, coats, counts, np.ones(counts.shape, f32), hole=0)
    _pass(canvas, coats, counts, _NO_CHANCES, _LATER_HOLE if canvas.motion else _FIRST_HOLE)


def _pass(canvas: Canvas, coats: list[Coat], counts: Array, chance: Floats, hole: int) -> None:
    """Try an anchor in each gap, in random order. No `hole` means the first pass."""
    found, demands = np.empty(counts.size, np.int64), (coat.demand for coat in coats if coat.demand is not None)
    cells = [canvas.rng.permutation(found[: _gaps(demand, counts, hole, found)]) for demand in demands]
    room = [canvas.style.cover * len(some) for some in cells]
    for start, end in pairwise(_progress(coats)):
        for k, coat in enumerate(coats):
            turn = cells[k][int(start[k] * len(cells[k])) : int(end[k] * len(cells[k]))]
            for at in range(0, len(turn), _BATCH):
                if hole or room[k] > 0:
                    room[k] -= _trials(canvas, coat, turn[at : at + _BATCH], counts, chance, room[k], hole)


def _progress(coats: list[Coat]) -> Array:
    """The share of each layer's cells tried by each round, when cells are drawn by their weights (eq. 6.17)."""
    if len(coats) == 1:
        return np.array([[0], [1]])
    weights = np.array([coat.layer.weight for coat in coats])
    times = [0, *np.geomspace(1e-3 / weights.max(), 1 / weights.min(), _ROUNDS - 1), np.inf]
    return -np.expm1(-np.outer(times, weights))


def _trials(canvas: Canvas, coat: Coat, cells: Array, counts: Array, chance: Floats, room: float, hole: int) -> int:
    rng = canvas.rng
    new, dice = coat.strokes.spare(len(cells)), rng.random((len(cells), 6), f32)
    _anchor(new, cells, dice, counts)
    fit(canvas, coat, new)
    placed, covered = _place(new, cells, dice, counts, chance, room, hole, form_of(canvas, coat))
    new = new[:placed]
    new["brush"] = rng.integers(BRUSHES, size=placed)
    new["colour_noise"] = rng.standard_normal((placed, 3), f32).clip(-2, 2)
    new["presence"] = canvas.motion is None
    coat.strokes.adopt(placed)
    return covered


@kernel
def _gaps(demand: Bytes, counts: Array, hole: int, found: Array) -> int:
    """List the bare cells at which a stroke is wanted (eq. 6.12)."""
    rows, columns = counts.shape
    tall, wide = rows / demand.shape[0], columns / demand.shape[1]
    total = 0
    for i in range(demand.shape[0]):
        for j in range(demand.shape[1]):
            if demand[i, j] >= WANTED:
                for row in range(int(i * tall + 0.5), int((i + 1) * tall + 0.5)):
                    for column in range(int(j * wide + 0.5), int((j + 1) * wide + 0.5)):
                        if _is_gap(counts, row, column, hole):
                            found[total] = row * columns + column
                            total += 1
    return total


@kernel
def _anchor(new: Array, cells: Array, dice: Floats, counts: Array) -> None:
    """A shapeless stroke in each cell."""
    scale = min(counts.shape[0], counts.shape[1])
    for trial in range(len(cells)):
        stroke, (row, column) = new[trial], divmod(cells[trial], counts.shape[1])
        stroke.x, stroke.y = (column + 0.25 + dice[trial, 1] / 2) / scale, (row + 0.25 + dice[trial, 2] / 2) / scale
        stroke.angle_noise, stroke.size_noise = 3.4 * (dice[trial, 3] - 0.5), 3.4 * (dice[trial, 4] - 0.5)
        stroke.dx, stroke.dy = (0.8, 0.6) if dice[trial, 5] < 0.5 else (-0.8, -0.6)
        stroke.bend = stroke.behind = stroke.ahead = stroke.vx = stroke.vy = 0
        stroke.girth, stroke.unrest = 1, MOST_UNREST
        stroke.dying = stroke.coloured = stroke.remembers = False


@kernel
def _place(
    new: Array, cells: Array, dice: Floats, counts: Array, chance: Floats, room: Real, hole: int, form: Form
) -> tuple[int, int]:
    """Move the strokes that are accepted to the front. Gives how many they are, and how many cells they cover."""
    placed = covered = 0
    for trial in range(len(cells)):
        row, column = divmod(cells[trial], counts.shape[1])
        if hole:
            if not _is_gap(counts, row, column, hole):  # eq. 6.14
                continue
        elif covered >= room:
            break
        elif dice[trial, 0] * (1 + counts[row, column]) >= chance[row, column]:  # eq. 6.9 and 6.13
            continue
        stroke = new[placed] = new[trial]
        covered += stamp(stroke, counts, form, 1)[0]
        if not hole:
            _suppress(chance, stroke, form.half_width * stroke.girth)
        placed += 1
    return placed, covered


@helper
def _is_gap(counts: Array, row: int, column: int, hole: int) -> bool:
    if counts[np.uint32(row), np.uint32(column)]:
        return False
    bare = 0
    for i in range(row - 1, row + 2):
        for j in range(column - 1, column + 2):
            bare += counts[min(max(i, 0), counts.shape[0] - 1), min(max(j, 0), counts.shape[1] - 1)] == 0
    return bare >= hole


@helper
def _suppress(chance: Floats, stroke: Record, half_width: Real) -> None:
    """Make another anchor unlikely near this one (eq. 6.10)."""
    rows, columns = chance.shape
    scale = min(rows, columns)
    x, y = stroke.x * scale, stroke.y * scale
    across, along = half_width * scale, (stroke.ahead + stroke.behind) / 2 * scale
    for row in range(max(0, int(y - along)), min(rows, int(y + along) + 1)):
        for column in range(max(0, int(x - along)), min(columns, int(x + along) + 1)):
            right, down = column + 0.5 - x, row + 0.5 - y
            u, v = (right * stroke.dx + down * stroke.dy) / along, (down * stroke.dx - right * stroke.dy) / across
            if u * u + v * v < 3:
                chance[row, column] *= 1 - np.exp(-_SUPPRESSION * (u * u + v * v))
