"""Repairing a sound file. libsndfile reads and writes it, since that keeps each sample format exactly."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import soundfile
from reactivex import operators as ops

from cbmp import CbmpError, UsageError
from cbmp.arrays import Floats
from cbmp.sound.dropouts import dropouts
from cbmp.sound.recording import Span
from cbmp.sound.repair import located, patches
from operators import Block
from operators.items import Item
from stream.media.failures import DISK_REMEDY
from stream.media.names import Name, file_of, shown
from stream.sinks.output_file import OutputFile
from stream.sources.source import source

_FORMATS = {".wav": "WAV", ".flac": "FLAC", ".aif": "AIFF", ".aiff": "AIFF", ".caf": "CAF", ".w64": "W64"}
_FLOATS = {"FLOAT": "float32", "DOUBLE": "float64"}
_SAME_SAMPLES = {"PCM_U8": "PCM_S8", "PCM_S8": "PCM_U8"}
_FULL_SCALE = 2**31
_BLOCK = 1 << 16


def repair_file(name: Name, output: Path, gaps: Sequence[Span] | None = None, overwrite: bool = False) -> list[Span]:
    """Fill these spans of seconds, or else the dropouts that it finds. It gives the spans that it filled."""
    if output.suffix.lower() not in _FORMATS:
        raise UsageError(f"{output}: would not keep the samples as they are; end its name in {', '.join(_FORMATS)}")
    written, file = OutputFile(output, overwrite=overwrite, inputs=[name]), file_of(name)
    exact = file if file and file.suffix.lower() in _FORMATS and file.is_file() else None
    with ExitStack() as stack:
        stack.enter_context(_explaining(shown(name), "give a whole, undamaged recording"))
        reader = stack.enter_context(soundfile.SoundFile(exact or stack.enter_context(_decoded(name))))
        sound, rate = _Samples(reader), reader.samplerate
        format_, subtype = _format(reader, output, bool(exact))
        try:
            found = dropouts(sound, rate) if gaps is None else located(gaps, rate, len(sound))
            fills = list(patches(sound, rate, found))
        except CbmpError as error:
            raise type(error)(f"{shown(name)}: {error}") from None
        with (
            _explaining(str(output), DISK_REMEDY),
            written.writing(keep_part=False) as out,
            soundfile.SoundFile(out.fileno(), "w", rate, reader.channels, subtype, None, format_, False) as writer,
        ):
            for key, text in reader.copy_metadata().items():
                setattr(writer, key, text)
            _copy(reader, writer, fills)
    return [(start / rate, end / rate) for start, end in found.tolist()]


class _Samples:
    """A file that is sliced as an array of floats would be."""

    def __init__(self, file: soundfile.SoundFile) -> None:
        self._file = file

    def __len__(self) -> int:
        return int(self._file.frames)

    def __getitem__(self, span: slice) -> Floats:
        self._file.seek(span.start)
        return self._file.read(span.stop - span.start, "float32", always_2d=True)


def _format(reader: soundfile.SoundFile, output: Path, exact: bool) -> tuple[str, str]:
    format_ = _FORMATS[output.suffix.lower()]
    if format_ == "WAV" and reader.frames * reader.channels > 2**30 - 2**10:
        format_ = "RF64"
    elif format_ == "WAV" and exact and reader.format in ("WAVEX", "RF64"):
        format_ = reader.format
    if not exact or not reader.subtype.startswith(("PCM", "ULAW", "ALAW", *_FLOATS)):  # it was compressed
        return format_, "PCM_24" if format_ == "FLAC" else "FLOAT"
    for subtype in (reader.subtype, _SAME_SAMPLES.get(reader.subtype)):
        if subtype and soundfile.check_format(format_, subtype):
            return format_, subtype
    raise UsageError(f"{output}: cannot hold samples that are {reader.subtype_info}; name a .wav file")


def _copy(reader: soundfile.SoundFile, writer: soundfile.SoundFile, fills: Sequence[tuple[int, Floats]]) -> None:
    dtype, done = _FLOATS.get(reader.subtype, "int32"), 0
    for start, patch in [*fills, (reader.frames, np.zeros((0, reader.channels), np.float32))]:
        reader.seek(done)
        for block in reader.blocks(_BLOCK, frames=start - done, dtype=dtype):
            writer.write(block / _FULL_SCALE if dtype == "int32" and writer.subtype in _FLOATS else block)
        writer.write(patch)
        done = start + len(patch)


@contextmanager
def _decoded(name: Name) -> Iterator[Path]:
    """A temporary file of floats, from anything that FFmpeg reads."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        path, files = Path(folder) / "decoded.w64", list[soundfile.SoundFile]()

        def write(item: Item) -> None:
            if item.origin.live:
                raise UsageError(f"{shown(name)}: is live, and a repair needs both sides of a gap; record it first")
            if isinstance(item, Block):
                if not files:
                    files.append(stack.enter_context(soundfile.SoundFile(path, "w", item.rate, item.channels, "FLOAT")))
                files[0].write(item.samples)

        source(name, want="sound").pipe(ops.map(write)).run()
        stack.close()
        yield path


@contextmanager
def _explaining(subject: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except soundfile.LibsndfileError as error:
        raise CbmpError(f"{subject}: {error.error_string.rstrip('.').lower()}; {remedy}") from None
