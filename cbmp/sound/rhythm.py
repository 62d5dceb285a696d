"""The beat of an example, and which moments stand at the same point of its pattern."""

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.sound.envelopes import decibels, smoothed
from cbmp.sound.estimates import autocorrelation
from cbmp.sound.wavelets import chunks

_PERIODS_S = (0.3, 2.4)
_OPENING_S = 60
_FINE = 16
_TRUSTED = 8
"""The periods over which a tempo is taken to hold."""
_CLEAR = 0.42
"""The least autocorrelation of onsets that is heard as a beat."""


def onsets(powers: Floats) -> Floats:
    """How much the bands rise at each frame, in decibels."""
    levels = decibels(smoothed(powers, 3), 1e-2 * powers.mean(0) + 1e-3 * powers.mean() + 1e-11)
    return np.maximum(np.diff(levels, axis=0, prepend=levels[:1]), 0).mean(1)


def beat(rises: Floats, frame_s: float) -> float | None:
    """The frames after which the onsets best repeat, which is often a bar. None if they do not."""
    opening = rises[: round(_OPENING_S / frame_s)]
    lagged = autocorrelation(smoothed(opening, 5) - smoothed(opening, round(1 / frame_s)))
    least, most = (round(seconds / frame_s) for seconds in _PERIODS_S)
    if len(lagged) <= 2 * least:
        return None
    period = least + int(lagged[:-1][least:most].argmax())
    before, peak, after = lagged[period - 1 : period + 2]
    if peak < max(_CLEAR, 8 / np.sqrt(len(opening))):
        return None
    return period + float(np.clip((after - before) / (2 * max(2 * peak - before - after, 1e-9)), -0.5, 0.5))


def counterparts(rises: Floats, frames: Array, period: float, frame_s: float) -> Array:
    """The frames that stand at the same point of the pattern as these, in the few periods around each."""
    steps = np.round(period * np.arange(-_TRUSTED, _TRUSTED + 1)).astype(int)
    found = []
    for frame in frames:
        near = (frame + steps[:, None] + np.arange(-3, 4)).clip(0, len(rises) - 1)
        best = agreement(rises, frame[None], near.ravel(), _reach(period, frame_s)).reshape(near.shape).argmax(1)
        found.append(near[np.arange(len(near)), best])
    return np.concatenate(found)


def stumbles(rises: Floats, frames: Array, period: float, frame_s: float) -> Floats:
    """For each pair of frames, the cost to the rhythm of a jump from one to the other."""
    agreeing = agreement(rises, frames, frames, _reach(period, frame_s))
    periods = (abs(frames[:, None] - frames) / period).astype(np.float32)
    usual = np.median(np.where(periods > 0.5, agreeing, -1).max(1))
    off_bar = abs(periods - periods.round()) * np.float32(period) > 2.5 + 0.2 * periods
    # A player's tempo wanders, so far apart only the onsets themselves can tell.
    prior = np.where(periods > _TRUSTED + 0.5, 0.2, off_bar).astype(np.float32)
    return 1 - agreeing + 12 * np.maximum(0.6 * usual - agreeing, 0) + 5 * prior


class Attacks:
    """Onsets at a sixteenth of a frame, by which a jump is timed to a millisecond."""

    def __init__(self, samples: Floats, frame: int) -> None:
        self._step = frame // _FINE
        whole = samples[: len(samples) // self._step * self._step]
        steps = (chunk.reshape(-1, self._step, samples.shape[1]) for chunk in chunks(whole))
        edges = (np.diff(part, axis=1).reshape(len(part), -1) for part in steps)
        power = smoothed(np.concatenate([np.vecdot(part, part) for part in edges]), 6)
        level = decibels(power, 0.03 * power.mean() + 1e-11)
        rises = np.maximum(level[6:] - level[:-6], 0) ** 2
        self._rises = np.pad(rises - rises.mean(), (93 * _FINE, 96 * _FINE))

    def in_time(self, exit_: int, landing: int) -> int:
        """The landing, moved by up to three frames so that the second on each side keeps time with the exit's."""
        reach, span = 3 * _FINE, 180 * _FINE
        here, there = exit_ // self._step + reach, landing // self._step
        fits = np.correlate(self._rises[there : there + span + 2 * reach], self._rises[here : here + span])
        return exit_ + (there + int(fits.argmax()) - here) * self._step


def _reach(period: float, frame_s: float) -> int:
    return round(max(period, 1 / frame_s))


def agreement(rises: Floats, frames: Array, others: Array, reach: int) -> Floats:
    """The correlation of the onsets around each frame with those around each of the others.

    What lies past either end does not count, as under the validity mask of eq. 2.2.
    """
    rises = smoothed(rises, 2) - smoothed(rises, reach)
    padded, valid = np.pad(rises, reach), np.pad(np.ones_like(rises), reach)
    here, there = (at[:, None] + np.arange(2 * reach + 1) for at in (frames, others))
    a, b = padded[here], padded[there]
    return a @ b.T / np.sqrt((a**2 @ valid[there].T) * (valid[here] @ (b**2).T) + np.float32(1e-12))
