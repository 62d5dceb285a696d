"""What faces tell the painter, which the thesis leaves as future work (6.10)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from cbmp.arrays import Floats
from cbmp.vision.faces.face import Face

_SHORT_SIDE = 45
_LOWER = 0.08
"""How far the middle of a face lies below that of the head, in axes."""
_ORDINARY = 0.2
"""The salience at which the painter does as it would with no map."""


class Emphasis(NamedTuple):
    """Maps from 0 to 1 over the whole picture."""

    skin: Floats
    """The nose and cheeks, which show this person's colour."""
    salience: Floats
    """From the brows to the chin."""


def emphasis(faces: Sequence[Face], size: tuple[int, int], salience: Floats | None = None) -> Emphasis:
    """What is high in a given map of `salience` stays so."""
    columns, rows = (round(side * _SHORT_SIDE / min(size)) for side in size)
    lowered = (replace(face, centre=face.centre + 1j * _LOWER * face.axis) for face in faces)
    radii = np.min([face.radii(rows, columns) for face in lowered], axis=0)
    rest = np.float32(_ORDINARY) if salience is None else cv2.resize(salience, (columns, rows))
    return Emphasis((radii < 0.4).astype(np.float32), np.clip(4 * (0.75 - radii), rest, 1))
