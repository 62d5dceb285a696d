"""Sound that matches both sides of a gap (the validity mask of eq. 2.2)."""

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.errors import CbmpError
from cbmp.sound.channels import sides
from cbmp.sound.envelopes import band_powers, decibels, floor_of, frame_depth, smoothed
from cbmp.sound.joins import crossfade, likeness
from cbmp.sound.recording import SHORTEST_S, Recording
from cbmp.sound.spans import spans
from cbmp.sound.texture import Texture

BLEND_S = 0.02
"""How far a repair reaches to either side of its gap."""
_SIDES_S = (0.04, 0.5)
"""Each side is compared for as long as the gap lasts, within these bounds."""
_MOST_CHOICE_S = 15
"""A long patch is chosen from no more woven sound than this, beyond its own length."""
_EDGE_BLENDS = 8
"""Waveforms are compared for this many blends to either side."""
_MOST_GAIN = 2
_REPEATED = 0.4
"""The likeness of waveforms above which a patch is the same sound come round again."""


def patch_for(near: Floats, valid: Array, start: int, end: int, rate: int) -> tuple[int, Floats]:
    """A patch for one gap, after its position. It uses `near` up."""
    if not valid.any():
        raise CbmpError("has no sound around a gap to fill it with; give a shorter gap")
    blend, side = round(BLEND_S * rate), int(np.clip(end - start, _SIDES_S[0] * rate, _SIDES_S[1] * rate))
    ceiling = max(1, float(near.max()), -float(near.min()))
    offset = np.array([channel.mean(dtype=np.float64, where=valid) for channel in near.T], np.float32)
    known = np.subtract(near, offset, near)
    known[~valid] = 0
    low, high = max(0, start - side), min(len(near), end + side)
    target, gap = known[low:high], slice(start - low, end - low)
    weights = _falling(np.exp(-2 * np.linspace(0, 1, side + 1) ** 2), gap, len(target)) * valid[low:high]

    source, whole = known, _whole(valid, len(target))
    if whole.sum() < len(target) / 2:  # too little to choose from
        choices = min(len(target), _MOST_CHOICE_S * rate) + 4 * rate
        source, whole = _woven(known, valid, rate, len(target) + choices - 1), np.ones(choices, bool)
    edges = weights * _falling(np.exp(-np.arange(_EDGE_BLENDS * blend) / (2 * blend)), gap, len(target))
    costs = _envelope_distances(source, target, weights, gap, rate, len(whole))
    costs *= np.sqrt(1.001 - _correlations(source, target, edges))
    best = int(np.where(whole, costs, np.inf).argmin())
    patch = _levelled(source[best : best + len(target)], target, weights, gap)

    before, after = slice(max(0, gap.start - blend), gap.start), slice(gap.stop, min(gap.stop + blend, len(patch)))
    if before.start < before.stop:
        patch[before] = crossfade(target[before], patch[before])
    if after.start < after.stop:
        patch[after] = crossfade(patch[after], target[after])
    patch += offset
    return low + before.start, patch.clip(-ceiling, ceiling, patch)[before.start : after.stop]


def _falling(curve: Array, gap: slice, length: int) -> Floats:
    """Weights that follow a curve outwards from each side of the gap, and are 0 elsewhere."""
    weights = np.zeros(length, np.float32)
    for side in weights[: gap.start][::-1], weights[gap.stop :]:
        side[: len(curve)] = curve[: len(side)]
    return weights


def _whole(valid: Array, length: int) -> Array:
    """For each start, whether this many samples from it are all valid."""
    whole = np.zeros(len(valid) - length + 1, bool)
    for start, end in spans(valid):
        whole[start : max(start, end - length + 1)] = True
    return whole


def _woven(known: Floats, valid: Array, rate: int, length: int) -> Floats:
    sources, ends = spans(valid).T
    lengths = ends - sources
    starts = np.cumsum(lengths) - lengths
    if lengths.max() < SHORTEST_S * rate:
        raise CbmpError(f"has under {SHORTEST_S} s of unbroken sound near a gap, too little to fill it from")
    return Texture(Recording(known[valid], rate, starts, sources), rate).read(length + rate)[rate:]


