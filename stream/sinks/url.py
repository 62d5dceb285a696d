from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import av
import numpy as np
from av.container import OutputContainer

from cbmp import CbmpError
from operators import Block
from operators.items import Item
from stream.media.failures import SERVER_REMEDY
from stream.media.names import check_network, scheme, shown
from stream.sinks.encoding import Encoding, Use
from stream.sinks.muxer import Muxer
from stream.sinks.sink import Tracks

_FORMATS = {"rtmp": "flv", "rtmps": "flv", "rtsp": "rtsp", "rtp": "rtp_mpegts", "icecast": "mp3"}
_TIMEOUT_S = 5
_LONGEST_FLV_S = 2**31 / 1000 - 5
"""Its timestamps then start again at 0, which a server need not understand, so the connection is made anew."""
_SILENCE = Block(np.zeros((0, 2), np.float32), 0, 48000)


class Url(Muxer):
    paced = reconnects = True
    remedy = SERVER_REMEDY

    def __init__(self, url: str, encoding: Encoding) -> None:
        check_network(url)
        super().__init__(shown(url), encoding)
        self._url, self._format = url, encoding.format or _FORMATS.get(scheme(url) or "", "mpegts")

    def use(self, tracks: Tracks) -> Use:
        return Use.SERVICE

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            with super().explaining():
                yield
        except BrokenPipeError:
            raise CbmpError(f"{self.name}: the server hung up; {self.remedy}") from None

    def container(self, tracks: Tracks) -> OutputContainer:
        options = {"pkt_size": "1316"} if scheme(self._url) == "udp" else {}  # seven whole TS packets
        return av.open(self._url, "w", self._format, options, timeout=_TIMEOUT_S)

    def open(self, tracks: Tracks) -> None:
        self._tracks = tracks
        self._silent = self._format == "flv" and not tracks.block  # services turn away a stream with no sound
        self._silent_until: int | None = None
        super().open(replace(tracks, block=_SILENCE) if self._silent else tracks)

    def write(self, item: Item) -> None:
        if self._format == "flv" and item.end_s - self._tracks.start_s > _LONGEST_FLV_S:
            self.close(False)
            self.open(replace(self._tracks, start_s=item.start_s))
        super().write(item)
        if self._silent:
            start, end = self._silent_until or round(item.start_s * _SILENCE.rate), round(item.end_s * _SILENCE.rate)
            super().write(replace(_SILENCE, samples=np.zeros((max(0, end - start), 2), np.float32), pts=start))
            self._silent_until = max(start, end)
