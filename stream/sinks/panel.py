"""A picture with a title and labelled axes, the lower of which is time."""

import cv2

from cbmp.arrays import Bytes

WIDTH, HEIGHT = 1400, 240
_SIDE, _TITLE, _AXIS = 56, 30, 24
_PAPER, _INK = (18, 18, 22), (225, 225, 225)


def panel(title: str, picture: Bytes, seconds: float, marks: dict[str, float]) -> Bytes:
    """`marks` label heights, from 0 at the foot to 1."""
    framed = cv2.copyMakeBorder(picture, _TITLE, _AXIS, _SIDE, _SIDE // 2, cv2.BORDER_CONSTANT, value=_PAPER)
    labels = [(title, _SIDE, _TITLE - 9)]
    labels += [(text, 4, _TITLE + 4 + round(HEIGHT * (1 - height))) for text, height in marks.items() if height <= 1]
    labels += [
        (f"{tick:g} s", _SIDE - 6 + round(WIDTH * tick / seconds), _TITLE + HEIGHT + 16) for tick in ticks(seconds, 14)
    ]
    for text, x, y in labels:
        cv2.putText(framed, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.45, _INK, 1, cv2.LINE_AA)
    return framed


def ticks(extent: float, most: int) -> list[float]:
    step = min(
        digit * 10.0**power for power in range(-2, 6) for digit in (1, 2, 5) if digit * 10.0**power * most >= extent
    )
    return [round(step * n, 2) for n in range(int(extent / step) + 1)]