def _envelope_distances(source: Floats, target: Floats, weights: Floats, gap: slice, rate: int, starts: int) -> Array:
    """For each start in the source, the decibels by which its bands differ from the target's valid part.

    In the gap they are held, more loosely, to the mean of the sides, so that no stray event is copied in.
    """
    frame = 1 << frame_depth(rate)
    theirs, ours = (band_powers(sides(np.pad(part, ((0, frame), (0, 0)))), rate) for part in (source, target))
    floor, mask = floor_of(theirs), weights[::frame][: len(ours)]
    ours = ours[: len(mask)]
    cover = smoothed((mask > 0).astype(np.float32), 3)[:, None]
    theirs, ours = decibels(smoothed(theirs, 3), floor), decibels(smoothed(ours, 3) / cover.clip(0.3), floor)
    inside = slice(-(-gap.start // frame), -(-gap.stop // frame))
    ours[inside] = mask @ ours / max(mask.sum(), 1e-9)
    mask = mask.copy()
    mask[inside] = 0.15 * mask.sum() / max(1, len(mask[inside]), int(mask.sum()))
    squares = _sliding(theirs**2, np.broadcast_to(mask[:, None], ours.shape)) - 2 * _sliding(
        theirs, mask[:, None] * ours
    )
    squares = (squares + (mask @ ours**2).sum()) / max(mask.sum() * ours.shape[1], 1e-9)
    return np.interp(np.arange(starts), frame * np.arange(len(squares)), np.sqrt(squares.clip(0) + 1))


def _correlations(source: Floats, target: Floats, weights: Array) -> Array:
    """For each start in the source, how alike the waveforms are under these weights."""
    starts = len(source) - len(target) + 1
    products, energies, power = np.zeros(starts), np.zeros(starts), 0.0
    for low, high in spans(weights > 0):
        theirs, ours, weight = sides(source[low : high + starts - 1]), sides(target[low:high]), weights[low:high, None]
        products += _sliding(theirs, weight * ours)
        energies += _sliding(np.einsum("tc,tc->t", theirs, theirs)[:, None], weight)
        power += np.vdot(weight * ours, ours)
    return (products / (np.sqrt(energies.clip(1e-9 * energies.max()) * power) + 1e-20)).clip(-1, 1)


def _sliding(long: Array, short: Array) -> Array:
    """The sum of their products, for each place of the short one within the long. Short transforms cost less."""
    size = 1 << (min(len(long), 6 * len(short) + 4096) - 1).bit_length()
    step, pattern = size - len(short) + 1, np.fft.rfft(short.T.astype(np.float64), size).conj()
    blocks = (long[at : at + size].T.astype(np.float64) for at in range(0, len(long) - len(short) + 1, step))
    sums = [np.fft.irfft((np.fft.rfft(block, size) * pattern).sum(0), size)[:step] for block in blocks]
    return np.concatenate(sums)[: len(long) - len(short) + 1]


def _levelled(patch: Floats, target: Floats, weights: Floats, gap: slice) -> Floats:
    """The patch, with a gain that glides from one side's level, by that of both, to the other's."""
    gains = []
    for side in (slice(0, gap.start), slice(gap.stop, None)):
        if weights[side].any():
            theirs, ours = ((weights[side] @ np.square(part[side])).sum() + 1e-12 for part in (target, patch))
            gains.append(np.clip(np.sqrt(theirs / ours), 1 / _MOST_GAIN, _MOST_GAIN))
    middle = (gains[0] + gains[-1]) / 2
    heard = np.flatnonzero(weights)
    if likeness(patch[heard] * weights[heard, None], target[heard]).mean() < _REPEATED:  # or its dynamics are right
        wanted = np.sqrt(np.square(target[heard]).mean() / (np.square(patch[gap]).mean() + 1e-20))
        middle = np.clip(wanted, middle / _MOST_GAIN**0.5, middle * _MOST_GAIN**0.5)
    glide, edge = np.full(len(patch), middle, np.float32), (gap.stop - gap.start) // 6
    glide[: gap.start], glide[gap.stop :] = gains[0], gains[-1]
    glide[gap.start : gap.start + edge] = np.linspace(gains[0], middle, edge)
    glide[gap.stop - edge : gap.stop] = np.linspace(middle, gains[-1], edge)
    return patch * glide[:, None]
