"""Reading the tracks of anything that FFmpeg opens."""

import heapq
import math
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
from av.container import InputContainer

from cbmp import CbmpError
from cbmp.threads import THREADS
from operators import Block, Frame, Origin
from operators.items import Item
from stream.media.failures import explaining
from stream.media.names import is_on_disk, is_recorded
from stream.sources.audio import AudioTrack
from stream.sources.damage import Damage
from stream.sources.decoding import Track, ahead, decode
from stream.sources.framing import Framing
from stream.sources.tracks import WANTED, Kind, audio_of, video_of
from stream.sources.video import VideoTrack

_SOUND_LEAD_S = 0.5
"""A file's sound comes this long before its picture, so that speakers never wait for a frame."""
_FULL_HD = 1920 * 1088


class Reader:
    """Each `read` opens the source anew. Later ones keep to the tracks, size and rates of the first."""

    def __init__(
        self, open_: Callable[[], InputContainer], origin: Origin, framing: Framing, want: Kind | None
    ) -> None:
        self._open, self._origin, self._framing, self._want = open_, origin, framing, want
        self._sound: Block | None = None
        self._begun = False

    def read(self) -> Generator[Item]:
        origin = self._origin
        is_file = is_on_disk(origin.file)
        with ExitStack() as stack:
            container = stack.enter_context(self._open())
            stack.enter_context(explaining(origin.name, "it was cut off"))
            video, audio = self._choose(container)
            start_s, tracks = Fraction(container.start_time or 0, av.time_base), dict[int, Track]()
            if video:
                tracks[video.index] = VideoTrack(video, start_s, self._framing, origin)
                _share_decoding(video.cctx, is_file)
            if audio and self._sound:
                tracks[audio.index] = AudioTrack(self._sound, start_s)
                yield self._sound
            damage = Damage(container, [stream for stream in (video, audio) if stream])
            if is_file and video:
                items = ahead(decode(container, {video.index: tracks.pop(video.index)}, damage))
            else:
                items = decode(container, tracks, damage, origin.live)
            stack.enter_context(closing(items))
            if is_file and video and audio:  # with a reader each, it does not matter how the file interleaves them
                items = self._in_turn(items, decode(stack.enter_context(self._open()), tracks, damage))
            reached_s = yield from self._watched(items)
            if not origin.live or origin.played:
                rounding_s = 1 / self._framing.fps if self._framing.fps else 0
                damage.report(origin.name, reached_s + rounding_s)

    def _choose(self, container: InputContainer) -> tuple[av.VideoStream | None, av.AudioStream | None]:
        origin, want = self._origin, self._want
        video = video_of(container, origin.name) if want != "sound" else None
        audio = audio_of(container)
        if not {"picture": video, "sound": audio, None: video or audio}[want]:
            raise CbmpError(f"{origin.name}: has no {want or 'picture or sound'}; give {WANTED[want]}")
        if not self._begun:
            origin.has_picture = video is not None
            origin.photographic = container.format.name.endswith(("image2", "_pipe")) and not origin.live
            # A live server may name a length that it does not mean.
            finite = not origin.live or is_recorded(origin.name)
            origin.duration_s = container.duration / av.time_base if container.duration and finite else None
            if audio:
                self._sound = Block(np.zeros((0, audio.cctx.channels), np.float32), 0, audio.cctx.sample_rate, origin)
        return video if origin.has_picture else None, audio if self._sound else None

    def _watched(self, items: Iterator[Item]) -> Generator[Item, None, float]:
        """Pass the items on, and return the time that they reached."""
        reached_s, has_picture = 0.0, self._origin.has_picture
        for item in items:
            if isinstance(item, Frame) and not self._framing.size:
                self._framing = replace(self._framing, size=item.picture.size)
            if item.end_s > item.start_s:
                reached_s = max(reached_s, item.end_s)
                self._begun |= isinstance(item, Frame) == has_picture
            yield item
        if not self._begun:
            raise CbmpError(f"{self._origin.name}: is empty or damaged; give {WANTED[self._want]}")
        return reached_s

    def _in_turn(self, frames: Iterator[Item], blocks: Iterator[Item]) -> Generator[Item]:
        """If the sound ends first, empty blocks say so, and a mix need not wait for more."""
        assert self._sound
        heard_s = 0.0
        for item in heapq.merge(
            frames, blocks, key=lambda item: item.start_s - _SOUND_LEAD_S * isinstance(item, Block)
        ):
            if isinstance(item, Block):
                heard_s = item.end_s
            elif heard_s < item.start_s + _SOUND_LEAD_S / 2:
                yield self._sound.later(min(item.start_s + _SOUND_LEAD_S, self._origin.duration_s or math.inf))
            yield item


def _share_decoding(decoder: av.VideoCodecContext, is_file: bool) -> None:
    """Threads that work on several frames hold each one back until the next arrives, which only a file has ready.

    They also cost time and memory, so on two cores they are worth having only for a picture that is very large.
    """
    decoder.thread_type = "AUTO" if is_file else "SLICE"
    decoder.thread_count = THREADS if THREADS > 2 or decoder.width * decoder.height > _FULL_HD else 1
