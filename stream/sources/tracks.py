"""Choosing the tracks that a player would."""

from typing import Literal

import av
from av.container import InputContainer
from av.stream import Disposition

from cbmp import CbmpError

Kind = Literal["picture", "sound"]

WANTED = {"picture": "a video or a photograph", "sound": "a recording", None: "a video, a photograph or a recording"}
_MOST_MEGAPIXELS = 200


def video_of(container: InputContainer, label: str) -> av.VideoStream | None:
    """Never cover art, and the default one before the largest."""
    videos = [found for found in container.streams.video if not found.disposition & Disposition.attached_pic]
    if not videos:
        return None
    if any(found.disposition & Disposition.dependent for found in videos):
        raise CbmpError(f"{label}: is a picture in tiles, as HEIC often is; export it as JPEG or PNG")
    video = max(videos, key=lambda found: (bool(found.disposition & Disposition.default), _pixels(found)))
    if not video.cctx:
        raise CbmpError(f"{label}: its picture's codec is unknown; convert it to H.264")
    if _pixels(video) > _MOST_MEGAPIXELS * 10**6:
        raise CbmpError(
            f"{label}: is {video.cctx.width}x{video.cctx.height}; scale it to {_MOST_MEGAPIXELS} megapixels or less"
        )
    return video


def audio_of(container: InputContainer) -> av.AudioStream | None:
    best = container.streams.best("audio")
    return (
        best
        if isinstance(best, av.AudioStream) and best.cctx and best.cctx.sample_rate and best.cctx.channels
        else None
    )


def _pixels(video: av.VideoStream) -> int:
    return video.cctx.width * video.cctx.height if video.cctx else 0
