"""Choosing codecs, and setting them up."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from typing import cast

import av
from av.container import OutputContainer
from av.video.reformatter import ColorRange

from cbmp import UsageError
from cbmp.threads import THREADS
from operators import Block, Frame
from stream.media.frames import BT601, BT709, layout_for, matrix_for

_H264 = ("libx264", "aac")
_CODECS = {
    **dict.fromkeys(["mp4", "mov", "flv", "mpegts", "rtsp", "rtp_mpegts", "hls"], _H264),
    "avi": ("libx264", "pcm_s16le"),
    "matroska": ("libx264", "flac"),
    "webm": ("libvpx-vp9", "libopus"),
    "nut": ("rawvideo", "pcm_f32le"),
    "ogv": ("libvpx", "libopus"),
    **dict.fromkeys(["ogg", "oga", "opus"], ("none", "libopus")),
    "flac": ("none", "flac"),
    "mp3": ("none", "libmp3lame"),
    "ipod": ("none", "aac"),
    "aiff": ("none", "pcm_s16be"),
}
"""Picture and sound for each format whose own defaults are out of date, or would store cover art."""
_X264 = {"x264-params": "cpu-independent=1", "thread_type": "slice"}
"""Without the parameter, its AVX-512 code gives other bytes from run to run."""
_OPTIONS = {
    # Threads on several frames, and the preset's own look-ahead, would take 150 MB more at 1080p to save a seventh.
    "libx264": {**_X264, "preset": "veryfast", "crf": "16.5", "rc-lookahead": "3", "bf": "1"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "7", "row-mt": "1", "lag-in-frames": "0", "crf": "28", "b": "0"},
    "libx265": {"x265-params": "log-level=none"},
    "libvpx": {"deadline": "realtime", "b": "8M"},
}
_X264_BESIDE_PAINTER = (
    {"preset": "superfast"}
    if THREADS > 2
    else {"preset": "ultrafast", "x264-params": "cpu-independent=1:deblock=0,0", "threads": "1"}
)
"""The second takes half the time, and has a fifth more error at the same bitrate."""
_PROMPT_OPTIONS = {
    "libx264": {**_X264_BESIDE_PAINTER, "tune": "zerolatency", "crf": "20", "rc-lookahead": "0", "bf": "0"},
    "libx265": {"preset": "ultrafast", "tune": "zerolatency"},
    "libvpx": {"lag-in-frames": "0"},
}
_COUNTS_FRAMES = ("avi", "yuv4mpegpipe")
_BITS_PER_CHANNEL = 96_000
_KEYFRAME_S = 2
_THREADS = 4
"""Fixed, since an encoder's output depends on it."""
_SERVICE_BITS_PER_PIXEL, _SERVICE_BITS, _SERVICE_FPS = 0.15, (300_000, 6_000_000), 60
_SERVICE_RATES, _SERVICE_SOUND_BITS = (44100, 48000), 160_000


class Use(Enum):
    """What an output is for."""

    KEPT = auto()
    PROMPT = auto()
    """Each frame is given back before the next is taken."""
    SERVICE = auto()
    """Prompt, and as streaming services ask: an even frame rate and keyframes, a capped bitrate, and stereo."""
    WEBCAM = auto()
    """Untagged, so in BT.601, as readers of a webcam assume."""


