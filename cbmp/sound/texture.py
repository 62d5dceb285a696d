"""Endless sound from a short example."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.errors import UsageError
from cbmp.sound.example import Example
from cbmp.sound.excerpts import Excerpts
from cbmp.sound.level import Level
from cbmp.sound.literal import Literal
from cbmp.sound.recording import Recording, Span
from cbmp.sound.settings import TextureSettings
from cbmp.sound.weaver import Weaver


class Voice(Protocol):
    """Makes some or all of a texture's channels."""

    @property
    def source(self) -> int: ...

    def take(self, most: int, settings: TextureSettings) -> Floats: ...


class Player:
    """What a texture of a recording and one of a live source have in common."""

    def __init__(self, rate: int, channels: int, settings: TextureSettings | None) -> None:
        self.rate, self.channels = rate, channels
        self.settings = settings or TextureSettings()
        """Any thread may replace these. The next `read` takes them up."""
        self.path: list[tuple[int, float]] = []
        """For each run in the last `read`: the sample at which it began, and its second of the example."""
        self._voices: Sequence[Voice] = ()
        self._level = Level(rate)

    @property
    def position_s(self) -> float:
        """Where in the example the next sample comes from."""
        return self._voices[0].source / self.rate if self._voices else 0

    def read(self, count: int) -> Floats:
        """The next (count, channels) samples. They do not depend on how they are asked for."""
        return self._read(count, 0)

    def _read(self, count: int, trim_db: float) -> Floats:
        settings, voices, self.path = self.settings, self._voices, []
        if not voices:
            return np.zeros((count, self.channels), np.float32)
        samples, width = np.empty((count, self.channels), np.float32), self.channels // len(voices)
        for index, voice in enumerate(voices):
            done, expected = 0, -1
            while done < count:
                part = voice.take(count - done, settings)
                samples[done : done + len(part), index * width : (index + 1) * width] = part
                if not index and len(part):
                    if (source := voice.source - len(part)) != expected:
                        self.path.append((done, source / self.rate))
                    expected = source + len(part)
                done += len(part)
        self._level.apply(samples, settings.gain_db + trim_db)
        return samples


class Texture(Player):
    """Plays runs of an example, and jumps between places where its wavelet bands look alike.

    The example is floats from -1 to 1, of shape (samples, channels) or (samples,). `skip` names spans of seconds that
    are never played. All analysis is done here, so `read` is fit for an audio callback.
    """

    def __init__(
        self,
        example: Array | Recording,
        rate: int,
        settings: TextureSettings | None = None,
        seed: int = 0,
        skip: Sequence[Span] = (),
    ) -> None:
        if not isinstance(example, Recording):
            excerpts = Excerpts(rate, skip)
            excerpts.add(example)
            example = excerpts.finish()
        super().__init__(rate, example.samples.shape[1], settings)
        settings, rng = self.settings, np.random.default_rng(seed)
        if settings.start_s * rate > (end := int(example.source(len(example.samples)))):
            raise UsageError(f"ends at {end / rate:.2f} s, before start_s; set an earlier one")
        parts = map(example.channel, range(self.channels)) if settings.match == "independent" else [example]
        self._voices = [
            Literal(part, settings, own)
            if settings.method == "thesis"
            else Weaver(Example.of(part, settings), settings, own)
            for part, own in zip(parts, rng.spawn(self.channels), strict=False)
        ]
