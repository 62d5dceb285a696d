"""The classes that take a video's frames, and reading and writing them."""

from dataclasses import replace
from pathlib import Path

import reactivex
from reactivex import operators as ops

import cbmp
import stream
from benchmarks.speed.case import Case, Job, Turn, once
from benchmarks.speed.frames import calling, through
from benchmarks.speed.media import ALL_VIDEOS, FULL_HD, HD, VIDEOS, Sample, ffmpeg
from benchmarks.speed.peers import STYLIZATION


def painting(style: str) -> Job:
    return calling(lambda: cbmp.Painter(style), lambda painter, f: painter.paint(f.picture, f.end_s - f.start_s))


def painting_rgb(sample: Sample, turn: Turn) -> None:
    painter = cbmp.Painter()
    for frame in sample.data:
        rgb = frame.picture.to_rgb()
        with turn.over(len(sample.data), "frame"):
            painter.paint_rgb(rgb, frame.end_s - frame.start_s)


def reading(size: tuple[int, int] | None) -> Job:
    def read(sample: Sample, _: Path) -> None:
        film = stream.source(sample.path, want="picture", framing=stream.Framing(size))
        film.pipe(ops.take_while(lambda item: item.start_s < sample.seconds), ops.count()).run()

    return once(read)


def reading_webcam(sample: Sample, turn: Turn) -> None:
    """Motion JPEG has another matrix and range, and more chroma."""
    as_webcam = "-an", "-c:v", "mjpeg", "-pix_fmt", "yuvj422p", "-q:v", 4, turn.folder / "webcam.mkv"
    count = min(sample.count, 2 if sample.brief else 30)
    ffmpeg("-i", sample.path, "-frames:v", count, *as_webcam)
    reading(None)(replace(sample, path=as_webcam[-1], count=count), turn)


def writing(output) -> Job:
    def job(sample: Sample, turn: Turn) -> None:
        frames = reactivex.from_iterable(sample.data)
        with turn.over(len(sample.data), "frame"):
            stream.run(frames, to=output(turn.folder), encoding=stream.Encoding())

    return job


def nowhere(_: Path):
    class Nowhere(stream.Sink):
        def write(self, item) -> None:
            pass

    return Nowhere()


def round_trip():
    return ops.map(lambda frame: cbmp.Picture.from_rgb(frame.picture.to_rgb()))


OIL = Case("Painter, oil", painting("oil"), ALL_VIDEOS, STYLIZATION)
_MOTION = calling(lambda: cbmp.MotionEstimator(), lambda estimate, f: estimate(f.picture, f.end_s - f.start_s))
_SKIN = calling(lambda: cbmp.SkinDetector(), lambda detect, f: detect(f.picture, f.motion), "motion")
_MEDIAN = calling(lambda: cbmp.TemporalMedian(), lambda steady, f: steady(f.skin, f.motion), "motion skin")
CASES = [
    OIL,
    *(
        Case(f"Painter, {name}", painting(name), [*VIDEOS, *HD], STYLIZATION)
        for name in cbmp.Style.names()
        if name != "oil"
    ),
    replace(OIL, name="Painter, oil with OpenCV's threads", on=HD, peer=OIL, environment={}),
    Case("Painter.paint_rgb", painting_rgb, VIDEOS, STYLIZATION),
    Case("Picture, to RGB and back", through(round_trip), VIDEOS, STYLIZATION),
    Case("MotionEstimator", _MOTION, VIDEOS, STYLIZATION, "Motion"),
    Case("SkinDetector", _SKIN, VIDEOS, STYLIZATION),
    Case("TemporalMedian", _MEDIAN, VIDEOS, STYLIZATION),
    Case("source", reading(None), [*VIDEOS, *FULL_HD], STYLIZATION),
    Case("source, of a webcam's MJPEG", reading_webcam, FULL_HD, STYLIZATION),
    Case("Framing, to 720p", reading((1280, 720)), VIDEOS, STYLIZATION),
    Case("Sink, that does nothing", writing(nowhere), VIDEOS, STYLIZATION, "run Tracks Progress"),
    Case("Encoding, as H.264", writing(lambda folder: folder / "out.mp4"), VIDEOS, STYLIZATION),
]
