"""A recording of what the studio shows and plays."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from reactivex import Observable
from reactivex import operators as ops

from cbmp import Picture
from operators import Frame
from operators.items import Item, Stream
from stream.running.run import run
from stream.sources.framing import Size


def _arrive(item: Item) -> None:
    item.origin.arrived_s = time.monotonic()


class Recorder:
    def __init__(
        self, path: Path, frames: Observable[Frame], sound: Stream, on_error: Callable[[Exception], None]
    ) -> None:
        self.path, self.seconds = path, 0.0
        self._stop = threading.Event()
        self._size: Size | None = None

        def record() -> None:
            try:
                picture: Stream = frames.pipe(ops.map(self._fitted))
                run(
                    picture.pipe(ops.do_action(_arrive)),
                    sound.pipe(ops.do_action(_arrive)),
                    to=path,
                    stop=self._stop,
                    on_progress=lambda p: setattr(self, "seconds", p.time_s),
                )
            except Exception as error:
                on_error(error)

        self._thread = threading.Thread(target=record, name="cbmp recorder")
        self._thread.start()

    def finish(self) -> None:
        self._stop.set()
        self._thread.join()

    def _fitted(self, frame: Frame) -> Frame:
        """A file has one size, so a later source gets black bars."""
        size = frame.picture.size
        width, height = self._size = self._size or size
        if size == self._size:
            return frame
        zoom = min(width / size[0], height / size[1])
        move = np.array([[zoom, 0, (width - zoom * size[0]) / 2], [0, zoom, (height - zoom * size[1]) / 2]])
        return replace(frame, picture=Picture.from_rgb(cv2.warpAffine(frame.picture.to_rgb(), move, self._size)))
