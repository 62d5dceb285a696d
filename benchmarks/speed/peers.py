"""What the cases are measured against."""

import sys

from benchmarks.speed.case import Case, Turn
from benchmarks.speed.media import Sample, ffmpeg
from benchmarks.speed.programs import time_program

_LOOP_MINUTES = 5


def _rgb(sample: Sample):
    return sample.data if sample.kind == "image" else sample.data[len(sample.data) // 2].picture.to_rgb()


def _stylization(sample: Sample, turn: Turn) -> None:
    import cv2

    cv2.setNumThreads(1)
    rgb = _rgb(sample)
    with turn:
        cv2.stylization(rgb)


def _sift(sample: Sample, turn: Turn) -> None:
    import cv2

    cv2.setNumThreads(1)
    grey = cv2.cvtColor(_rgb(sample), cv2.COLOR_RGB2GRAY)
    with turn:
        cv2.SIFT.create().detectAndCompute(grey, None)


def _loop(sample: Sample, turn: Turn) -> None:
    ffmpeg("-i", sample.path, "-t", 30, "-vn", flac := turn.folder / "loop.flac")
    words = "ffmpeg", "-stream_loop", -1, "-i", flac, "-t", 60 * _LOOP_MINUTES, "-f", "wav", "-"
    time_program(words, turn.over(_LOOP_MINUTES, "minute"), streaming=True)


STYLIZATION = Case("stylization", _stylization, warms_up=False)
SIFT = Case("SIFT", _sift, warms_up=False)
LOOP = Case("ffmpeg loop", _loop, warms_up=False)
INTERPRETER = Case("bare Python", lambda _, turn: time_program([sys.executable, "-c", ""], turn))
