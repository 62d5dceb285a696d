"""Cross-over and mutation (4.4.2, figure 4-9). Masks are drawn on the grid of cells."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.genetic.growth import Grower
from cbmp.genetic.strokes import in_order
from cbmp.kernels.jit import kernel

_TIE = 0.005
"""Errors that differ by less than this share are as good as each other."""
_DISC_RADIUS = 0.75
"""The mean, in cells."""


class Individual(NamedTuple):
    strokes: Array
    errors: Floats
    """The squared error in each cell."""
    error: float


def breed(mother: Individual, father: Individual, grow: Grower, mutation: float, rng: np.random.Generator) -> Array:
    maternal, mutated = cross_over(mother.errors, father.errors, rng), discs(mother.errors.shape, mutation, rng)
    inherited = _seeded_in(mother.strokes, maternal & ~mutated), _seeded_in(father.strokes, ~maternal & ~mutated)
    return in_order(*inherited, grow(rng, mutated))


def mosaic(population: Sequence[Individual], rng: np.random.Generator) -> Array:
    """A child of them all, which takes each region from the one that errs least there.

    A lucky mutation reaches it at once, where pairs would take many generations to hand that round.
    """
    blur = rng.uniform(1.5, 3)
    fittest = np.argmin([cv2.GaussianBlur(each.errors, (0, 0), blur) for each in population], 0)
    return in_order(*(_seeded_in(each.strokes, fittest == rank) for rank, each in enumerate(population)))


def cross_over(mother: Floats, father: Floats, rng: np.random.Generator) -> Array:
    """Where a child takes after its mother: where she errs less. A chequerboard settles ties."""
    lead = cv2.GaussianBlur(father - mother, (0, 0), 1)
    side = rng.integers(4, 16)
    rows, columns = ((np.arange(count) + rng.integers(2 * side)) // side % 2 == 0 for count in lead.shape)
    return np.where(abs(lead) <= _TIE * mother, rows[:, None] ^ columns, lead > 0)


def discs(shape: tuple[int, ...], share: float, rng: np.random.Generator) -> Array:
    """A few small discs, which cover this share of the grid on average."""
    mask = np.zeros(shape, bool)
    count = rng.poisson(rng.exponential(share) * mask.size / (2 * np.pi * _DISC_RADIUS**2))
    _fill_discs(mask, rng.random((count, 2)) * shape, rng.exponential(_DISC_RADIUS, count))
    return mask


@kernel
def _fill_discs(mask: Array, centres: Array, radii: Array) -> None:
    for disc in range(len(radii)):
        y, x, radius = centres[disc, 0], centres[disc, 1], radii[disc]
        for i in range(max(0, int(y - radius)), min(mask.shape[0], int(y + radius) + 1)):
            for j in range(max(0, int(x - radius)), min(mask.shape[1], int(x + radius) + 1)):
                mask[i, j] |= (i + 0.5 - y) ** 2 + (j + 0.5 - x) ** 2 < radius**2


def _seeded_in(strokes: Array, mask: Array) -> Array:
    return strokes.take(np.flatnonzero(mask.take(strokes["cell"])))
