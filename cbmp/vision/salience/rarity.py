"""How unlike the rest of its picture each pixel's neighbourhood is (4.3.1)."""

import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.vision.salience.rings import WEIGHTS, Neighbourhoods

_COMPONENTS = 16
"""The rest of the eigenmodel is mostly noise, which whitening would make as loud as the picture."""
_SAMPLES = 6000
_NOISE = 400.0
"""Variance added to each component, so that nothing is rare for a difference that cannot be seen."""
_COMPACT = np.linalg.qr(WEIGHTS, "r")
"""Rings have more samples than their window has pixels. This gives fewer numbers, which lie as far apart."""


class Eigenmodel:
    def __init__(self, windows: Neighbourhoods) -> None:
        count = windows.shape[0] * windows.shape[1]
        chosen = np.sort(np.random.default_rng(0).choice(count, min(2 + count // 10, _SAMPLES), replace=False))
        signals = (_COMPACT @ windows[np.unravel_index(chosen, windows.shape)]).reshape(-1, len(chosen))
        mean = signals.mean(1, keepdims=True)
        signals -= mean
        variances, axes = np.linalg.eigh(signals @ signals.T / len(chosen))
        whiten = (axes[:, -_COMPONENTS:] / np.sqrt(variances[-_COMPONENTS:] + _NOISE)).T
        self._centre = whiten @ mean
        self._whiten = (whiten.reshape(_COMPONENTS, 3, -1) @ _COMPACT).reshape(_COMPONENTS, -1)

    def distance(self, windows: Floats) -> Floats:
        """Mahalanobis's, for the rings of each pixel (eq. 4.2)."""
        white = self._whiten @ windows.reshape(-1, windows.shape[-1]) - self._centre
        return np.sqrt(np.einsum("kn,kn->n", white, white))


def rarity(distances: Array) -> Floats:
    """The share of all distance that lies in pixels no rarer than this one (eq. 4.3 and 4.4)."""
    bins = (distances * (4095 / max(distances.max(), 1e-6))).astype(np.intp)
    shares = np.cumsum(np.bincount(bins.ravel(), distances.ravel()))
    return (shares / max(shares[-1], 1e-6)).astype(np.float32)[bins]
