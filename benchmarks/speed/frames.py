"""Jobs on a video's frames."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import reactivex
from reactivex import operators as ops

import operators
from benchmarks.speed.case import Job, Turn
from benchmarks.speed.media import Sample
from cbmp import Picture
from operators import Frame


def fresh(frames: Iterable[Frame]) -> Iterable[Frame]:
    """A picture keeps its pyramid, which a second turn would get for nothing."""
    return (replace(frame, picture=Picture(*frame.picture.planes)) for frame in frames)


def drain(frames: Iterable[Frame], *steps: Callable) -> None:
    reactivex.from_iterable(frames).pipe(*steps, ops.count()).run()


def through(make: Callable[[], Callable], given: str = "", most: int | None = None) -> Job:
    """Times an operator. Those named in `given` are run first, and not timed."""

    def job(sample: Sample, turn: Turn) -> None:
        frames, operator = fresh(sample.data[:most]), make()
        if given:
            earlier = [getattr(operators, name)() for name in given.split()]
            frames = reactivex.from_iterable(frames).pipe(*earlier, ops.to_list()).run()
        with turn.over(len(sample.data[:most]), "frame"):
            drain(frames, operator)

    return job


def calling(make: Callable[[], object], call: Callable[[object, Frame], object], given: str = "") -> Job:
    """Times an object that is made once, and called for each frame."""

    def operator() -> Callable:
        made = make()
        return ops.do_action(lambda frame: call(made, frame))

    return through(operator, given)