@dataclass(frozen=True)
class Encoding:
    """How files, URLs and standard output are written. What is left out suits the format."""

    codecs: Sequence[str] = ()
    """FFmpeg's encoders: one for the picture, one for the sound, or both."""
    format: str | None = None
    bitrate: int | None = None
    """Bits a second. This and `options` are for the picture, or for the sound if it is alone."""
    options: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in self.codecs:
            try:
                av.Codec(name, "w")
            except ValueError:
                raise UsageError(f"{name}: no such codec; try libx264, ffv1, aac, libopus or flac") from None
        if self.format and not (self.format in av.formats_available and av.ContainerFormat(self.format).is_output):
            raise UsageError(f"{self.format}: no such format; try mp4, matroska, mpegts, nut or wav")

    def codec(self, container: OutputContainer, kind: str) -> str | None:
        """The encoder for "video" or "audio", or None if the format has no place for it."""
        defaults = _CODECS.get(container.format.name, (container.default_video_codec, container.default_audio_codec))
        default = defaults[kind == "audio"]
        chosen = next((name for name in self.codecs if av.Codec(name, "w").type == kind), default)
        return None if default == "none" else av.Codec(chosen, "w").name

    def add_video(self, container: OutputContainer, codec: str, like: Frame, use: Use) -> av.VideoStream:
        fps = like.origin.fps or (1 / (like.duration * like.time_base)).limit_denominator(1001)
        fps = min(fps, Fraction(_SERVICE_FPS)) if use is Use.SERVICE else fps
        stream = cast(av.VideoStream, container.add_stream(codec, fps))
        context, (width, height) = stream.cctx, like.picture.size
        formats = [found.name for found in context.codec.video_formats or []]
        context.pix_fmt = formats[0] if formats and "yuv420p" not in formats else "yuv420p"
        if codec in ("libx264", "libx265", "mjpeg") or use is Use.WEBCAM:  # these take only whole chroma samples
            width, height = max(2, width & ~1), max(2, height & ~1)
        context.width, context.height = width, height
        counted = use is Use.SERVICE or container.format.name in _COUNTS_FRAMES
        context.time_base = stream.time_base = 1 / fps if counted else like.time_base
        context.gop_size = max(1, round(_KEYFRAME_S * fps))
        context.thread_type, context.thread_count = "AUTO" if use is Use.KEPT else "SLICE", _THREADS
        if str(context.pix_fmt).startswith("yuv"):
            context.colorspace = BT601 if use is Use.WEBCAM or codec == "mjpeg" else matrix_for(like.picture.size[1])
            context.color_range = ColorRange.JPEG if codec == "mjpeg" else ColorRange.MPEG
            context.color_primaries = context.color_trc = BT709
        _open(context, self._video_options(codec, use, width * height * fps), self.options)
        return stream

    def add_audio(self, container: OutputContainer, codec: str, like: Block, use: Use, alone: bool) -> av.AudioStream:
        encoder, service = av.Codec(codec, "w"), use is Use.SERVICE and container.format.name == "flv"
        rates = _SERVICE_RATES if service else sorted(encoder.audio_rates or [like.rate])
        rate = next((found for found in rates if found >= like.rate), rates[-1])
        in_transport = container.format.name == "mpegts" and like.channels != 6  # its AAC holds no other surround
        channels = 2 if service else min(like.channels, 2) if codec == "libmp3lame" or in_transport else like.channels
        stream = cast(av.AudioStream, container.add_stream(codec, rate))
        context = stream.cctx
        context.layout, context.time_base = layout_for(channels), Fraction(1, rate)
        context.format = "s32" if codec == "flac" else next(iter(encoder.audio_formats or []), "fltp")
        if not encoder.lossless:
            usual = _SERVICE_SOUND_BITS if service else min(_BITS_PER_CHANNEL, 4 * rate) * channels
            context.bit_rate = (alone and self.bitrate) or usual
        _open(context, {}, self.options if alone else {})
        return stream

    def _video_options(self, codec: str, use: Use, pixels_per_s: Fraction) -> dict[str, str]:
        options = _OPTIONS.get(codec, {}) | ({} if use is Use.KEPT else _PROMPT_OPTIONS.get(codec, {}))
        bitrate = self.bitrate
        if use is Use.SERVICE:
            least, most = _SERVICE_BITS
            bitrate = bitrate or min(max(round(_SERVICE_BITS_PER_PIXEL * pixels_per_s), least), most)
            options |= {"maxrate": str(bitrate), "bufsize": str(bitrate)}
            options |= {"sc_threshold": "0"} if codec == "libx264" else {}
        if bitrate:
            options = {key: value for key, value in options.items() if key != "crf"} | {"b": str(bitrate)}
        return options


def _open(context: av.CodecContext, ours: Mapping[str, str], users: Mapping[str, str]) -> None:
    supported = context.supported_options
    known = [option.name for option in (*supported.private, *supported.generic)]
    for key in users.keys() - known:
        near = difflib.get_close_matches(key, known, 1)
        remedy = f"did you mean {near[0]}?" if near else f"see ffmpeg -h encoder={context.name}"
        raise UsageError(f"{context.name} has no option {key}; {remedy}")
    context.options = {**ours, **users}
    try:
        context.open()
    except av.FFmpegError:
        given = " ".join(f"{key}={value}" for key, value in users.items()) or "this size, rate or bitrate"
        raise UsageError(f"{context.name} does not take {given}; change that, or choose another codec") from None
