"""A picture at the fixed scales on which all analysis runs."""

from functools import lru_cache

import cv2

from cbmp.arrays import Array

SHORT_SIDES = (360, 180, 90, 45)


def resized(image: Array, size: tuple[int, ...]) -> Array:
    """Halve while that does not go too far, then interpolate. It is several times faster than INTER_AREA."""
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return image if image.shape[1::-1] == size else cv2.resize(image, size)


class Pyramid:
    """Levels with the short sides in `SHORT_SIDES`, finest first, whatever the size of the picture.

    So a style looks the same at any resolution, and only the drawing costs more at a higher one.
    """

    def __init__(self, y: Array, u: Array, v: Array) -> None:
        height, width = y.shape
        self.extent = width / min(width, height), height / min(width, height)
        """Width and height in short sides."""
        self.luma: list[Array] = []
        self.colour: list[Array] = []
        """Y, U and V interleaved."""
        for side in SHORT_SIDES:
            size = round(self.extent[0] * side), round(self.extent[1] * side)
            y, u, v = (resized(plane, size) for plane in (y, u, v))
            self.luma.append(y)
            self.colour.append(cv2.merge([y, u, v]))


@lru_cache(256)
def level_for(length: float) -> int:
    """The coarsest level whose pixels are no larger than a length given in short sides."""
    return max(0, sum(side * length >= 1 for side in SHORT_SIDES) - 1)
