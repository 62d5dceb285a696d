"""An example, analysed: the places where it may be left or entered, and how well each pair would join."""

from typing import Self

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.blas import one_blas_thread
from cbmp.sound import events, rhythm
from cbmp.sound.channels import sides
from cbmp.sound.envelopes import around, band_powers, contexts, distances, floor_of, frame_depth, smoothed
from cbmp.sound.estimates import beat_window, entropy_depth
from cbmp.sound.fades import unfaded
from cbmp.sound.partials import is_tonal, partials
from cbmp.sound.recording import SHORTEST_S, Recording
from cbmp.sound.settings import TextureSettings

BARRED = np.float32(100)
"""The cost of what must not happen if anything else can."""
_CROSSFADE_S, _LONG_CROSSFADE_S = 0.045, 0.2
_WINDOWS_S = (0.4, 0.8)
_MOST_PLACES, _MOST_LIVE_PLACES = 768, 384
_MOST_IN_STEREO = 1 << 24
"""Beyond these samples, about three minutes, one channel is analysed, so that it starts sooner."""
_CUTTING = 0.25
"""The cost, for each decibel of foreground, of a join inside a word or a call."""


def depth_for(samples: Floats, rate: int, settings: TextureSettings) -> int:
    """An estimate is held to coarsest coefficients of about 5 to 25 ms."""
    if settings.depth >= 0:
        return settings.depth
    return entropy_depth(samples, rate, frame_depth(rate) - 1, frame_depth(rate) + 1)


