"""Relaxation by a genetic algorithm (4.4.2, figure 4-11)."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.genetic.breeding import Individual, breed, mosaic
from cbmp.genetic.fitness import Judge
from cbmp.genetic.growth import Grower
from cbmp.genetic.painting import Painting
from cbmp.genetic.people import raised_on_skin
from cbmp.genetic.settings import GeneticSettings
from cbmp.genetic.subject import FINER, Subject, prepared
from cbmp.threads import together
from cbmp.vision.salience.classifier import SalienceModel
from cbmp.vision.salience.measure import Salience
from cbmp.vision.salience.scale import at_area, checked_rgb, size_of

Farm = Callable[[Judge, Sequence[Array]], Iterable[Floats]]
"""As `map`, on other machines. It is always given the same judge."""

_ELITE = _CULLED = 0.1
_MOSAICS = 0.06
"""Shares of the population."""
_WINDOW = 10
_GROUND_AREA = 12_000


class Generation(NamedTuple):
    """Mean squared errors. Fitness is 1 less the error."""

    best_error: float
    mean_error: float


class Evolution:
    """Paintings of one RGB photograph. Each `step` is a generation.

    One thread steps, and any may read `best` and `history`. A seed gives the same paintings whatever the executor
    or the farm. `mask` raises or damps salience, as in `Salience`.
    """

    def __init__(
        self,
        rgb: Array,
        settings: GeneticSettings | None = None,
        seed: int = 0,
        *,
        mask: Array | None = None,
        model: SalienceModel | None = None,
        executor: Executor | None = None,
        farm: Farm | None = None,
    ) -> None:
        self.settings = settings = settings or GeneticSettings()
        self._seed, self._executor, self._farm = seed, executor, farm
        size, rgb = size_of(checked_rgb(rgb)), prepared(rgb)
        measure = Salience(model, executor, area=round(rgb.size / 3 / FINER**2))
        self.salience = measure(rgb, raised_on_skin(mask, rgb, settings.skin) if settings.skin else mask)
        subject = Subject(rgb, self.salience, settings, np.random.default_rng(seed))
        ground = cv2.GaussianBlur(at_area(rgb, _GROUND_AREA), (0, 0), 1)
        self._grow = Grower(subject, settings, measure.model.angle_noise_deg)
        self._first_coat = Painting(self._grow.first_coat(np.random.default_rng(seed)), ground, size, settings)
        self.judge = Judge(self.salience.salience, rgb, self._first_coat, settings.likeness)
        self.population: list[Individual] = []
        """The fittest first."""
        self.history: list[Generation] = []
        self.best = self._first_coat.under(self._child(0))
        """The fittest so far. Before the first step it is the loose painting of one pass."""

    def step(self) -> Generation:
        count = self.settings.population
        elite = self.population[: max(1, round(_ELITE * count))]
        places = range(len(elite), count)
        if self._farm:
            children = together(self._executor, *[partial(self._child, place) for place in places])
            born = list(map(_individual, children, self._farm(self.judge, children)))
        else:
            born = together(self._executor, *[partial(self._judged_child, place) for place in places])
        self.population = sorted(elite + born, key=lambda individual: individual.error)
        self.best = self._first_coat.under(self.population[0].strokes)
        errors = [individual.error for individual in self.population]
        self.history.append(Generation(errors[0], float(np.mean(errors))))
        return self.history[-1]

    @property
    def finished(self) -> bool:
        """Whether the generations are used up, or the best and the mean have both stopped gaining."""
        if len(self.history) >= self.settings.generations:
            return True
        if len(self.history) <= _WINDOW:
            return False
        then, now = self.history[-1 - _WINDOW], self.history[-1]
        return all(abs(old - new) <= self.settings.least_gain * old for old, new in zip(then, now, strict=True))

    def _child(self, place: int) -> Array:
        rng = np.random.default_rng([self._seed, 1 + len(self.history), place])
        if not self.population:
            return self._grow(rng)
        if place >= len(self.population) - max(1, round(_MOSAICS * len(self.population))):
            return mosaic(self.population, rng)
        # Errors differ by little, so the bias goes by rank.
        odds = np.arange(len(self.population) - round(_CULLED * len(self.population)), 0, -1)
        mother, father = rng.choice(len(odds), 2, replace=False, p=odds / odds.sum())
        return breed(self.population[mother], self.population[father], self._grow, self.settings.mutation, rng)

    def _judged_child(self, place: int) -> Individual:
        strokes = self._child(place)
        return _individual(strokes, self.judge(strokes))


def _individual(strokes: Array, errors: Floats) -> Individual:
    return Individual(strokes, errors, float(errors.mean(dtype=np.float64)))
