"""Which way a picture's contours run."""

import cv2
import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.kernels.jit import kernel
from cbmp.kernels.lanes import WIDTH, counting, each, smaller
from cbmp.kernels.records import batch
from cbmp.kernels.sampling import four_pixels
from cbmp.kernels.words import flat_index
from cbmp.vision.pyramid import Pyramid, resized

_BLUR = 1.6
_INHERITED = 0.3
"""The share of the next coarser field in each field. It gives a flat area the sweep of what is near."""
_SWEEP = np.array([0.02, -0.035], np.float32)
"""A faint rising diagonal, for places with no contour in reach."""
_VECTOR = np.dtype([("vector", np.float32, 2)])


def contour_fields(pyramid: Pyramid, finest: int = 0) -> dict[int, Floats]:
    """For each level from `finest` on, the smoothed structure tensor's (Jyy - Jxx, -2 Jxy), at half size.

    That vector's angle is twice the contour's, so opposite directions add up and do not cancel.
    """
    fields: list[Floats] = []
    for colour in reversed(pyramid.colour[finest:]):
        field = np.empty((colour.shape[0] // 2, colour.shape[1] // 2, 2), np.float32)
        _tensor(colour, field.view(_VECTOR)[..., 0])
        if fields:
            coarser = resized(fields[-1], (field.shape[1], field.shape[0]))
            cv2.scaleAdd(coarser, _INHERITED, cv2.GaussianBlur(field, (7, 7), _BLUR), field)
        else:
            field = cv2.GaussianBlur(field, (0, 0), _BLUR) + 0.1 * cv2.GaussianBlur(field, (0, 0), 4 * _BLUR) + _SWEEP
        fields.append(field)
    return dict(enumerate(reversed(fields), finest))


@kernel
def _tensor(colour: Array, field: Array) -> None:
    for i in range(len(field)):
        for j in range(0, field.shape[1], WIDTH):
            columns = smaller(counting() + j, field.shape[1] - 1)
            a = b = each(0)
            for plane in four_pixels(colour, flat_index(each(2 * i), 6 * columns, 3 * colour.shape[1], 0)):
                falling, rising = plane[3] - plane[0], plane[1] - plane[2]
                a, b = a - 4 * falling * rising, b - 2 * (falling * falling - rising * rising)
            batch(field[i], j).vector = a, b
