"""On the first run ever, all of the painter is compiled before the show, so that it never stops half way for that."""

import numpy as np
from reactivex import operators as ops

from cbmp import Painter, Style
from cbmp.kernels.cache import Shelf
from operators import Frame
from operators.items import Item, Stream

_FRAMES = 3
_DONE = "done"


def rehearsed(frames: Stream) -> Stream:
    """It waits for the first frame, so a source that is not there is still reported at once."""
    shelf = Shelf(_rehearse)
    due = not shelf.read(_DONE)

    def still_fresh(item: Item) -> bool:
        nonlocal due
        if not due or not isinstance(item, Frame):
            return True
        due = False
        _rehearse()
        shelf.write(_DONE, True)
        item.origin.dropped = 0  # the show has not begun
        return item.origin.played or not item.origin.live

    return frames.pipe(ops.filter(still_fresh)) if due else frames


def _rehearse() -> None:
    scene = np.random.default_rng(0).integers(0, 256, (9, 16, 3), np.uint8).repeat(10, 0).repeat(10, 1)
    for name in Style.names():
        painter = Painter(name)
        for step in range(_FRAMES):
            painter.paint_rgb(np.roll(scene, step, 1))
