import sys

import av
from av.container import OutputContainer

from cbmp import UsageError
from stream.media.pipes import widen_pipe
from stream.sinks.encoding import Encoding
from stream.sinks.muxer import Muxer
from stream.sinks.sink import Tracks

_AT_ONCE = {"max_interleave_delta": "1", "flush_packets": "1"}
"""No packet waits for one of the other track, or in a buffer."""
_UNSEEKABLE = {name: {"movflags": "+frag_every_frame+delay_moov"} for name in ("mp4", "mov", "ipod")}


class StandardOutput(Muxer):
    remedy = "check where it leads"

    def __init__(self, encoding: Encoding) -> None:
        super().__init__("standard output", encoding)
        if sys.stdout.isatty():
            raise UsageError("standard output is a terminal; pipe it to a program, as in | ffplay -")

    def container(self, tracks: Tracks) -> OutputContainer:
        widen_pipe(1)
        format_ = self.encoding.format or ("nut" if tracks.frame else "wav")
        return av.open("pipe:1", "w", format_, container_options=_AT_ONCE | _UNSEEKABLE.get(format_, {}))
