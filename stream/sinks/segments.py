"""A long recording as a series of files."""

import math
import re
from collections import deque
from dataclasses import replace
from pathlib import Path

from cbmp import UsageError
from operators import Block, Frame
from operators.items import Item
from stream.sinks.encoding import Encoding
from stream.sinks.file import File
from stream.sinks.sink import Sink, Tracks


class Segments(Sink):
    """`show.mp4` gives show-0001.mp4, show-0002.mp4 and so on. The count goes on from the files that are there."""

    file: Path
    replaces = False

    def __init__(self, path: Path, encoding: Encoding, length_s: float) -> None:
        if not 1 <= length_s < math.inf:
            raise UsageError(f"--segment {length_s:g}: give 1 second or more")
        self.name, self.file, self._encoding, self._length_s = str(path), path, encoding, length_s
        self._files: deque[tuple[float, File]] = deque()
        """With their start times. The last but one stays open until its sound has caught up."""
        self._early: deque[Block] = deque()
        """Sound that is ahead of the picture, which decides where the cuts are."""

    def open(self, tracks: Tracks) -> None:
        self._tracks = tracks
        self._begin(0)

    def write(self, item: Item) -> None:
        if isinstance(item, Frame):
            if self._is_past_cut(item.start_s):
                self._begin(item.start_s)
            self._files[-1][1].write(item)
            while self._early and self._early[0].start_s < item.start_s:
                block = self._early.popleft()
                if block.end_s > item.start_s:
                    cut = math.ceil(item.start_s * block.rate)
                    self._early.appendleft(block.part(cut, block.pts + len(block.samples)))
                    block = block.part(0, cut)
                self._write_sound(block)
        elif self._tracks.frame:
            self._early.append(item)
        else:
            while item.end_s - (cut_s := self._files[-1][0] + self._length_s) > 0.5 / item.rate:
                self._write_sound(item.part(0, cut := round(cut_s * item.rate)))
                self._begin(cut_s)
                item = item.part(cut, item.pts + len(item.samples))
            self._write_sound(item)

    def close(self, failed: bool) -> None:
        try:
            while self._early and not failed:
                self._write_sound(self._early.popleft())
        finally:
            while self._files:
                self._files.popleft()[1].close(failed)

    def _is_past_cut(self, time_s: float) -> bool:
        return time_s // self._length_s > self._files[-1][0] // self._length_s

    def _write_sound(self, block: Block) -> None:
        start_s, newest = self._files[-1]
        cut = round(start_s * block.rate)
        if len(self._files) > 1:
            self._files[0][1].write(block.part(0, cut))
            if block.end_s >= start_s:
                self._files.popleft()[1].close(False)
        newest.write(block)

    def _begin(self, start_s: float) -> None:
        while len(self._files) > bool(self._tracks.block):
            self._files.popleft()[1].close(False)
        path = self.file
        pattern = re.compile(rf"{re.escape(path.stem)}-(\d+){re.escape(path.suffix)}", re.IGNORECASE)
        taken = [int(found[1]) for other in path.parent.iterdir() if (found := pattern.fullmatch(other.name))]
        file = File(path.with_stem(f"{path.stem}-{max(taken, default=0) + 1:04}"), self._encoding)
        self._files.append((start_s, file))
        file.open(replace(self._tracks, start_s=start_s))
