"""The command line. Nothing heavy is imported here, as it would count in each command's peak memory."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.speed import training_sets
from benchmarks.speed.case import Case, Job, Turn
from benchmarks.speed.media import ALL_VIDEOS, FULL_HD, HD, NOTHING, PHOTOGRAPHS, RECORDINGS, VIDEOS, Sample
from benchmarks.speed.peers import INTERPRETER, LOOP, SIFT, STYLIZATION
from benchmarks.speed.programs import CBMP, time_program


def _words(line: str, sample: Sample, turn: Turn) -> list[str]:
    values = {"input": sample.path, "seconds": sample.seconds, "folder": turn.folder}
    return [*CBMP, *(word.format(**values) for word in line.split())]


def whole(line: str, status: int = 0) -> Job:
    return lambda sample, turn: time_program(_words(line, sample, turn), turn, status=status)


def over_input(line: str) -> Job:
    """Start-up included, for each frame, picture or minute of the input."""
    return lambda sample, turn: whole(line)(sample, turn.over(sample.count, sample.unit))


def frames(line: str) -> Job:
    """To a pipe, from the first frame on."""

    def job(sample: Sample, turn: Turn) -> None:
        words = _words(f"{line} --duration {{seconds}} -o -", sample, turn)
        time_program(words, turn.over(sample.count - 1, "frame"), streaming=True)
        turn.notes["{} fps"] = 1000 / turn.wall_ms

    return job


def hour_of_texture(sample: Sample, turn: Turn) -> None:
    time_program(_words("texture {input} --duration 3600 -o -", sample, turn), turn.over(60, "minute"), streaming=True)
    turn.notes["{} times real time"] = 3600 / turn.wall_s


def minute_of_loop(sample: Sample, turn: Turn) -> None:
    whole("texture {input} --loop --duration 60 -o {folder}/out.wav")(sample, turn.over(1, "minute"))


def first_run(sample: Sample, turn: Turn) -> None:
    os.environ["NUMBA_CACHE_DIR"] = str(cache := turn.folder / "kernels")
    whole("paint {input} --duration 0.5 -o -")(sample, turn)
    if not any(cache.rglob("*.*")):
        raise RuntimeError("it compiled nothing, so its cache of kernels was not empty")


def training(write_set: Callable[[Sample, Path], None], line: str) -> Job:
    def job(sample: Sample, turn: Turn) -> None:
        write_set(sample, turn.folder)
        whole(f"train {line} {{folder}} -o {{folder}}/model.npz")(sample, turn)

    return job


def command(name: str, job: Job, on: Sequence[str], peer: Case = STYLIZATION, also: str = "") -> Case:
    return Case(f"cbmp {name}", job, on, peer, also, environment={}, warms_up=False)


CASES = [
    command("--help", whole("--help"), NOTHING, INTERPRETER),
    command("styles", whole("styles"), NOTHING, INTERPRETER),
    command("devices", whole("devices"), NOTHING, INTERPRETER),
    command("demo --duration 2", whole("demo --duration 2 -o {folder}/out.mp4"), NOTHING, INTERPRETER),
    command("paint, no such file", whole("paint {folder}/no.mp4 -o -", 1), NOTHING, INTERPRETER, "CbmpError"),
    command("paint, wrong usage", whole("paint {folder}/no.mp4 --size 0 -o -", 2), NOTHING, INTERPRETER, "UsageError"),
    command("paint, first frame", whole("paint {input} --duration 0.01 -o -"), HD, INTERPRETER),
    command("paint, first run ever", first_run, HD, INTERPRETER),
    command("paint, to a pipe", frames("paint {input}"), ALL_VIDEOS),
    command("paint, to H.264", over_input("paint {input} --duration {seconds} -o {folder}/out.mp4"), VIDEOS),
    command("paint --faces", frames("paint {input} --faces"), FULL_HD),
    command("paint --salience", frames("paint {input} --salience"), FULL_HD),
    command("paint, a photograph", over_input("paint {input} -o {folder}/out.jpg"), PHOTOGRAPHS),
    command("skin, to a pipe", frames("skin {input}"), VIDEOS),
    command("skin, a photograph", over_input("skin {input} -o {folder}/out.png"), PHOTOGRAPHS),
    command("faces", over_input("faces {input}"), PHOTOGRAPHS, SIFT),
    command("salience", over_input("salience {input} -o {folder}/out.png"), PHOTOGRAPHS),
    command("evolve --generations 10", over_input("evolve {input} --generations 10 -o {folder}/out.jpg"), PHOTOGRAPHS),
    command("train skin, 100 steps", training(training_sets.skin, "skin --set steps=100"), PHOTOGRAPHS),
    command("train faces, 8 pictures", training(training_sets.faces, "faces"), PHOTOGRAPHS, SIFT),
    command("train salience", training(training_sets.salience, "salience"), PHOTOGRAPHS),
    command("texture, an hour to a pipe", hour_of_texture, [*RECORDINGS, "20s"], LOOP),
    command("texture --loop", minute_of_loop, RECORDINGS, LOOP),
    command("repair", over_input("repair {input} -o {folder}/out.wav"), RECORDINGS, LOOP),
]
