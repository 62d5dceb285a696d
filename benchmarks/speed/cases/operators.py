"""The operators for frames. Those for sound are with the other cases of sound."""

import threading
from collections.abc import Iterator

import reactivex
from reactivex import operators as ops

import operators
from benchmarks.speed.case import Case, Job, Turn
from benchmarks.speed.frames import drain, fresh, through
from benchmarks.speed.media import ALL_VIDEOS, HD, VIDEOS, Sample
from benchmarks.speed.peers import SIFT, STYLIZATION
from operators import Frame

_STEPS = ["strokes", "advect", "delete_occluded", "delete_strays", "reshape", "delete_piled_up", "place"]
_STEPS += ["smooth_colour", "render"]


def step(name: str) -> Job:
    """A step needs all the others to keep its strokes alive. So they run too, a frame at a time, outside the watch."""

    def job(sample: Sample, turn: Turn) -> None:
        free, pipe = threading.Semaphore(), [operators.motion(), operators.skin(), operators.median()]
        for other in _STEPS if name == "render" else _STEPS[:-1]:
            operator = getattr(operators, other)()
            pipe += [ops.do_action(turn.start), operator, ops.do_action(turn.stop)] if other == name else [operator]

        def singly() -> Iterator[Frame]:
            for frame in fresh(sample.data):
                free.acquire()
                yield frame

        turn.over(len(sample.data), "frame")
        drain(singly(), *pipe, ops.do_action(lambda _: free.release(), lambda _: free.release(len(sample.data))))

    return job


def masked(sample: Sample, turn: Turn) -> None:
    masks = reactivex.from_iterable(fresh(sample.data)).pipe(ops.subscribe_on(reactivex.scheduler.NewThreadScheduler()))
    through(lambda: operators.mask(masks))(sample, turn)


def idle_canvas():
    return reactivex.compose(operators.strokes(), operators.on_canvas(lambda _: None))


PAINT = Case("paint", through(lambda: operators.paint()), ALL_VIDEOS, STYLIZATION, "Frame Origin")
CASES = [
    PAINT,
    Case("lay_strokes", through(lambda: operators.lay_strokes()), VIDEOS, STYLIZATION),
    Case("motion", through(lambda: operators.motion()), VIDEOS, STYLIZATION),
    Case("skin", through(lambda: operators.skin(), "motion"), VIDEOS, STYLIZATION),
    Case("mask", masked, VIDEOS, STYLIZATION),
    Case("median", through(lambda: operators.median(), "motion skin"), VIDEOS, STYLIZATION),
    *(Case(name, step(name), VIDEOS, STYLIZATION) for name in _STEPS),
    Case("on_canvas, with strokes", through(idle_canvas, "motion skin"), VIDEOS, STYLIZATION, "Canvas"),
    Case("salience", through(lambda: operators.salience(), "motion"), VIDEOS, STYLIZATION),
    Case("faces", through(lambda: operators.faces(), "motion"), VIDEOS, SIFT),
    Case("find_faces", through(lambda: operators.find_faces(), most=4), VIDEOS, SIFT),
    Case("favour_faces", through(lambda: operators.favour_faces(), "motion"), VIDEOS, STYLIZATION),
    Case("paint, favouring faces", through(lambda: operators.paint(skin=operators.favour_faces())), HD, PAINT),
    Case("each_frame", through(lambda: operators.each_frame(lambda _: lambda frame: frame)), VIDEOS, STYLIZATION),
    Case("hand_over", through(lambda: operators.hand_over()), VIDEOS, STYLIZATION),
]
