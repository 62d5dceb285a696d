"""A sound file that game engines play round and round."""

import io
import logging
import struct
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from mutagen.flac import FLAC
from mutagen.oggvorbis import OggVorbis

from cbmp import UsageError
from cbmp.arrays import Floats
from cbmp.sound.loops import close_loop, needed_s
from operators import Block
from operators.items import Item
from stream.sinks.output_file import OutputFile
from stream.sinks.sink import Sink, Tracks

_SUBTYPES = {".wav": "PCM_16", ".flac": "PCM_24", ".ogg": "VORBIS"}
_VORBIS_ORDER = [0, 2, 1, 4, 5, 3]
"""Of 5.1: the centre lies between left and right, and the low-frequency channel comes last."""


def save_loop(path: Path, samples: Floats, rate: int) -> None:
    """Write .wav, .ogg or .flac, with loop points round the whole. A file of that name is replaced."""
    subtype, data = _subtype(path), io.BytesIO()
    with soundfile.SoundFile(data, "w", rate, samples.shape[1], subtype, format=path.suffix[1:]) as file:
        for start in range(0, len(samples), 8192):  # the Vorbis encoder puts a whole write on the stack
            part = samples[start : start + 8192]
            file.write(part[:, _VORBIS_ORDER] if subtype == "VORBIS" and part.shape[1] == 6 else part)
    if subtype == "PCM_16":
        _add_sampler_chunk(data, len(samples), rate)
    else:
        tags: Any = OggVorbis if subtype == "VORBIS" else FLAC
        data.seek(0)
        tagged = tags(data)
        tagged.update({"LOOPSTART": "0", "LOOPLENGTH": str(len(samples))})
        data.seek(0)
        tagged.save(data)
    OutputFile(path, overwrite=True).write(data.getvalue())


class LoopFile(Sink):
    """Cuts a loop of `seconds` from a run that lasts `run_s`."""

    file: Path

    def __init__(self, path: Path, seconds: float) -> None:
        _subtype(path)
        OutputFile(path, overwrite=True)  # the run checks what may be replaced
        self.name, self.file, self.run_s = str(path), path, needed_s(seconds)
        self._seconds, self._blocks = seconds, list[Block]()

    def open(self, tracks: Tracks) -> None:
        if not tracks.block:
            raise UsageError(f"{self.name}: there is no sound to loop; give a recording")

    def write(self, item: Item) -> None:
        if isinstance(item, Block):
            self._blocks.append(item)

    def close(self, failed: bool) -> None:
        if failed or not self._blocks or self._blocks[-1].end_s < self.run_s - 0.01:
            return
        rate, sound = self._blocks[0].rate, np.concatenate([block.samples for block in self._blocks])
        self._blocks.clear()
        looped = close_loop(sound, rate, self._seconds)
        save_loop(self.file, looped, rate)
        if len(looped) != round(self._seconds * rate):
            logging.getLogger("cbmp").info(f"{self.name} lasts {len(looped) / rate:.3f} s, which keeps its beat")


def _subtype(path: Path) -> str:
    if path.suffix.lower() not in _SUBTYPES:
        raise UsageError(f"{path}: cannot hold loop points; name a .wav, .ogg or .flac file")
    return _SUBTYPES[path.suffix.lower()]


def _add_sampler_chunk(wav: io.BytesIO, length: int, rate: int) -> None:
    middle_c, loops = 60, 1
    header = struct.pack("<9I", 0, 0, round(1e9 / rate), middle_c, 0, 0, 0, loops, 0)
    forward_for_ever = struct.pack("<6I", 0, 0, 0, length - 1, 0, 0)  # its end is the last sample played
    wav.seek(0, io.SEEK_END)
    wav.write(b"smpl" + struct.pack("<I", len(header + forward_for_ever)) + header + forward_for_ever)
    size = wav.tell() - 8
    wav.seek(4)
    wav.write(struct.pack("<I", size))
