"""The sounds that the studio plays."""

import itertools
import threading
from collections.abc import Callable
from pathlib import Path

from cbmp import UsageError
from operators.items import Stream
from stream.studio.desk import Desk
from stream.studio.sound import Sound

_MOST_SOUNDS = 8


class Rack:
    def __init__(self, desk: Desk, on_error: Callable[[Exception], None]) -> None:
        self.sounds: dict[int, Sound] = {}
        self._desk, self._on_error = desk, on_error
        self._numbers, self._lock = itertools.count(1), threading.RLock()

    def add(self, name: str, example: Stream, live: bool = False, upload: Path | None = None) -> int:
        """Its number. The `upload` is removed when the sound is."""
        if len(self.sounds) >= _MOST_SOUNDS:
            raise UsageError(f"{name}: the mixer holds {_MOST_SOUNDS} sounds; remove one first")
        number, sound = next(self._numbers), Sound(name, example, live, len(self.sounds), upload)

        def lose(error: Exception) -> None:
            self._on_error(error)
            self.remove(number)

        with self._lock:
            self.sounds[number] = sound
            self._desk.voices.append(sound.voice)
            sound.start(lose)
        return number

    def find(self, number: int) -> Sound:
        if not (sound := self.sounds.get(number)):
            raise UsageError("that sound has left the mixer; add it again")
        return sound

    def remove(self, number: int) -> None:
        with self._lock:
            if sound := self.sounds.pop(number, None):
                self._desk.voices.remove(sound.voice)
                sound.close()

    def close(self) -> None:
        for number in list(self.sounds):
            self.remove(number)
