"""The inputs: generated ones of several sizes, or the user's own."""

import mimetypes
import pickle
import shlex
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_MOST_FRAMES, _MOST_PIXELS = 120, 250e6
_UNITS = {"video": "frame", "image": "picture", "audio": "minute", "": "run"}


@dataclass(frozen=True)
class Sample:
    """An input as a job gets it: the file, and what it holds, already decoded."""

    kind: str
    path: Path
    decoded: Path
    count: float = 1
    """Of frames, pictures or minutes."""
    seconds: float = 0
    rate: int = 0
    brief: bool = False
    """Only a little of it is wanted, to warm up with."""

    @property
    def unit(self) -> str:
        return _UNITS[self.kind]

    @property
    def data(self) -> Any:
        """A list of frames, an RGB array, or (samples, channels)."""
        data = _loaded(self.decoded)
        if not self.brief:
            return data
        return data[:480, :640] if self.kind == "image" else data[: 2 * self.rate or 10]

    @property
    def held_mb(self) -> float:
        """The memory that `data` takes in this process."""
        return self.decoded.stat().st_size / 2**20 if _loaded.cache_info().currsize else 0


@cache
def _loaded(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)


@dataclass(frozen=True)
class Medium:
    name: str
    kind: str
    """video, image, audio, or nothing."""
    path: Path
    recipe: str | None = None
    """The arguments with which ffmpeg makes it, unless it is the user's."""

    def prepare(self, folder: Path) -> Sample:
        """It is decoded here, once, so that no decoder counts in a case's time or memory."""
        sample = Sample(self.kind, folder / self.path, folder / "decoded")
        if self.recipe:
            photographs = Path(find_spec("sklearn").origin).parent / "datasets" / "images"
            ffmpeg(*shlex.split(self.recipe), sample.path, cwd=photographs)
        if not self.kind:
            return sample
        data, sample = _decode(sample)
        with sample.decoded.open("wb") as file:
            pickle.dump(data, file, protocol=5)  # which loads an array with no second copy
        return sample


def _decode(sample: Sample) -> tuple[Any, Sample]:
    import numpy as np  # not at the top: a command's peak memory is at least that of the process that starts it
    from reactivex import operators as ops

    from cbmp import Picture
    from operators import Frame
    from stream import read_picture, source

    if sample.kind == "image":
        return np.ascontiguousarray(read_picture(sample.path)), sample
    if sample.kind == "audio":
        blocks = source(sample.path, want="sound").pipe(ops.to_list()).run()
        samples, rate = np.concatenate([block.samples for block in blocks]), blocks[0].rate
        return samples, replace(sample, count=len(samples) / rate / 60, seconds=len(samples) / rate, rate=rate)
    frames = (
        source(sample.path, want="picture")
        .pipe(
            ops.filter(lambda item: isinstance(item, Frame)),
            ops.take_while_indexed(lambda frame, n: n < min(_MOST_FRAMES, _MOST_PIXELS // frame.picture.y.size)),
            ops.map(lambda f: Frame(Picture(*map(np.array, f.picture.planes)), f.pts, f.time_base, f.duration)),
            ops.to_list(),
        )
        .run()
    )
    return frames, replace(sample, count=len(frames), seconds=frames[-1].end_s)


def ffmpeg(*arguments: object, cwd: Path | None = None) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *map(str, arguments)], cwd=cwd, check=True)


def found_in(paths: Iterable[Path]) -> Iterator[Medium]:
    """What a folder holds besides media is passed over."""
    for path in paths:
        for file in sorted(path.rglob("[!.]*")) if path.is_dir() else [path]:
            kind = (mimetypes.guess_type(file.name)[0] or "").partition("/")[0]
            if kind and kind in _UNITS:
                yield Medium(file.name, kind, file.absolute())
            elif file is path:
                raise SystemExit(f"{path}: is no folder, and is not named as a video, a photograph or a recording is")


_QUIET = """[0]scale=1280:720,loop=-1:1[ground]; [1]crop=330:330:150:40,loop=-1:1[flower];
    [ground][flower]overlay=480+12*sin(2*t):240+6*sin(3*t)"""
"""A camera on a stand, and a flower that sways."""
_BUSY = """[0]scale=2000:1334,loop=-1:1,crop=1440:960:280+270*sin(1.1*t):187+180*sin(1.7*t),
        rotate=0.12*sin(1.5*t):1280:720[ground];
    [1]crop=330:330:150:40,loop=-1:1,rotate=t[flower]; testsrc2=400x300:30[pattern];
    [ground][pattern]overlay=440+430*cos(t):380[both]; [both][flower]overlay=480+400*sin(1.4*t):200+150*cos(2*t)"""
"""A camera that swings and rolls, and two things that cross in front of it."""
_RAIN = """anoisesrc=c=pink:a=0.3:seed=1,tremolo=0.37:0.6[left]; anoisesrc=c=pink:a=0.3:seed=2,tremolo=0.23:0.6[right];
    anoisesrc=c=velvet:seed=3,highpass=3000,tremolo=5.3:1,tremolo=1.9:1,tremolo=0.7:1[drops];
    [left][right][drops]join=3:3.0,pan=stereo|c0=c0+0.2*c2|c1=c1+0.1*c2,
    volume=0:enable='between(t,1,1.05)'"""
"""Gusts and patter, with one dropout to repair."""


def _video(name: str, scene: str, size: str, frames: int) -> Medium:
    """Tagged as most video is. The photographs' own matrix and pixel shape would each cost a conversion."""
    matrix = "bt709" if int(size.partition("x")[2]) >= 720 else "smpte170m"
    inputs = "-framerate 30 -i china.jpg -framerate 30 -i flower.jpg"
    graph = f"{scene},scale={size}:out_range=tv:out_color_matrix={matrix},format=yuv420p,setsar=1,noise=c0s=5:c0f=t"
    encoding = f"-frames:v {frames} -preset superfast -colorspace {matrix}"
    return Medium(name, "video", Path("in.mp4"), f'{inputs} -lavfi "{graph}" {encoding}')


def _photograph(name: str, size: str) -> Medium:
    return Medium(name, "image", Path("in.jpg"), f"-i china.jpg -vf scale={size},setsar=1,noise=c0s=5 -q:v 3")


def _recording(name: str, seconds: int) -> Medium:
    return Medium(name, "audio", Path("in.flac"), f'-lavfi "{_RAIN}" -t {seconds} -sample_fmt s16')


GENERATED = {
    medium.name: medium
    for medium in [
        Medium("none", "", Path(), ""),
        _video("360p busy", _BUSY, "640x360", 60),
        _video("720p quiet", _QUIET, "1280x720", 120),
        _video("720p busy", _BUSY, "1280x720", 120),
        _video("1080p busy", _BUSY, "1920x1080", 120),
        _video("4K busy", _BUSY, "3840x2160", 30),
        _photograph("0.3MP", "640x480"),
        _photograph("12MP", "4000x3000"),
        _recording("2s", 2),
        _recording("20s", 20),
        _recording("10min", 600),
    ]
}
NOTHING, PHOTOGRAPHS, RECORDINGS = ["none"], ["0.3MP", "12MP"], ["2s", "10min"]
VIDEOS, HD, FULL_HD = ["360p busy", "4K busy"], ["720p busy"], ["1080p busy"]
ALL_VIDEOS = [name for name, medium in GENERATED.items() if medium.kind == "video"]
