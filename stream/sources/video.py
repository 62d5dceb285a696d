"""From decoded video to frames that look as a player shows them."""

from collections.abc import Iterator
from fractions import Fraction

import av

from cbmp import Picture
from operators import Frame, Origin
from stream.media.cadence import Cadence
from stream.media.filters import Filters
from stream.media.frames import fraction, planes_of
from stream.sources.colour_profile import in_srgb
from stream.sources.fitting import Form, to_picture
from stream.sources.framing import Framing


class VideoTrack:
    def __init__(self, stream: av.VideoStream, start_s: Fraction, framing: Framing, origin: Origin) -> None:
        self._origin, self._mirror, self._size = origin, framing.mirror, framing.size
        self._pixel_aspect = float(stream.sample_aspect_ratio or 1)
        self._time_base = fraction(stream.time_base)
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
        """None ends the track. No filter holds a frame back, so nothing is left by then."""
        if decoded:
            self._last = self._timed(Picture(*planes_of(self._fitted(decoded))), decoded)
            yield from self._cadence(self._last) if self._cadence else [self._last]

    def _fitted(self, decoded: av.VideoFrame) -> av.VideoFrame:
        self._interlaced |= decoded.interlaced_frame
        decoded = in_srgb(decoded)
        if (form := Form.of(decoded, self._interlaced)) != self._form:
            self._size = self._size or form.shown_size(self._pixel_aspect)  # a stream keeps its first size
            steps = to_picture(form, self._pixel_aspect, self._size, self._mirror)
            self._form, self._filters = form, Filters(decoded, steps) if steps else None
        return next(self._filters(decoded)) if self._filters else decoded

    def _timed(self, picture: Picture, decoded: av.VideoFrame) -> Frame:
        last, stamp = self._last, decoded.best_effort_timestamp
        pts = stamp - self._start if stamp is not None else last.pts + last.duration if last else 0
        pts = max(pts, last.pts + 1 if last else 0)
        return Frame(picture, pts, self._time_base, decoded.duration or self._usual_duration, self._origin)


def _usual_rate(stream: av.VideoStream) -> Fraction | None:
    """FFmpeg's guess is the rate that fits every timestamp, which for uneven video can be far too high."""
    rates = [fraction(rate) for rate in (stream.guessed_rate, stream.average_rate) if rate]
    return next((rate for rate in rates if rate <= min(240, 1.5 * rates[-1])), None)
