"""Joining two parts of a recording without a click or a dip. All channels move together."""

import numpy as np

from cbmp.arrays import Floats
from cbmp.sound.channels import folded

_COMPARED_S = 0.021
"""With a frame to either side, this fills a short Fourier transform at the usual rates."""


def best_offset(leaving: Floats, around: Floats, rate: int) -> int:
    """Where in the longer `around` the waveform is most like `leaving`. It takes as long at any rate and length."""
    spare, step = max(0, len(leaving) - int(_COMPARED_S * rate)) // 2, max(1, rate // 44100)
    a, b = (folded(part[spare : len(part) - spare : step]).astype(np.float64) for part in (leaving, around))
    size, count = 1 << (len(b) - 1).bit_length(), len(b) - len(a) + 1
    products = np.fft.irfft(np.fft.rfft(b, size) * np.fft.rfft(a, size).conj(), size)[:count]
    sums = np.concatenate([[0], (b * b).cumsum()])
    return step * int((products / np.sqrt(sums[len(a) :] - sums[:count] + 1e-12)).argmax())


def likeness(a: Floats, b: Floats) -> Floats:
    """The correlation of two waveforms, for each channel."""
    return np.vecdot(a.T, b.T) / (np.sqrt(np.vecdot(a.T, a.T) * np.vecdot(b.T, b.T)) + np.float32(1e-20))


def crossfade(leaving: Floats, arriving: Floats) -> Floats:
    """Fade from one to the other at an even power, whether the two are alike or unrelated."""
    along = (np.arange(len(leaving), dtype=np.float32) + 0.5) / len(leaving)
    into = np.sin(along * along * (3 - 2 * along) * (np.pi / 2))  # a corner at either end would be heard as a tick
    out = into[::-1].copy()
    a, b = leaving.T.copy(), arriving.T.copy()
    alike = 2 * np.maximum(likeness(a.T, b.T), -0.5)[:, None]
    a *= out
    a += np.multiply(b, into, b)
    even = np.divide(a, np.sqrt(1 + alike * (out * into)), b)
    return (even if max(even.max(), -even.min()) <= 1 else a / (out + into)).T  # this never passes the louder side
