"""Between FFmpeg's frames and ours."""

from fractions import Fraction

import av
import numpy as np
from av.video.reformatter import ColorRange

from cbmp import Picture
from cbmp.arrays import Bytes, Floats
from cbmp.picture import is_hd

BT709, UNSPECIFIED, BT470BG, BT601 = 1, 2, 5, 6
"""Codes of ITU-T H.273, which FFmpeg uses. The last two are the same matrix."""
_LAYOUTS = "mono", "stereo", "3.0", "quad", "5.0", "5.1", "6.1", "7.1"


def fraction(rational: av.AVRational) -> Fraction:
    return Fraction(rational.numerator, rational.denominator)


def matrix_for(height: int) -> int:
    return BT709 if is_hd(height) else BT601


def planes_of(frame: av.VideoFrame) -> list[Bytes]:
    """Views of an 8-bit planar frame."""
    return [
        np.frombuffer(plane, np.uint8).reshape(plane.height, plane.line_size)[:, : plane.width]  # type: ignore[call-overload]
        for plane in frame.planes
    ]


def fill(frame: av.VideoFrame, picture: Picture) -> None:
    """Make a yuv420p frame a tagged copy of a picture, or of its top left. An encoder that holds it keeps the old."""
    frame.make_writable()
    for into, plane in zip(planes_of(frame), picture.planes, strict=True):
        into[:] = plane[: into.shape[0], : into.shape[1]]
    frame.colorspace, frame.color_range = matrix_for(picture.size[1]), ColorRange.MPEG


def layout_for(channels: int) -> str:
    """The usual layout for a number of channels."""
    return _LAYOUTS[channels - 1] if channels <= len(_LAYOUTS) else f"{channels} channels"


def audio_frame(samples: Floats, rate: int) -> av.AudioFrame:
    packed = np.ascontiguousarray(samples, np.float32).reshape(1, -1)
    frame = av.AudioFrame.from_ndarray(packed, "flt", layout_for(samples.shape[1]))
    frame.sample_rate, frame.time_base = rate, Fraction(1, rate)
    return frame


def samples_of(frame: av.AudioFrame) -> Floats:
    """(samples, channels) from a frame of packed floats."""
    return frame.to_ndarray().reshape(frame.samples, -1)
