"""From items to packets, on a time line that starts at 0."""

from typing import Any

import av
from av.video.reformatter import ColorRange

from cbmp.arrays import Floats
from operators import Block, Frame
from stream.media.aligner import Aligner
from stream.media.cadence import Cadence
from stream.media.filters import Filters, recolouring
from stream.media.frames import UNSPECIFIED, audio_frame, fill, fraction
from stream.media.resampler import Resampler
from stream.sinks.encoding import Use

Packets = list["av.Packet[Any]"]

_LONGEST_GAP_S = 5


class VideoEncoder:
    def __init__(self, stream: av.VideoStream, start_s: float, use: Use) -> None:
        self._stream, self._start_s, self._last_pts = stream, start_s, -1
        context = stream.cctx
        self._tick_s = fraction(context.time_base)
        self._frame = av.VideoFrame(context.width, context.height, "yuv420p")  # new memory costs more than filling it
        self._cadence = Cadence(1 / self._tick_s, _LONGEST_GAP_S) if use is Use.SERVICE else None
        self._filters: Filters[av.VideoFrame] | None = None

    def encode(self, item: Frame) -> Packets:
        item, frame, packets = item.later(-self._start_s), self._frame, []
        for timed in self._cadence(item) if self._cadence and item.pts >= 0 else [item]:
            ticks = timed.time_base / self._tick_s
            if (pts := round(timed.pts * ticks)) > self._last_pts:
                fill(frame, timed.picture)
                frame.pts, frame.time_base, frame.duration = pts, self._tick_s, max(1, round(timed.duration * ticks))
                self._last_pts = pts
                packets += self._stream.encode(self._recoloured(frame))
        return packets

    def _recoloured(self, frame: av.VideoFrame) -> av.VideoFrame:
        """Webcams and JPEG have no tags, and so must have the matrix and range that their readers assume."""
        context = self._stream.cctx
        if context.colorspace in (UNSPECIFIED, frame.colorspace) and context.color_range != ColorRange.JPEG:
            return frame
        self._filters = self._filters or Filters(frame, [recolouring(context.colorspace, context.color_range)])
        return next(self._filters(frame))

    def flush(self) -> Packets:
        return list(self._stream.drain())


class AudioEncoder:
    def __init__(self, stream: av.AudioStream, start_s: float) -> None:
        self._stream, self._start_s, self._rate = stream, start_s, stream.cctx.sample_rate
        self._resample, self._align = Resampler(self._rate, stream.cctx.channels), Aligner(0)
        self._taken: int | None = None
        self._pts = 0

    def encode(self, item: Block) -> Packets:
        """Silence fills a gap, as encoders count samples and ignore timestamps."""
        item = item.later(-self._start_s)
        if self._taken is None:
            if item.end_s <= 0:
                return []
            self._taken = max(0, item.pts)
            self._pts = self._taken * self._rate // item.rate
        samples = self._align(item.samples, (self._taken - item.pts) / item.rate, item.rate)
        self._taken += len(samples)
        return self._packets(self._resample(samples, item.rate))

    def flush(self) -> Packets:
        return [*self._packets(self._resample.flush()), *self._stream.drain()]

    def _packets(self, samples: Floats) -> Packets:
        if not len(samples):
            return []
        frame = audio_frame(samples, self._rate)
        frame.pts = self._pts
        self._pts += len(samples)
        return list(self._stream.encode(frame))
