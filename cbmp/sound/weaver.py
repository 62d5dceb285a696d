"""Runs of an example, joined where they look alike."""

import weakref
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cbmp.arrays import Floats
from cbmp.sound.channels import sides
from cbmp.sound.example import Example
from cbmp.sound.joins import best_offset, crossfade
from cbmp.sound.settings import TextureSettings
from cbmp.sound.walk import Walk

_NOTICED = 0.1
"""A change of variation or intensity that is worth ending a run for."""
_STAGES = 8
_CALM_S, _HURRIED_S = 0.09, 0.02
"""The time over which the stages of preparing a join are spread, so that no short read takes long."""


class _Join(NamedTuple):
    walk: Walk
    leaves: int
    arrives: int
    """Where the crossfade begins, in the run that ends and in the next."""
    fade: Floats


class Weaver:
    """Another thread may set `example` to a newer view of a live source. The next join that is prepared leads there."""

    def __init__(
        self, example: Example, settings: TextureSettings, rng: np.random.Generator, live: bool = False
    ) -> None:
        self.example, self._walk, self._rng, self._live = example, Walk(example, rng), rng, live
        recording = example.recording
        seed = recording.position(round(settings.start_s * recording.rate)) if settings.start_s >= 0 else None
        self._walk.landed = self._position = self._walk.start(settings, seed)
        self._fade, self._fade_start = recording.samples[:0], self._position
        """The crossfade into this run. It stands in for the samples from that position."""
        self._next = _Join(self._walk, 0, 0, self._fade)
        """It is ready once no stages are left."""
        self._prepare(settings, hurry=False)

    @property
    def source(self) -> int:
        """The sample of the source that comes next."""
        return int(self._walk.example.recording.source(self._position))

    def take(self, most: int, settings: TextureSettings) -> Floats:
        """The next samples, up to the start of a crossfade."""
        if settings is not self._planned:
            self._notice(settings)
        while self._stages and self._position + most > self._ready_by - (self._stages - 1) * self._stage_length:
            self._stages -= 1
            next(self._preparing, None)
        if not self._stages and self._position == self._next.leaves:
            ended, (self._walk, leaves, self._position, self._fade) = self._walk, self._next
            self._fade_start, half = self._position, len(self._fade) // 2
            self._prepare(settings, hurry=False, after=(ended, leaves + half))
            return self._fade[:0]
        start = self._position
        self._position += most if self._stages else min(most, self._next.leaves - start)
        return self._heard(start, self._position)

    def _heard(self, start: int, end: int) -> Floats:
        """What this run plays between two positions."""
        samples = self._walk.example.recording.samples[start:end]
        faded = self._fade[start - self._fade_start : end - self._fade_start]
        return np.concatenate([faded, samples[len(faded) :]]) if len(faded) else samples

    def _notice(self, settings: TextureSettings) -> None:
        was = self._planned
        leaning = abs(settings.intensity - was.intensity) > _NOTICED
        varying = abs(settings.variation - was.variation) > _NOTICED
        if leaning or varying or settings.freeze != was.freeze:
            if self._stages == _STAGES:
                next(self._preparing)
            self._prepare(settings, hurry=leaning or (varying and settings.variation > was.variation))

    def _prepare(self, settings: TextureSettings, hurry: bool, after: tuple[Walk, int] | None = None) -> None:
        """A calm join waits for the crossfade that is under way, and a hurried one cuts into it."""
        faded = max(self._position, self._fade_start + len(self._fade))
        lead = round((_HURRIED_S if hurry else _CALM_S) * self._walk.example.recording.rate)
        lead = min(lead, self._walk.room(faded) // 2)
        self._planned, self._ready_by = settings, (self._position if hurry else faded) + lead
        self._stages, self._stage_length = _STAGES, lead // _STAGES
        # Held weakly, so that a texture that is let go frees its example at once.
        self._preparing = Weaver._join(weakref.proxy(self), settings, hurry, after)

    def _join(self, settings: TextureSettings, hurry: bool, after: tuple[Walk, int] | None) -> Iterator[None]:
        """It pauses between stages. `after` is the walk, and the exit, of the run that has just ended."""
        walk = self._walk
        if after:
            after[0].played(after[1])
            walk.landed = self._fade_start + len(self._fade) // 2
            if walk is not after[0]:
                walk.follow(after[0])
        yield
        exit_, landing, half = yield from walk.plan(self._ready_by, settings, settings.freeze and not self._live, hurry)
        old, new = walk.example, self.example
        if new is not old:
            yield
            walk = Walk(new, self._rng)
            landing = walk.start(settings, new.recording.position(int(old.recording.source(landing))))
            half = min(half, new.half_fade)
        yield
        leaving, samples = self._heard(exit_ - half, exit_ + half), new.recording.samples
        earliest = landing - new.slack - half
        around = samples[earliest : landing + new.slack + half]
        start = earliest + best_offset(sides(leaving, new.match), sides(around, new.match), new.recording.rate)
        yield
        self._next = _Join(walk, exit_ - half, start, crossfade(leaving, samples[start : start + 2 * half]))
