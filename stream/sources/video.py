"""From decoded video to frames that look as a player shows them."""

from collections.abc import Iterator
from fractions import Fraction

import av

from cbmp import Picture
from operators import Frame, Origin
from stream.media.cadence import Cadence
from stream.media.filters import Filters, Step
from stream.media.frames import planes_of
from stream.sources.fitting import Form, to_picture
from stream.sources.framing import Framing


class VideoTrack:
    def __init__(
        self, stream: av.VideoStream, start_s: Fraction, framing: Framing, origin: Origin, is_file: bool
    ) -> None:
        self._origin, self._mirror, self._size, self._is_file = origin, framing.mirror, framing.size, is_file
        self._pixel_aspect = float(stream.sample_aspect_ratio or 1)
        self._time_base = Fraction(stream.time_base.numerator, stream.time_base.denominator)
        self._start = round(start_s / self._time_base)
        fps = _usual_rate(stream)
        self._usual_duration = max(1, round(1 / (fps or Fraction(25)) / self._time_base))
        origin.fps = framing.rate or fps
        # A device's repeats would arrive in a burst, and be dropped at its entrance.
        repeats = not origin.live or origin.played
        self._cadence = framing.rate and (Cadence(framing.rate) if repeats else Cadence(framing.rate, 0))
        self._last: Frame | None = None
        self._form: Form | None = None
        self._interlaced = False
        self._filters: Filters[av.VideoFrame] | None = None

    def __call__(self, decoded: av.VideoFrame | None) -> Iterator[Frame]:
        """None ends the track."""
        if decoded and ((form := Form.of(decoded)) != self._form or decoded.interlaced_frame > self._interlaced):
            yield from self(None)
            self._interlaced |= decoded.interlaced_frame
            self._size = self._size or form.shown_size(self._pixel_aspect)  # a stream keeps its first size
            steps = self._deinterlacing(form) + to_picture(form, self._pixel_aspect, self._size, self._mirror)
            self._form, self._filters = form, Filters(decoded, steps) if steps else None
        for ready in self._filters(decoded) if self._filters else filter(None, [decoded]):
            self._last = self._timed(ready)
            yield from self._cadence(self._last) if self._cadence else [self._last]

    def _deinterlacing(self, form: Form) -> list[Step]:
        """`bwdif` looks one frame ahead, which only a file has ready. Anything else keeps one field."""
        if not self._interlaced:
            return []
        if self._is_file:
            return [("bwdif", {"mode": "send_frame", "deint": "interlaced"}), ("settb", {"expr": self._time_base})]
        return [("field", {}), ("scale", {"w": form.size[0], "h": form.size[1]})]

    def _timed(self, ready: av.VideoFrame) -> Frame:
        last = self._last
        pts = ready.pts - self._start if ready.pts is not None else last.pts + last.duration if last else 0
        pts = max(pts, last.pts + 1 if last else 0)
        duration = ready.duration or self._usual_duration
        return Frame(Picture(*planes_of(ready)), pts, self._time_base, duration, self._origin)


def _usual_rate(stream: av.VideoStream) -> Fraction | None:
    """FFmpeg's guess is the rate that fits every timestamp, which for uneven video can be far too high."""
    rates = [Fraction(rate.numerator, rate.denominator) for rate in (stream.guessed_rate, stream.average_rate) if rate]
    return next((rate for rate in rates if rate <= min(240, 1.5 * rates[-1])), None)
