"""A sound whose end joins its start."""

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.errors import UsageError
from cbmp.sound import events, rhythm
from cbmp.sound.channels import sides
from cbmp.sound.envelopes import band_powers, contexts, floor_of, frame_depth
from cbmp.sound.joins import best_offset, crossfade, likeness
from cbmp.sound.settings import TextureSettings
from cbmp.sound.texture import Texture

_LENGTHS_S = (1, 900)
_SPARE_S = 16
"""A loop is cut from this much more sound, wherever its two ends match best."""
_EDGE_S = 1.5
_CROSSFADE_S = 0.06
_TONAL = 0.6
"""The likeness of two waveforms above which they must be kept in phase."""


def needed_s(seconds: float) -> float:
    """How much sound `close_loop` takes for a loop of this length."""
    if not _LENGTHS_S[0] <= seconds <= _LENGTHS_S[1]:
        raise UsageError(f"a loop must last from {_LENGTHS_S[0]} to {_LENGTHS_S[1]} seconds, not {seconds:g}")
    return seconds + _SPARE_S


def loop(example: Array, rate: int, seconds: float, settings: TextureSettings | None = None, seed: int = 0) -> Floats:
    """(samples, channels) of texture that can be played round and round. See `close_loop` for its length."""
    count = round(needed_s(seconds) * rate)
    return close_loop(Texture(example, rate, settings, seed).read(count), rate, seconds)


def close_loop(sound: Floats, rate: int, seconds: float) -> Floats:
    """A part whose end runs into its start. It lasts `seconds`, or with a beat the nearest time that keeps the beat."""
    frame, length = 1 << frame_depth(rate), round(seconds * rate)
    start, end, beat = _ends(sound, rate, length)
    slack, half = frame // 8 if beat else frame, round(_CROSSFADE_S * rate / 2)
    opening = sound[start - half : start + half]
    aligned = end - slack + best_offset(sides(opening), sides(sound[end - slack - half : end + slack + half]), rate)
    if beat or likeness(opening, sound[aligned - half : aligned + half]).mean() > _TONAL:
        end = aligned
    looped = sound[start + half : end + half].copy()
    looped[-2 * half :] = crossfade(sound[end - half : end + half], opening)
    if beat or len(looped) == length:
        return looped
    # A tone needs whole cycles. Stretching the loop to its length changes the pitch by 11 ms in that length at most.
    stretched = [np.fft.irfft(np.fft.rfft(channel, norm="forward"), length, norm="forward") for channel in looped.T]
    return np.stack(stretched, 1).clip(-1, 1)


def _ends(sound: Floats, rate: int, length: int) -> tuple[int, int, bool]:
    """Two positions about `length` apart where the sound is alike and nothing is cut, and whether it has a beat."""
    frame = 1 << frame_depth(rate)
    frame_s, spare = frame / rate, (len(sound) - length) // frame * frame
    both = np.concatenate([sound[:spare], sound[length : length + spare]])
    powers, count = band_powers(sides(both), rate), spare // frame
    starts = np.arange(round(_EDGE_S / frame_s), count - round(_EDGE_S / frame_s))
    ends, rises = starts + count, rhythm.onsets(powers)
    period = rhythm.beat(rises[:count], frame_s)
    if period:
        shifts = np.arange(-min(round(period / 2), length // frame // 2), round(period / 2) + 1)
        middle = np.array([count // 2])
        ends += shifts[rhythm.agreement(rises, middle, middle + count + shifts, count // 3).argmax()]
    features = contexts(powers, np.arange(len(powers)), round(0.3 / frame_s), floor_of(powers))
    cutting = events.foreground(powers, frame_s)
    best = (
        np.linalg.norm(features[starts] - features[ends], axis=1) + 0.5 * (cutting[starts] + cutting[ends])
    ).argmin()
    start, end = int(starts[best]) * frame, int(ends[best]) * frame
    if period:
        end = rhythm.Attacks(sides(both), frame).in_time(start, end)
    return start, end - spare + length, bool(period)
