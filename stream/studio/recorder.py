"""Recordings of what the studio shows and plays."""

import logging
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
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
from stream.sinks.draft import free_name

_STEM = "cbmp-recording"


class Recorder:
    def __init__(
        self, folder: Path, frames: Observable[Frame], sound: Stream, on_error: Callable[[Exception], None]
    ) -> None:
        self.seconds = 0.0
        self._folder, self._frames, self._sound, self._on_error = folder, frames, sound, on_error
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._take: tuple[Path, threading.Thread] | None = None

    @property
    def running(self) -> bool:
        return self._take is not None

    def begin(self) -> None:
        with self._lock:
            if not self._take:
                path = free_name(self._folder / f"{_STEM}.mp4")
                self._take = path, threading.Thread(target=self._record, args=[path], name="cbmp recorder")
                self._take[1].start()

    def end(self) -> Path | None:
        """The file, if anything was recorded."""
        with self._lock:
            if not self._take:
                return None
            path, thread = self._take
            self._stop.set()
            thread.join()
            self._stop.clear()
            self._take, self.seconds = None, 0
        return path if path.exists() else None

    def unfetched(self) -> list[Path]:
        return list(self._folder.glob(f"{_STEM}*.mp4"))

    def close(self) -> None:
        """What no page has fetched goes to the home folder, or else stays where it is."""
        self.end()
        for path in self.unfetched():
            with suppress(OSError, RuntimeError):  # the second if the user has no home at all
                path = Path(shutil.move(path, free_name(Path.home() / path.name)))
            logging.getLogger("cbmp").info(f"Saved {path}")

    def _record(self, path: Path) -> None:
        try:
            streams: list[Stream] = [self._frames.pipe(ops.scan(_fitted)), self._sound]
            run(
                *(stream.pipe(ops.do_action(_arrive)) for stream in streams),
                to=path,
                stop=self._stop,
                on_progress=lambda progress: setattr(self, "seconds", progress.time_s),
            )
        except Exception as error:
            self._on_error(error)


def _arrive(item: Item) -> None:
    item.origin.arrived_s = time.monotonic()


def _fitted(before: Frame, frame: Frame) -> Frame:
    """A file has one size, so a later source gets black bars."""
    (width, height), size = before.picture.size, frame.picture.size
    if size == (width, height):
        return frame
    zoom = min(width / size[0], height / size[1])
    move = np.array([[zoom, 0, (width - zoom * size[0]) / 2], [0, zoom, (height - zoom * size[1]) / 2]])
    return replace(frame, picture=Picture.from_rgb(cv2.warpAffine(frame.picture.to_rgb(), move, (width, height))))
