"""Outputs by their names."""

from collections.abc import Sequence
from pathlib import Path

from cbmp import UsageError
from stream.media.names import PICTURE_SUFFIXES, Name, device, is_video_device, scheme
from stream.sinks.encoding import Encoding
from stream.sinks.file import File
from stream.sinks.segments import Segments
from stream.sinks.sink import Sink
from stream.sinks.speakers import Speakers
from stream.sinks.standard_output import StandardOutput
from stream.sinks.still import Still
from stream.sinks.url import Url
from stream.sinks.virtual_camera import VirtualCamera


def sinks_for(names: Sequence[Name | Sink], encoding: Encoding, segment_s: float | None) -> list[Sink]:
    sinks = [name if isinstance(name, Sink) else sink_for(name, encoding) for name in names]
    if not sinks:
        raise UsageError("there is no output; name one")
    if segment_s is None:
        return sinks
    if not any(isinstance(sink, File) for sink in sinks):
        raise UsageError("--segment splits a recording, and there is none; add one, as in -o show.mp4")
    return [Segments(sink.file, encoding, segment_s) if isinstance(sink, File) else sink for sink in sinks]


def sink_for(name: Name, encoding: Encoding) -> Sink:
    if name == "-":
        return StandardOutput(encoding)
    if scheme(name):
        return Url(str(name), encoding)
    if is_video_device(name):
        return VirtualCamera(Path(name))
    if (which := device(name, "speakers")) is not None:
        return Speakers(which)
    if name == "preview":
        from stream.sinks.preview import Preview  # the web server is slow to import

        return Preview()
    if Path(name).suffix.lower() in PICTURE_SUFFIXES and encoding.format in (None, "image2"):
        return Still(Path(name))
    return File(Path(name), encoding)
