"""Which parts of a picture are its subject. Rings three pixels wide cannot tell a dog's eye from a pebble."""

import cv2
import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.vision.salience.rarity import Eigenmodel, rarity
from cbmp.vision.salience.rings import Neighbourhoods
from cbmp.vision.salience.scale import at_area, scaled, size_of

_AREA = 40_000
_SAME_COLOUR = 8.0
"""In CIELAB."""


def context(rgb: Array) -> Floats:
    """0 to 1, at a small size: high where things are rare at a coarse scale, uncrowded, and part of the figure."""
    small = at_area(rgb, min(_AREA, rgb.size / 9))
    windows = Neighbourhoods(small)
    model = Eigenmodel(windows)
    rare = rarity(np.concatenate([model.distance(windows[band]) for band in windows.bands()]).reshape(windows.shape))
    crowd = cv2.GaussianBlur(rare, (0, 0), rare.size**0.5 / 20)
    figure = scaled(_figure(at_area(small, small.size / 40)), size_of(small))
    weight = cv2.GaussianBlur(np.sqrt(rare), (0, 0), 1) / (0.5 + crowd) * figure**1.5 * (0.45 + _centrality(small))
    return np.minimum(weight / (np.quantile(weight, 0.97) + 1e-6), 1, dtype=np.float32)


def _centrality(image: Array) -> Floats:
    y, x = (np.linspace(-1, 1, side, dtype=np.float32) for side in image.shape[:2])
    return np.exp(-2 * (x**2 + y[:, None] ** 2))


def _figure(rgb: Array) -> Floats:
    """The chance that a colour comes from the middle of the picture, and not from its border."""
    colours = cv2.cvtColor(rgb * np.float32(1 / 255), cv2.COLOR_RGB2Lab).reshape(-1, 3) / _SAME_COLOUR
    middle = _centrality(rgb).ravel()[::7]
    border = np.exp(-12 * middle)
    others = colours[::7]
    squares = np.square(colours).sum(1)[:, None] + np.square(others).sum(1) - 2 * colours @ others.T
    alike = 1 / np.square(1 + squares)
    inner, outer = alike @ middle / middle.sum(), alike @ border / border.sum()
    return cv2.GaussianBlur((inner / (inner + outer)).reshape(rgb.shape[:2]), (0, 0), 1)
