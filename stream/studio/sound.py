"""One sound in the studio's mix."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from reactivex import operators as ops

from cbmp import CbmpError, TextureSettings, UsageError
from cbmp.arrays import Floats
from cbmp.sound.spectrogram import spectrogram
from operators import Block, Control, texture
from operators.items import Operator, Stream
from operators.sound.texture import Woven
from stream.running.run import run
from stream.sinks.loop import LoopFile
from stream.studio.desk import Voice
from stream.studio.sliders import values
from stream.web.images import encoded

_LOOP_S = 30
_LONGEST_S = 900


class Sound:
    def __init__(self, name: str, example: Stream, live: bool, seed: int, upload: Path | None) -> None:
        """An example that is not `live` is read now, and a bad one raises."""
        self.name, self.control, self.voice = name, Control(TextureSettings()), Voice()
        self.live, self._example, self._seed, self._upload, self._duration_s = live, example, seed, upload, 0.0
        self.spectrogram_jpeg = b""
        if not live:
            samples, rate = self._read()
            self._duration_s = len(samples) / rate
            shades = (255 * spectrogram(samples, rate, 640, 160) ** 2).astype(np.uint8)
            self.spectrogram_jpeg = encoded(cv2.applyColorMap(shades, cv2.COLORMAP_MAGMA)[..., ::-1], ".jpg")

    def start(self, on_error: Callable[[Exception], None]) -> None:
        self._weaving = self.woven(self.control).subscribe(self.voice.put, on_error)

    def woven(self, settings: TextureSettings | Control[TextureSettings]) -> Stream:
        return self._example.pipe(texture(settings, self._seed))

    @property
    def place(self) -> tuple[float, float] | None:
        """How far through the example it is playing, and how far that is ahead of the time played. Both are shares."""
        if not isinstance(block := self.voice.playing, Woven) or self.live:
            return None
        return block.position_s / self._duration_s, (block.position_s - block.start_s) / self._duration_s

    def state(self) -> dict[str, Any]:
        return {"name": self.name, "live": self.live, "values": values(self.control.value)}

    def close(self) -> None:
        self.voice.close()
        self._weaving.dispose()
        if self._upload:
            self._upload.unlink(missing_ok=True)

    def _read(self) -> tuple[Floats, int]:
        start: Operator = ops.take_while(lambda item: item.end_s <= _LONGEST_S, inclusive=True)
        blocks = [item for item in start(self._example).pipe(ops.to_list()).run() if isinstance(item, Block)]
        if blocks[-1].end_s > _LONGEST_S:
            raise CbmpError(f"{self.name}: is over {_LONGEST_S // 60} minutes; use a part of it, or cbmp texture")
        return np.concatenate([block.samples for block in blocks]), blocks[0].rate


def save_loop(sounds: Iterable[Sound], path: Path) -> None:
    """Of those that are not live, mixed as `cbmp texture --loop` would."""
    if not (streams := [sound.woven(sound.control.value) for sound in sounds if not sound.live]):
        raise UsageError("a live sound has no loop; add a recording")
    file = LoopFile(path, _LOOP_S)
    run(*streams, to=file, duration_s=file.run_s)