class Example:
    """Costs are about natural logarithms of distance. A "step" is the sound from one place to the next."""

    @one_blas_thread()
    def __init__(
        self, recording: Recording, powers: Floats, depth: int, settings: TextureSettings, live: bool = False
    ) -> None:
        """`powers` are its `BandPowers` to this depth. A `live` one keeps its ends, and is quicker to make."""
        self.recording, self.frame = recording, 1 << frame_depth(recording.rate)
        self.match = settings.match
        self._frame_s = frame_s = self.frame / recording.rate
        stretches = self._stretches(powers, trim=not live)
        kept, longest = slice(stretches.min(), stretches.max()), int(np.diff(stretches).max())
        rises, foreground = rhythm.onsets(powers), events.foreground(powers, frame_s)

        self.beat = rhythm.beat(rises[kept], frame_s)
        """The frames in which its rhythm repeats, if it has one."""
        self.attacks = rhythm.Attacks(sides(recording.samples, self.match), self.frame) if self.beat else None
        self.slack = self.frame // 8 if self.beat else self.frame
        """How far a landing may move so that the waveforms are in phase."""
        steady = not self.beat and np.percentile(rises[kept], 98) < 1.5 and np.percentile(foreground[kept], 90) < 9
        sustained = steady and (len(rises[kept]) < 0.8 * len(rises) or is_tonal(recording, settings.match))
        self.shortest_half_fade, self._longest_half_fade = (
            round(min(seconds, longest * frame_s / 10) * recording.rate / 2)
            for seconds in (_CROSSFADE_S, _LONG_CROSSFADE_S)
        )
        self.half_fade = self._longest_half_fade if sustained else self.shortest_half_fade

        frames = self._choose_places(stretches, rises, foreground, _MOST_LIVE_PLACES if live else _MOST_PLACES)
        self.places = frames * self.frame
        steps = np.diff(self.places, append=self.places[-1]) * (self.lasts > np.arange(len(frames)))
        self.steps, self.length = steps.astype(np.float32), int(steps.sum())

        bounds = (round(seconds / frame_s) for seconds in _WINDOWS_S)
        window = (settings.window << depth) // self.frame if settings.window else beat_window(rises[kept], *bounds)
        features = contexts(powers, frames, min(max(window // 2, 3), len(powers)), floor_of(powers))
        pitches = partials(recording, self.places, settings.match)
        unlike = np.sqrt(distances(features, features) + 12 * distances(pitches, pitches) + 1)
        self.costs = np.log(unlike) + 0.15 * unlike
        """(exits, landings), as is `half_fades`."""
        self.half_fades = np.full(unlike.shape, self.half_fade, np.int32)
        if self.beat:
            self.costs += rhythm.stumbles(rises, frames, self.beat, frame_s)
        else:
            cutting = _CUTTING * np.minimum(foreground[frames], 15)
            self.costs += cutting[:, None] + cutting
            self._lengthen_fades(unlike)

        ranks = events.activity(powers, frame_s)[frames].argsort().argsort()
        self.busy = (ranks / ranks.max()).astype(np.float32)
        """For each place, the share of places that are calmer."""
        found = events.one_offs(powers, frame_s) * self.frame
        self.one_offs = [
            (self.place(start), int(self.places.searchsorted(end))) for start, end in found if not self.beat
        ]
        """The step at which each striking event starts, and that at which it has ended."""

    @classmethod
    def of(cls, recording: Recording, settings: TextureSettings) -> Self:
        compared = sides(recording.samples, settings.match)
        depth = depth_for(compared, recording.rate, settings)
        powers = band_powers(compared, recording.rate, depth, fold=compared.size > _MOST_IN_STEREO)
        return cls(recording, powers, depth, settings)

    def place(self, position: int) -> int:
        """The last place that is not after this position, or the first of a stretch if it lies just before that."""
        place = int(self.places.searchsorted(position + self.frame, "right")) - 1
        return place - 1 if place > self.firsts[place] and self.places[place] > position else max(place, 0)

    def _stretches(self, powers: Floats, trim: bool) -> Array:
        """(stretches, 2): the frames between which it may be played."""
        whole = ((np.array(self.recording.stretches) + np.array([self.frame - 1, 0])) // self.frame).clip(
            0, len(powers)
        )
        trimmed = whole.clip(*unfaded(powers, self._frame_s)) if trim else whole
        return trimmed if np.diff(trimmed).max() * self._frame_s >= 0.75 * SHORTEST_S else whole

    def _choose_places(self, stretches: Array, rises: Floats, foreground: Floats, most: int) -> Array:
        """Their frames: the ends of each stretch, and the best in each of about `most` cells."""
        margin, lengths = self.half_fade // self.frame + 2, np.diff(stretches)[:, 0]
        stretches = stretches[lengths >= min(lengths.max(), 8 * margin)] + [margin, -margin]
        cell = max(1, min(4, lengths.sum() // 60), -(-lengths.sum() // most))
        # A beat is cut just before its onsets, so that places at the same point of it are whole beats apart.
        merit = np.roll(smoothed(rises, 3), -margin) if self.beat else -foreground
        cells = merit[: len(merit) // cell * cell].reshape(-1, cell)
        frames = cell * np.arange(len(cells)) + cells.argmax(1)
        if self.beat:
            crests = frames[merit[frames] >= around(merit, 1)[frames].max(-1)]
            frames = np.union1d(
                crests, rhythm.counterparts(rises, stretches[[0, -1], [0, 1]], self.beat, self._frame_s)
            )
        frames = np.union1d(frames[stretches.ravel().searchsorted(frames) % 2 == 1], stretches)
        self.firsts, self.lasts = frames.searchsorted(stretches[stretches[:, 0].searchsorted(frames, "right") - 1].T)
        """For each place, the first and the last of its stretch."""
        return frames

    def _lengthen_fades(self, unlike: Floats) -> None:
        """A poor match gets a longer crossfade, and costs more where there is no sound for that."""
        places, more = self.places, max(1, self._longest_half_fade - self.half_fade)
        poor = (unlike / min(float(np.percentile(unlike[:: 1 + len(places) // 64], 10)), 4) - 1).clip(0, 1)
        after = (places[self.lasts] - places) // 2 - self.half_fade - self.frame
        room = (np.minimum(places - places[self.firsts], after) / more).clip(0, 1).astype(np.float32)
        given = np.minimum(poor, np.minimum(room[:, None], room))
        self.half_fades += (given * (more - 1)).astype(np.int32)
        self.costs += poor - given
