import io
from pathlib import Path

import av
from av.container import OutputContainer

from cbmp import UsageError
from stream.media.failures import DISK_REMEDY
from stream.sinks.draft import Draft
from stream.sinks.encoding import Encoding, Use
from stream.sinks.muxer import Muxer
from stream.sinks.sink import Tracks

_OPTIONS = {
    # Fragments play without the index at the end. A clean finish turns them into an ordinary file.
    **{
        name: {"movflags": "+hybrid_fragmented+delay_moov", "frag_duration": "1000000"}
        for name in ("mp4", "mov", "ipod")
    },
    **{name: {"cluster_time_limit": "1000"} for name in ("matroska", "webm")},
    "wav": {"rf64": "auto"},  # past 4 GiB
    "image2": {"update": "1"},  # one picture, whose name is no pattern
    "hls": {"hls_list_size": "0"},
}


class File(Muxer):
    """If the process is killed or the disk fills, all but the last seconds can be played."""

    remedy = DISK_REMEDY
    file: Path

    def __init__(self, path: Path, encoding: Encoding) -> None:
        super().__init__(str(path), encoding)
        self.file, self._draft = path, Draft(path)
        probe = io.BytesIO()
        probe.name = f"probe{path.suffix}"
        try:
            with av.open(probe, "w", encoding.format) as guess:
                self._format = guess.format.name
        except ValueError:
            raise UsageError(f"{path}: unknown kind of file; end it in .mp4, .mkv, .wav, .flac or the like") from None

    def use(self, tracks: Tracks) -> Use:
        return Use.PROMPT if tracks.clock else Use.KEPT

    def container(self, tracks: Tracks) -> OutputContainer:
        # A paced file is never far behind on disk. Any other is the same, byte for byte, each time.
        options = {"flush_packets": "1", "max_interleave_delta": "1500000"} if tracks.clock else {"fflags": "+bitexact"}
        return av.open(
            self._draft.begin(), "w", self._format, container_options=options | _OPTIONS.get(self._format, {})
        )

    def close(self, failed: bool) -> None:
        with self._draft.ending(failed, empty=not self.written):
            super().close(failed)
