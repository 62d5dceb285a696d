"""The classes that take one picture."""

from collections.abc import Callable
from pathlib import Path

import cbmp
import stream
from benchmarks.speed.case import Case, Job, Turn, once
from benchmarks.speed.media import PHOTOGRAPHS, Sample
from benchmarks.speed.peers import SIFT, STYLIZATION


def after(prepare: Callable, work: Callable) -> Job:
    """`prepare` takes the RGB array, and is not timed. `work` takes what it gave."""

    def job(sample: Sample, turn: Turn) -> None:
        prepared = prepare(sample.data)
        with turn.over(1, "picture"):
            work(prepared)

    return job


def picture(rgb):
    return cbmp.Picture.from_rgb(rgb)


def loose_painting(rgb):
    return cbmp.Evolution(rgb).best


def generation(sample: Sample, turn: Turn) -> None:
    evolution = cbmp.Evolution(sample.data, cbmp.GeneticSettings(population=4) if sample.brief else None)
    evolution.step()  # the first is grown, and the rest are bred
    with turn.over(1, "step"):
        evolution.step()


def write_png(sample: Sample, folder: Path) -> None:
    stream.PictureFile(folder / "out.png").write_picture(sample.data)


def find_skin(picture) -> None:
    cbmp.skin_mask(cbmp.SkinDetector().still(picture), picture.size)


def find_faces(picture) -> list:
    return [face.box(picture.size) for face in cbmp.FaceDetector()(picture)]


def map_salience(sample: Sample, _: Path) -> None:
    cbmp.Salience()(sample.data).to_grey(sample.data.shape[1::-1])


def case(name: str, job: Job, also: str = "", peer: Case = STYLIZATION) -> Case:
    return Case(name, job, PHOTOGRAPHS, peer, also)


CASES = [
    case("read_picture", once(lambda sample, _: stream.read_picture(sample.path))),
    case("PictureFile, as PNG", once(write_png), "OutputFile"),
    case("Painter, a photograph", once(lambda sample, _: cbmp.Painter().paint_rgb(sample.data))),
    case("SkinDetector.still", after(picture, find_skin), "skin_mask"),
    case("FaceDetector", after(picture, find_faces), "Face Box", SIFT),
    case("Salience", once(map_salience), "SalienceMap"),
    case("Evolution, to its first painting", once(lambda sample, _: loose_painting(sample.data))),
    case("Evolution.step", generation),
    case("Painting.draw", after(loose_painting, lambda painting: painting.draw())),
    case("to_svg", after(loose_painting, lambda painting: cbmp.to_svg(painting))),
]
