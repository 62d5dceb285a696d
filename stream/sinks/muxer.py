"""What all outputs share that FFmpeg encodes and wraps."""

from abc import abstractmethod
from contextlib import AbstractContextManager

import av
from av.container import OutputContainer

from cbmp import UsageError
from operators import Block, Frame
from operators.items import Item
from stream.media.failures import explaining
from stream.sinks.encoders import AudioEncoder, VideoEncoder
from stream.sinks.encoding import Encoding, Use
from stream.sinks.sink import Sink, Tracks


class Muxer(Sink):
    remedy: str

    def __init__(self, name: str, encoding: Encoding) -> None:
        self.name, self.encoding = name, encoding
        self.written = False
        self._container: OutputContainer | None = None
        self._video: VideoEncoder | None = None
        self._audio: AudioEncoder | None = None

    @abstractmethod
    def container(self, tracks: Tracks) -> OutputContainer: ...

    def use(self, tracks: Tracks) -> Use:
        return Use.PROMPT

    def explaining(self) -> AbstractContextManager[None]:
        return explaining(self.name, self.remedy)

    def open(self, tracks: Tracks) -> None:
        self._video = self._audio = None
        self.written = False
        with self.explaining():
            container = self._container = self.container(tracks)
            try:
                self._add_streams(container, tracks)
            except ValueError as error:
                remedy = "" if isinstance(error, UsageError) else "; choose another codec or format"
                raise UsageError(f"{self.name}: {error}{remedy}") from None
            try:
                container.start_encoding()
            except av.ArgumentError:
                raise UsageError(f"{self.name}: its format cannot hold these tracks; choose another codec") from None

    def write(self, item: Item) -> None:
        assert self._container
        with self.explaining():
            if isinstance(item, Frame) and self._video:
                self.written = True
                self._container.mux(self._video.encode(item))
            elif isinstance(item, Block) and self._audio:
                self.written = True
                self._container.mux(self._audio.encode(item))

    def close(self, failed: bool) -> None:
        container, self._container = self._container, None
        if container:
            with self.explaining(), container:
                for encoder in (self._video, self._audio):
                    if encoder and self.written:
                        container.mux(encoder.flush())

    def _add_streams(self, container: OutputContainer, tracks: Tracks) -> None:
        encoding, use = self.encoding, self.use(tracks)
        if tracks.frame and (codec := encoding.codec(container, "video")):
            self._video = VideoEncoder(encoding.add_video(container, codec, tracks.frame, use), tracks.start_s, use)
        if tracks.block and (codec := encoding.codec(container, "audio")):
            stream = encoding.add_audio(container, codec, tracks.block, use, alone=not self._video)
            self._audio = AudioEncoder(stream, tracks.start_s)
        if not container.streams:
            has, example = ("picture", ".mp4") if tracks.frame else ("sound", ".wav")
            raise UsageError(f"this format holds no {has}; use another, such as {example}")
