"""A picture of a texture: its example, the path that it took through that, and the result."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from cbmp.arrays import Bytes, Floats
from cbmp.sound.spectrogram import LOWEST_HZ, spectrogram
from operators import Block
from operators.items import Item
from operators.sound.texture import Woven
from stream.sinks.output_file import PictureFile
from stream.sinks.panel import HEIGHT, WIDTH, panel, ticks
from stream.sinks.sink import Sink

SHOWN_S = 60
"""How much of the result is drawn."""
_MOST_COLUMNS = 2 * WIDTH
_RUN, _JUMP = (255, 196, 90), (70, 70, 84)


@dataclass
class Trace:
    """What one layer heard and did. Show it the items that go into `texture`, and those that come out."""

    name: str
    rate: int = 1
    heard_s: float = 0
    runs: list[tuple[float, float]] = field(default_factory=list)
    """For each run: its second of the result, and of the example."""
    _windows: list[Floats] = field(default_factory=list)
    _step: int = 0
    _waiting: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    _count: int = 0

    def __call__(self, item: Item) -> None:
        if isinstance(item, Woven):
            if item.start_s < SHOWN_S:
                self.runs += [(item.start_s + at / item.rate, source_s) for at, source_s in item.path]
        elif isinstance(item, Block) and not (item.origin.live and item.start_s > SHOWN_S):
            self._keep(item)

    @property
    def example(self) -> Floats:
        """Windows of it at even steps, end to end. A long one is so drawn in bounded memory."""
        return np.concatenate([*self._windows, self._waiting])

    def _keep(self, block: Block) -> None:
        self.rate, self.heard_s, size = block.rate, block.end_s, block.rate // 8
        self._waiting = np.concatenate([self._waiting, block.samples[:, 0]])
        while len(self._waiting) >= size:
            if self._count % (1 << self._step) == 0:
                self._windows.append(self._waiting[:size].copy())
            self._waiting, self._count = self._waiting[size:], self._count + 1
            if len(self._windows) > _MOST_COLUMNS:
                self._windows, self._step = self._windows[::2], self._step + 1


class Plot(Sink):
    """It is written when the run ends."""

    def __init__(self, path: Path, traces: Sequence[Trace]) -> None:
        self.name, self.file, self._traces = str(path), path, traces
        self._output = PictureFile(path, overwrite=True)  # the run checks what may be replaced
        self._blocks: list[Block] = []

    def write(self, item: Item) -> None:
        if isinstance(item, Block) and item.start_s < SHOWN_S and len(item.samples):
            self._blocks.append(item.part(0, SHOWN_S * item.rate))

    def close(self, failed: bool) -> None:
        if failed or not self._blocks:
            return
        result, rate = np.concatenate([block.samples for block in self._blocks]), self._blocks[0].rate
        seconds, panels = len(result) / rate, []
        for trace in self._traces:
            panels += [
                _sound(f"Example: {trace.name}", trace.example, trace.rate, trace.heard_s),
                _path(trace, seconds),
            ]
        self._output.write_picture(np.vstack([*panels, _sound("Result", result, rate, seconds)]))


def _sound(title: str, samples: Floats, rate: int, seconds: float) -> Bytes:
    levels = (255 * spectrogram(samples, rate, WIDTH, HEIGHT)).astype(np.uint8)
    octaves = np.log(rate / 2 / LOWEST_HZ)
    marks = {
        name: np.log(hertz / LOWEST_HZ) / octaves for name, hertz in (("100 Hz", 100), ("1 kHz", 1e3), ("10 kHz", 1e4))
    }
    return panel(title, cv2.applyColorMap(levels, cv2.COLORMAP_MAGMA)[..., ::-1], seconds, marks)


def _path(trace: Trace, seconds: float) -> Bytes:
    picture = np.full((HEIGHT, WIDTH, 3), 30, np.uint8)

    def point(time_s: float, source_s: float) -> tuple[int, int]:
        return round(WIDTH * time_s / seconds), round((HEIGHT - 1) * (1 - source_s / trace.heard_s))

    for (start_s, source_s), (end_s, next_s) in pairwise([*trace.runs, (seconds, 0)]):
        left = point(end_s, source_s + end_s - start_s)
        cv2.line(picture, left, point(end_s, next_s), _JUMP)
        cv2.line(picture, point(start_s, source_s), left, _RUN, 2, cv2.LINE_AA)
    marks = {f"{tick:g} s": tick / trace.heard_s for tick in ticks(trace.heard_s, 5)}
    return panel("Path: the second of the example that is heard at each second of the result", picture, seconds, marks)
