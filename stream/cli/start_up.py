"""Getting a process ready, quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module


@contextmanager
def importing() -> Iterator[None]:
    """Imports make much that lasts and little garbage, and searching it all would take a seventh of their time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def load_painter() -> None:
    """Call it before any other heavy import."""
    with importing():
        import_module("operators.painting.paint")
        import_module("cv2").setNumThreads(1)  # the painter's threads fill the cores, so OpenCV's would only spin
