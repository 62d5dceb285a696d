"""What stands out from an example's background."""

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.sound.envelopes import around, decibels, smoothed
from cbmp.sound.spans import spans

_BACKGROUND_S = 0.8
_STRIKING_DB = 8
_SHORTEST_WITH_ONE_OFFS_S = 6


def foreground(powers: Floats, frame_s: float) -> Floats:
    """For each frame, how far it is inside a word or a call: the decibels that it rises over the quiet nearby."""
    # The lowest bands have too few coefficients in a frame to tell an event from chance.
    levels = decibels(smoothed(powers, 6), 0.02 * powers.mean(0).sum() / powers.shape[1] + 1e-11)
    step = 4
    quiet = around(smoothed(levels, 6)[::step], round(_BACKGROUND_S / frame_s / step)).min(-1)
    over = np.maximum(levels - np.repeat(quiet, step, 0)[: len(levels)] - 3, 0)
    return np.sqrt(np.square(over).mean(1))


def activity(powers: Floats, frame_s: float) -> Floats:
    """For each frame, how busy it is: louder in more bands, for the half second around it."""
    return decibels(smoothed(powers, round(0.5 / frame_s)), 0.1 * powers.mean(0) + 1e-11).mean(1)


def one_offs(powers: Floats, frame_s: float) -> Array:
    """(events, 2): the frames between which some band is far louder than it gets in nearly all other seconds."""
    second = round(1 / frame_s)
    if len(powers) < _SHORTEST_WITH_ONE_OFFS_S * second:
        return np.zeros((0, 2), int)
    levels = decibels(smoothed(powers, 4), 0.01 * powers.mean(0).sum() + 1e-11)
    peaks = np.sort(np.maximum.reduceat(levels, np.arange(0, len(levels), second)), 0)
    striking = (levels > peaks[-max(3, len(peaks) // 12)] + _STRIKING_DB).any(1)
    return spans(around(striking, second // 10).max(-1))
