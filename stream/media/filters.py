"""A chain of FFmpeg's filters."""

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar, cast

import av
import av.filter

from cbmp.threads import THREADS
from stream.media.frames import BT709

F = TypeVar("F", av.VideoFrame, av.AudioFrame)
Step = tuple[str, dict[str, object]]
"""A filter's name and options. Options are passed as values, and never parsed as a graph."""


def recolouring(matrix: int, range_: int) -> Step:
    """To yuv420p with another matrix or range. It takes only even sizes."""
    same_light = dict.fromkeys(["iprimaries", "primaries", "itrc", "trc"], BT709)
    return "colorspace", {"space": matrix, "range": int(range_), "format": "yuv420p", **same_light}


class Filters(Generic[F]):
    """Takes frames of the same format as `like`."""

    def __init__(self, like: F, steps: Sequence[Step]) -> None:
        self._graph = av.filter.Graph()
        self._graph.threads = THREADS if isinstance(like, av.VideoFrame) else 1  # the result is the same
        if isinstance(like, av.VideoFrame):
            first, last = self._graph.add_buffer(like), self._graph.add("buffersink")
        else:
            first, last = self._graph.add_abuffer(like), self._graph.add("abuffersink")
        middle = [self._graph.add(name, None, **{k: str(v) for k, v in options.items()}) for name, options in steps]
        self._graph.link_nodes(first, *middle, last).configure()

    def __call__(self, frame: F | None) -> Iterator[F]:
        """The frames that this one completes. None ends the input."""
        self._graph.push(frame)
        while True:
            try:
                yield cast(F, self._graph.pull())
            except (av.BlockingIOError, av.EOFError):
                return
