"""Where to leave the example, and where to land in it."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from cbmp.arrays import Floats
from cbmp.sound.example import BARRED, Example
from cbmp.sound.settings import TextureSettings
from cbmp.sound.wear import Wear

_LONGEST_RUN_S = 5.5
_URGENCY = 4
"""In a hurry, reaching the wanted part counts this much more than a good match."""


class Jump(NamedTuple):
    exit: int
    landing: int
    half_fade: int
    """The crossfade reaches this far to either side of both."""


class Walk:
    """Plans runs through an example. Positions count its samples.

    The thesis draws from the matches within 1 + epsilon of the best (eq. 2.1). The best is always the true
    continuation, at distance zero, so that loops. Here the neighbourhood of the exit is barred, each other match's
    distance is scaled by a random factor up to 1 + epsilon, and parts that are owed a hearing count as nearer.
    """

    def __init__(self, example: Example, rng: np.random.Generator) -> None:
        self.example, self._rng, self._wear = example, rng, Wear(example, rng)
        self.landed = 0
        """Where the present run began."""
        self._rate, self._total = example.recording.rate, example.length
        self._room = example.places[example.lasts] - example.places
        self._most_room = int(self._room.max())

    def follow(self, before: "Walk") -> None:
        """Go on from a walk through an earlier view of the same source."""
        self._wear.follow(before._wear)

    def played(self, end: int) -> None:
        """Note that the present run has ended here."""
        self._wear.played(self.landed, max(end, self.landed))

    def room(self, position: int) -> int:
        """How far a run may go on from here before its crossfade must begin."""
        example = self.example
        return max(0, int(example.places[example.lasts[example.place(position)]]) - example.half_fade - position)

    def start(self, settings: TextureSettings, near: int | None = None) -> int:
        """A position with room for a run. It is `near` itself, if that has room."""
        places, roomy = self.example.places, self._room >= self._shortest(self._run(settings))
        if near is None:
            cost = self._wear.prices(settings, None) + self._rng.random(len(places)) + BARRED * ~roomy
            return int(places[cost.argmin()])
        inside = places[self.example.place(near)] <= near and self.room(near) >= self._shortest(0)
        return near if inside else int(places[roomy][abs(places[roomy] - near).argmin()])

    def plan(self, position: int, settings: TextureSettings, hold: bool, hurry: bool) -> Generator[None, None, Jump]:
        """How the run that will reach `position` ends, at once if in a `hurry`. It pauses three times on the way."""
        example, places, wear = self.example, self.example.places, self._wear
        here, run = example.place(max(position, self.landed)), self._run(settings) / (1 + hold)
        soonest = position + (example.shortest_half_fade if hurry else example.half_fade)
        longest = min(3 * run, 0.45 * self._total, _LONGEST_RUN_S * self._rate * max(1, 2 * (1 - settings.variation)))
        bounds = [soonest] * 2 if hurry else [max(soonest, int(self.landed + 0.3 * run)), int(self.landed + longest)]
        first, last = np.minimum(places.searchsorted(bounds), example.lasts[here] + np.arange(2)).tolist()
        exits = slice(first, max(first + 1, last))
        early = max(0, int(places[first]) - soonest) if hurry else 0  # both ends of the jump move, so it keeps time
        prices = wear.prices(settings, position if hold else None) * (_URGENCY if hurry else 1)
        yield
        paid = np.concatenate([[0], np.cumsum(prices * example.steps)])
        lengths = np.maximum(places[exits] - self.landed, 1) / (run * self._rng.uniform(0.5, 1.5))
        leaving = (paid[exits] - paid[here]) / run + 0.4 * abs(np.log(lengths)) + wear.habit[exits]
        costs = example.costs[exits] + self._landings(paid, run, early, settings.epsilon)
        costs += leaving.astype(np.float32)[:, None]
        self._bar_near(costs, exits, run)
        yield
        if wear.recurrence:
            costs += wear.recurrence.costs(self.landed - wear.clock, places[exits], places, run / 3)
        exit_, place = divmod(int(costs.argmin()), len(places))
        at, to = max(soonest, int(places[first + exit_]) - early), int(places[place]) - early
        yield
        if example.attacks:
            earliest = int(places[example.firsts[place]]) - example.frame + example.slack
            latest = to + int(self._room[place] - self._shortest(0))
            to = min(max(example.attacks.in_time(at, to), earliest), latest)
        return Jump(at, to, min(int(example.half_fades[first + exit_, place]), (soonest if hurry else at) - position))

    def _landings(self, paid: Floats, run: float, early: int, epsilon: float) -> Floats:
        """The cost of landing at each place, which is mostly the mean price of what follows it."""
        example, places = self.example, self.example.places
        ahead = np.minimum(places.searchsorted(places + int(0.6 * run)), example.lasts)
        costs = (paid[ahead] - paid[:-1]) / np.maximum(places[ahead] - places, 1) + self._wear.habit
        costs += math.log1p(epsilon) * self._rng.random(len(places))
        costs[(self._room < self._shortest(run)) | (places - early < places[example.firsts])] += 100 * BARRED
        return costs.astype(np.float32)

    def _bar_near(self, costs: Floats, exits: slice, run: float) -> None:
        """A short jump is heard as a stutter, and one back into the same run as an echo."""
        places, near = self.example.places, int(min(0.6 * run, 0.1 * self._total))
        bounds = places.searchsorted([places[exits] - 2 * near, places[exits] + near]).T.tolist()
        again = int(places.searchsorted(self.landed - near))
        for row, (low, high) in zip(costs, bounds, strict=True):
            row[low:high] += BARRED / 10
        costs[:, again : exits.start] += 1
        for begins, ends in self.example.one_offs:  # one that this run may play is not yet noted as heard
            reached = begins < exits.stop and ends > again
            costs[:, places.searchsorted(places[begins] - reached * int(run)) : ends] += BARRED

    def _run(self, settings: TextureSettings) -> float:
        """The usual length of a run."""
        usual = min(self._total / 7, 1.1 * self._rate + self._total / 100, 2.5 * self._rate)
        return min(usual * 12 ** (0.5 - settings.variation), self._total / 3)

    def _shortest(self, run: float) -> float:
        return min(max(2 * (self.example.half_fade + self.example.frame), 0.3 * run), self._most_room)
