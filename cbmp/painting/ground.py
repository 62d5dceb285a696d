"""What lies under the strokes (thesis 6.2), and the tones that guide them."""

import cv2
import numpy as np

from cbmp.arrays import Bytes
from cbmp.kernels.blending import blend
from cbmp.painting.palette import darkest, looked_up, yuv
from cbmp.painting.style import Style
from cbmp.picture import Picture
from cbmp.vision.pyramid import SHORT_SIDES, level_for, resized

_DARKS = 130
"""Grey levels above black."""
_AROUND_EDGES = np.ones((3, 3), np.uint8)


def blurred(picture: Picture, sigma: float) -> Picture:
    """`sigma` is in short sides. A blur that the chroma planes are too coarse to show leaves them alone."""
    if not sigma:
        return picture
    level = level_for(sigma)
    planes = cv2.split(picture.pyramid.colour[level]) if level else [picture.pyramid.luma[0]]
    pixels = 0.8 * sigma * SHORT_SIDES[level]  # shrinking and enlarging do the rest
    window = (2 * round((3 if level else 1.7) * pixels) + 1,) * 2  # the tails are dear at the finest level
    soft = [
        _enlarged(cv2.GaussianBlur(plane, window, pixels), like.shape)
        for plane, like in zip(planes, picture.planes, strict=False)
    ]
    return Picture(*soft, *picture.planes[len(soft) :])


def _enlarged(soft: Bytes, shape: tuple[int, ...]) -> Bytes:
    """Doubling is several times faster than resizing, and the little that it blurs does not show in a soft plane."""
    rows, columns = shape
    doublings = max(rows // len(soft), 1).bit_length() - 1
    sizes = [(-(-columns >> halvings), -(-rows >> halvings)) for halvings in range(doublings, -1, -1)]
    plane = resized(soft, sizes[0])
    if doublings > 1:
        plane = cv2.blur(plane, (2, 2))  # it moves half a pixel down and right, and doubling moves it back
    for size in sizes[1:]:
        plane = cv2.pyrUp(plane, dstsize=size)
    return plane


def underpainting(soft: Picture, style: Style) -> Picture:
    """The blurred picture over the colour of the canvas. Darks are laid more solidly, or each gap would glare."""
    if (share := style.ground.underpainting) == 1:
        return soft
    levels, (y, u, v) = np.arange(256), yuv(style.ground.colour, soft)
    cover = share ** np.clip((levels - darkest(style)) / _DARKS, 0.1, 1)
    chroma = (looked_up(plane, tone + share * (levels - tone)) for plane, tone in ((soft.u, u), (soft.v, v)))
    return Picture(looked_up(soft.y, y + cover * (levels - y)), *chroma)


def guide(soft: Bytes, sharp: Bytes, edges: Bytes) -> Bytes:
    """A Y plane that is sharp around the edges, so that eyes and lips keep their drawing, and soft elsewhere."""
    near = cv2.blur(cv2.dilate(edges, _AROUND_EDGES), (3, 3))
    left, top, columns, rows = cv2.boundingRect(near)
    down, across = np.divide(soft.shape, near.shape)
    box = np.s_[int(top * down) : int((top + rows) * down), int(left * across) : int((left + columns) * across)]
    if soft is sharp or not soft[box].size:
        return soft
    share = _enlarged(near[top : top + rows, left : left + columns], soft[box].shape)
    tones = soft.copy()
    blend(tones, sharp, share, box[1].start, box[0].start)
    return tones
