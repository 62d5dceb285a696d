"""Pitch, which bands an octave wide cannot tell."""

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.sound.channels import folded, sides
from cbmp.sound.envelopes import around, frame_depth
from cbmp.sound.recording import Recording

_HIGHEST_HZ = 5000


def partials(recording: Recording, positions: Array, match: str) -> Floats:
    """A unit row for each position. Two rows lie near if the same frequencies sound at both."""
    roots = np.sqrt(_spectra(recording, positions, match))
    return roots / np.sqrt(np.vecdot(roots, roots)[:, None] + np.float32(1e-12))


def is_tonal(recording: Recording, match: str) -> bool:
    """Whether most of its power lies in peaks that stay where they are."""
    power = np.square(_spectra(recording, np.linspace(0, len(recording.samples), 64).astype(int), match)).mean(0)
    return bool(power[power > 5 * np.median(around(power, 8), -1)].sum() > 0.5 * power.sum())


def _spectra(recording: Recording, positions: Array, match: str) -> Floats:
    """(positions, bins): magnitudes over four frames."""
    samples, size = recording.samples, 4 << frame_depth(recording.rate)
    starts = (positions - size // 2).clip(0, len(samples) - size)
    windows = np.stack([folded(sides(samples[start : start + size], match)) for start in starts])
    spectra = np.fft.rfft(windows * np.hanning(size).astype(np.float32))
    return abs(spectra[:, 2 : _HIGHEST_HZ * size // recording.rate])
