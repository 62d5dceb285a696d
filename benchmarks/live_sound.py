"""Sound through a real sound server, beside the painter: python -m benchmarks.live_sound --help

It plays through a PulseAudio of its own, and so needs Linux and the packages in .ci/run.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import reactivex
from cyclopts import App
from reactivex import operators as ops

import operators
import stream
from benchmarks.measure import table
from cbmp import TextureSettings
from tests.support import scenes
from tests.support.collector import running
from tests.support.sound_server import SoundServer

app = App(help=__doc__)

RATE, STEP, LEVEL = 48000, 96, 0.1
STEP_MS = 1000 * STEP // RATE


@contextmanager
def beside(*command: str) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def sound_server() -> Iterator[SoundServer]:
    """This process, and all that it starts, use it from now on."""
    with tempfile.TemporaryDirectory() as folder:
        server = SoundServer(Path(folder))
        os.environ.update(server.env | {"HOME": os.environ["HOME"]})
        server.start()
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def playing(sound: reactivex.Observable, *recorder: str) -> Iterator[tuple[Callable[[int], np.ndarray], list]]:
    """From the first sound on: a function that gives the level of each of the next steps, and rows for the table."""
    picture = stream.demo_video().pipe(operators.paint())
    picture.pipe(ops.take(30)).run()  # it compiles now, if it has to
    with beside(*recorder) as recording:

        def levels(steps: int) -> np.ndarray:
            return np.frombuffer(recording.stdout.read(8 * STEP * steps), np.float32).reshape(steps, -1).std(1)

        began_s = time.monotonic()
        with running(picture, sound, to="speakers") as result:
            while not levels(5).any():
                assert not result.done(), result.exception()
            yield levels, (rows := [["First sound, s", time.monotonic() - began_s]])
    progress = result.result()
    table(["Figure", "Measured"], [*rows, ["Frames painted a second", progress.frames / progress.time_s]])


def underruns(levels: np.ndarray) -> list[list[object]]:
    """What is played is never silent, so each silence is an underrun."""
    silent = levels == 0
    return [
        [f"Underruns in {len(levels) * STEP / RATE:.0f} s", int((np.diff(silent, prepend=0) > 0).sum())],
        ["Their length in all, ms", STEP_MS * int(silent.sum())],
    ]


@app.command
def microphone(seconds: int = 600) -> None:
    """A texture of a noisy room, from microphone to speakers."""
    noise = "ffmpeg -v error -nostdin -f lavfi -i anoisesrc=c=pink:a=0.2 -f pulse -device room room"
    with sound_server() as server:
        for line in (
            "load-module module-null-sink sink_name=room norewinds=1",
            "set-default-source room.monitor",
            "set-default-sink t",
        ):
            subprocess.run(["pactl", *line.split()], check=True, stdout=subprocess.DEVNULL)
        sound = stream.microphone().pipe(operators.texture())
        with beside(*noise.split()), playing(sound, *server.recorder()) as (levels, rows):
            rows += underruns(np.concatenate([levels(RATE // STEP) for _ in range(seconds)]))


@app.command
def steering(changes: int = 40) -> None:
    """How soon a change of gain is heard."""
    control, rng = operators.Control(TextureSettings()), np.random.default_rng(0)
    hiss = (LEVEL * rng.standard_normal((5 * RATE, 2))).astype(np.float32)
    sound = reactivex.from_iterable(scenes.blocks(hiss, RATE)).pipe(operators.texture(control))
    with sound_server() as server, playing(sound, *server.recorder(), "--latency-msec=5") as (levels, rows):
        delays_ms, heard = [], []
        for _ in range(changes):
            heard.append(levels(rng.integers(200, 300)))
            changed_s = time.monotonic()
            control.change({"gain_db": -30})
            while not 0 < levels(1)[0] < 0.7 * LEVEL:
                pass
            delays_ms.append(1000 * (time.monotonic() - changed_s))
            control.change({"gain_db": 0})
        rows += [
            ["From a change to 3 dB of it, median, ms", float(np.median(delays_ms))],
            ["The same, worst, ms", max(delays_ms)],
            *underruns(np.concatenate(heard)),
        ]


if __name__ == "__main__":
    app()
