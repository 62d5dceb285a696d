"""The classes and operators for sound."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import reactivex
from reactivex import operators as ops

import cbmp
import operators
import stream
from benchmarks.speed.case import Case, Job, Turn, once
from benchmarks.speed.media import RECORDINGS, Sample
from benchmarks.speed.peers import LOOP

_CALLBACK, _LEVELS = 480, 8


def _parts(sample: Sample, size: int) -> list[np.ndarray]:
    return np.split(sample.data, range(size, len(sample.data), size))


def callbacks(sample: Sample, turn: Turn) -> None:
    """A minute as a game would ask for it, with a change of intensity each second."""
    times_s = np.zeros((3, (2 if sample.brief else 60) * sample.rate // _CALLBACK))
    for row in times_s:
        texture = cbmp.Texture(sample.data, sample.rate)
        with turn.over(len(times_s), "minute"):
            for call in range(len(row)):
                if call % 100 == 99:
                    texture.settings = texture.settings.changed({"intensity": 0.3 + 0.4 * (call // 100 % 2)})
                began_s = time.perf_counter()
                texture.read(_CALLBACK)
                row[call] = time.perf_counter() - began_s
        del texture  # or the peak would be that of two
    turn.notes["worst call {} ms"] = float(1000 * times_s.min(0).max())  # each call's least leaves noise out


def following(sample: Sample, turn: Turn) -> None:
    """Half a minute, in which the example is heard round and round."""
    parts, live = _parts(sample, _CALLBACK), cbmp.LiveTexture(sample.rate, sample.data.shape[1])
    with turn.over(0.5, "minute"):
        for call in range((2 if sample.brief else 30) * sample.rate // _CALLBACK):
            live.hear(parts[call % len(parts)])
            live.read(_CALLBACK)


def weaving(settings: Callable[[], object]) -> Job:
    """Ten minutes, with the example's analysis."""

    def job(sample: Sample, turn: Turn) -> None:
        parts = enumerate(_parts(sample, sample.rate))
        example = reactivex.from_iterable([operators.Block(part, n * sample.rate, sample.rate) for n, part in parts])
        enough = ops.take_while(lambda block: block.start_s < (2 if sample.brief else 600))
        with turn.over(10, "minute"):
            example.pipe(operators.texture(settings()), enough, ops.count()).run()

    return job


def layered():
    return operators.layer(operators.Control(cbmp.TextureSettings()), gain_db=-6)[1]


def wavelets(timed: str) -> Job:
    def job(sample: Sample, turn: Turn) -> None:
        shape = _LEVELS, sample.data.shape[1]
        steps = {"analysis": cbmp.WaveletAnalysis(*shape), "synthesis": cbmp.WaveletSynthesis(*shape)}
        for passing in _parts(sample, sample.rate)[:60]:
            turn.over(min(1, sample.count), "minute")
            for name, step in steps.items():
                with turn if name == timed else nullcontext():
                    passing = step(passing)

    return job


def looping(sample: Sample, turn: Turn) -> None:
    example = sample.data
    with turn.over(1, "minute"):
        stream.save_loop(turn.folder / "out.wav", cbmp.loop(example, sample.rate, 60), sample.rate)


def read(sample: Sample, _: Path) -> None:
    stream.source(sample.path, want="sound").pipe(ops.count()).run()


def case(name: str, job: Job, also: str = "") -> Case:
    return Case(name, job, RECORDINGS, LOOP, also)


CASES = [
    case("Texture, analysing its example", once(lambda sample, _: cbmp.Texture(sample.data, sample.rate))),
    case("Texture.read, 480 at a time", callbacks),
    case("LiveTexture, 480 at a time", following),
    case("texture", weaving(lambda: None), "Block Woven"),
    case("layer, into texture", weaving(layered)),
    case("WaveletAnalysis", wavelets("analysis"), "Coefficients"),
    case("WaveletSynthesis", wavelets("synthesis")),
    case("loop, and save_loop", looping),
    case("repair", once(lambda sample, _: cbmp.repair(sample.data, sample.rate))),
    case("spectrogram", once(lambda sample, _: cbmp.spectrogram(sample.data, sample.rate))),
    case("source, of sound", once(read)),
]
