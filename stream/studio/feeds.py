"""The studio's pictures, each as an endless stream that keeps to the studio's clock."""

import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import reactivex
from reactivex import operators as ops
from reactivex.scheduler import ImmediateScheduler

from cbmp import Picture
from cbmp.arrays import Bytes
from cbmp.genetic.evolution import Evolution
from cbmp.kernels.jit import compiling
from cbmp.threads import THREADS
from cbmp.vision.pyramid import resized
from cbmp.vision.skin.detector import SkinDetector
from operators import Frame
from operators.items import Item, Stream
from operators.produce import produce
from stream.media.names import Name
from stream.running.clock import Clock
from stream.sources.demo import demo_video
from stream.sources.framing import Framing, Size
from stream.sources.photograph import read_picture
from stream.sources.source import source
from stream.studio.views import Seen

_LONGEST_SIDE = 1280
_STILL_FPS = 15
_LATE_S = 0.25


def demo(clock: Clock, watched: Callable[[], object]) -> Stream:
    """Its frames take time to make, so it idles while none would be painted."""

    def idle(_: Item) -> None:
        if compiling() or not watched():
            time.sleep(_LATE_S)

    return _on_time(demo_video().pipe(ops.do_action(idle)), clock)


def named(name: Name, clock: Clock) -> tuple[Stream, Name | None]:
    """A film played round and round, a live source, or a photograph, whose name comes too."""
    frames = source(name, want="picture").pipe(ops.filter(lambda item: isinstance(item, Frame)))
    first, *more = frames.pipe(ops.take(2), ops.to_list()).run()
    assert isinstance(first, Frame)
    if not more:
        return still(name), name
    size = _fitted(first.picture.size)
    film = source(name, want="picture", framing=Framing(None if size == first.picture.size else size))
    return film if first.origin.live else _on_time(film, clock).pipe(ops.repeat()), None


def still(photograph: Name) -> Stream:
    picture = shrunk(read_picture(photograph))
    return _held(reactivex.empty(), Frame(picture, 0, Fraction(1), skin=SkinDetector().still(picture)))


def _fitted(size: Size, side: int = _LONGEST_SIDE) -> Size:
    shrink = min(1, side / max(size))
    return max(2, 2 * round(size[0] * shrink / 2)), max(2, 2 * round(size[1] * shrink / 2))


def shrunk(rgb: Bytes, side: int = _LONGEST_SIDE) -> Picture:
    return Picture.from_rgb(resized(rgb, _fitted((rgb.shape[1], rgb.shape[0]), side)))


def _on_time(stream: Stream, clock: Clock) -> Stream:
    """Starts now, and holds each frame until its time. Its sound gets the clock's times too."""

    def subscribe(_: object) -> Stream:
        start_s = clock.now()

        def wait(item: Item) -> Item:
            nonlocal start_s
            if isinstance(item, Frame):
                early_s = start_s + item.start_s - clock.now()
                if early_s < -_LATE_S:  # go on from here, and do not rush to catch up
                    start_s -= early_s
                time.sleep(max(0, early_s))
            return item.later(start_s)

        return stream.pipe(ops.map(wait))

    return reactivex.defer(subscribe)


def evolving(photograph: Name, on_generation: Callable[[Evolution], None]) -> Stream:
    """The best genetic painting so far, again and again."""
    rgb = read_picture(photograph)
    original = shrunk(rgb)

    def generate(stopped: threading.Event) -> Generator[Item]:
        with ThreadPoolExecutor(max(1, THREADS - 1), "cbmp evolution") as executor:
            evolution = Evolution(rgb, executor=executor)
            while not stopped.is_set():
                on_generation(evolution)
                yield Seen(Picture.from_rgb(evolution.best.draw(original.size)), 0, Fraction(1), original=original)
                if evolution.finished:
                    return
                evolution.step()

    return _held(produce("evolution", generate), Seen(original, 0, Fraction(1), original=original))


def _held(frames: Stream, first: Frame) -> Stream:
    """The latest frame at a steady rate, so that settings and views still act on it."""

    def tick(stopped: threading.Event) -> Generator[None]:
        while not stopped.wait(1 / _STILL_FPS):
            yield

    # reactivex's start_with refers to itself, so it would keep each evolution in memory long after its end.
    begun = reactivex.just(first, ImmediateScheduler()).pipe(ops.merge(frames))
    return produce("still", tick).pipe(ops.with_latest_from(begun), ops.starmap(lambda _, frame: frame))
