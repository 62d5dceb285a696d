"""A small face is not rare enough to be salient, but it is the first thing that a viewer looks at."""

import cv2
import numpy as np

from cbmp.arrays import Array, Bytes
from cbmp.picture import Picture
from cbmp.vision.salience.scale import scaled, size_of
from cbmp.vision.skin.detector import SkinDetector


def raised_on_skin(mask: Array | None, rgb: Bytes, share: float) -> Bytes:
    """A mask for `Salience` that also raises skin. Where the given one is black or white, it has the last word."""
    skin = SkinDetector().still(Picture.from_rgb(rgb))
    with_eyes = cv2.GaussianBlur(cv2.dilate(skin, np.ones((5, 5))), (0, 0), 1.5)
    # A large face needs no help, and a wooden table deserves none.
    expanse = np.minimum(2 * cv2.blur(skin, (91, 91)), 1)
    given = np.float32(127.5) if mask is None else scaled(mask, size_of(rgb)).astype(np.float32)
    raised = share * cv2.resize(with_eyes * (1 - expanse), size_of(rgb))
    return cv2.convertScaleAbs(given + raised * np.minimum(given, 255 - given))
