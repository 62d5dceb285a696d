"""The last seconds of a live source."""

import numpy as np

from cbmp.arrays import Floats
from cbmp.sound.channels import sides
from cbmp.sound.envelopes import BandPowers, frame_depth
from cbmp.sound.example import Example, depth_for
from cbmp.sound.recording import MOST_SAMPLES, Recording, centre
from cbmp.sound.rolling import RollingBuffer
from cbmp.sound.settings import TextureSettings

_FIRST_S, _SHORTEST_STEP_S = 0.8, 0.4
_STEPS = 24
"""A full memory is analysed this many times in its own length, so a long one costs no more than a short one."""
_SILENCE = 1e-5


class Memory:
    """Rolling buffers of samples and of their wavelet bands. It steps by count, however the blocks are cut."""

    def __init__(self, rate: int, channels: int, seconds: float, settings: TextureSettings) -> None:
        self._rate, self._settings, self._frame = rate, settings, 1 << frame_depth(rate)
        self._room = min(round(seconds * rate), MOST_SAMPLES // channels)
        self._samples = RollingBuffer(np.zeros((0, channels), np.float32))
        self._new: list[Floats] = []
        self._heard, self._oldest, self._due = 0, 0, round(_FIRST_S * rate)
        self._seams: list[int] = []
        self._bands: BandPowers | None = None

    def hear(self, samples: Floats, after_gap: bool = False) -> Example | None:
        """A new view of what it holds, whenever these samples complete a step."""
        if after_gap and self._heard:
            self._seams.append(self._heard)
        example = None
        while len(samples):
            self._new.append(part := samples[: self._due - self._heard])
            self._heard, samples = self._heard + len(part), samples[len(part) :]
            if self._heard == self._due:
                example = self._step() or example
        return example

    def _step(self) -> Example | None:
        new, self._new = np.concatenate(self._new), []
        compared = sides(new, self._settings.match)
        if not self._bands:
            self._depth = min(depth_for(compared, self._rate, self._settings), frame_depth(self._rate) + 1)
            self._bands = BandPowers(self._rate, self._depth, compared.shape[1])
            self._powers = RollingBuffer(self._bands(compared))
        else:
            self._powers.push(self._bands(compared))
        # After a silence it starts afresh, or the new sound would have holes for as long as it remembers.
        was_silent = len(self._samples) and all(np.ptp(side) < _SILENCE for side in self._samples.rows[::7].T)
        self._samples.push(new)
        room = round(_FIRST_S * self._rate) if was_silent else self._room
        forgotten = min(max(0, len(self._samples) - room) // self._frame, len(self._powers))
        self._powers.pop(forgotten)
        self._oldest += len(self._samples.pop(forgotten * self._frame))
        self._due += max(round(_SHORTEST_STEP_S * self._rate), len(self._samples) // _STEPS)

        samples = self._samples.rows[: len(self._powers) * self._frame]
        self._seams = [seam for seam in self._seams if seam > self._oldest]
        sources = np.unique([self._oldest, *(seam for seam in self._seams if seam < self._oldest + len(samples))])
        if np.diff(sources, append=self._oldest + len(samples)).max() < _SHORTEST_STEP_S * self._rate:
            return None
        recording = Recording(centre(samples.copy()), self._rate, sources - self._oldest, sources)
        return Example(recording, self._powers.rows, self._depth, self._settings, live=True)
