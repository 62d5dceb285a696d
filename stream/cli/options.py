"""Flags that several commands share."""

from __future__ import annotations

import re
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter, validators

from cbmp import UsageError
from stream.cli.messages import hush

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from operators import Control
    from operators.items import Stream
    from stream.media.names import Name

Seed = Annotated[int, Parameter(help="Another number gives another result.", validator=validators.Number(gte=0))]
Changes = Annotated[
    tuple[str, ...], Parameter("--set", help="Change a setting, as KEY=VALUE. May be repeated.", consume_multiple=False)
]


@Parameter(name="*", group="Input")
@dataclass(kw_only=True)
class Inputs:
    size: str | None = None
    """Scale and crop to WIDTHxHEIGHT."""
    fps: float | None = None
    """Frames a second. Frames are left out or repeated to reach it."""
    mirror: bool = False
    """Flip left and right."""
    live: bool = False
    """Treat the source as live: keep to the clock, and drop frames if need be."""

    def picture(self, name: Name) -> Stream:
        from stream import Framing, source

        return source(name, want="picture", framing=Framing(size(self.size), self.mirror, self.fps), live=self.live)


@Parameter(name="*", group="Output")
@dataclass(kw_only=True)
class Outputs:
    output: Annotated[list[str], Parameter(alias="-o", allow_leading_hyphen=True)] = field(default_factory=list)
    """A file, a URL, - (standard output), speakers or preview. May be repeated."""
    duration: float | None = None
    """Stop after this many seconds."""
    realtime: bool = False
    """Keep to the clock, even into a file or a pipe."""
    codec: list[str] = field(default_factory=list)
    """An FFmpeg encoder, such as ffv1 or flac. Repeat it to choose for both picture and sound."""
    format: str | None = None
    """An FFmpeg container, such as mpegts."""
    bitrate: str | None = None
    """Bits a second, such as 4500k or 6M."""
    codec_option: list[str] = field(default_factory=list)
    """An option of the encoder, as KEY=VALUE. May be repeated."""
    segment: float | None = None
    """Split each file into numbered parts of this many seconds."""
    osc: str | None = None
    """Take settings by OSC on this UDP port, as /style/relief 2.0. HOST:PORT listens beyond this machine."""
    overwrite: bool = False
    """Replace output files that exist."""
    quiet: bool = False
    """Show only warnings and failures."""

    def run(self, *streams: Stream, default: Name, controls: Mapping[str, Control[Any]] | None = None) -> None:
        """`controls` are what may be steered while it runs, by name."""
        from stream import Encoding, run
        from stream.cli.progress_line import progress_line

        names: Sequence[Name] = [*self.output] or [default]
        if self.quiet and "preview" not in names:  # its link is a message
            hush()
        encoding = Encoding(self.codec, self.format, _bits(self.bitrate), pairs(self.codec_option))
        with self._steering(controls or {}), progress_line(self.quiet) as report:
            run(
                *streams,
                to=names,
                duration_s=self.duration,
                realtime=self.realtime,
                overwrite=self.overwrite,
                encoding=encoding,
                segment_s=self.segment,
                on_progress=report,
            )

    def _steering(self, controls: Mapping[str, Control[Any]]) -> AbstractContextManager[None]:
        if self.osc is None:
            return nullcontext()
        from stream import osc

        found = re.fullmatch(r"(?:([\w.-]+):)?([0-9]{1,5})", self.osc)
        if not found or not 0 < int(found[2]) < 2**16:
            raise UsageError(f"--osc {self.osc}: write a port from 1 to 65535, or HOST:PORT")
        if not controls:
            raise UsageError("--osc: this command has no live settings; leave it out")
        return osc(controls, int(found[2]), *filter(None, [found[1]]))


def pairs(texts: Sequence[str]) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise UsageError(f"{text}: has no value; write KEY=VALUE")
    return {key.strip(): value.strip() for key, _, value in (text.partition("=") for text in texts)}


def size(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d+)[xX](\d+)", text)
    if not found or not all(16 <= int(side) <= 8192 for side in found.groups()):
        raise UsageError(f"--size {text}: write WIDTHxHEIGHT, each from 16 to 8192, such as 1280x720")
    return int(found[1]), int(found[2])


def _bits(text: str | None) -> int | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d+\.?\d*)([km]?)", text.lower())
    bits = float(found[1]) * {"": 1, "k": 1e3, "m": 1e6}[found[2]] if found else 0
    if not 8e3 <= bits <= 1e9:
        raise UsageError(f"--bitrate {text}: write bits a second from 8k to 1000M, such as 4500k or 6M")
    return round(bits)
