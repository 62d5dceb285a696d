"""The face detector on people that it never saw, and what it does for the painter: python -m benchmarks.faces --help"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import reactivex
from cyclopts import App
from reactivex import operators as ops

from benchmarks.measure import cost_of, table
from cbmp import Picture
from cbmp.picture import NEUTRAL
from cbmp.vision.faces.detector import FaceDetector, Findings
from cbmp.vision.faces.face import Box, Face
from cbmp.vision.faces.mask import rough_mask
from cbmp.vision.faces.model import FaceModel
from cbmp.vision.faces.poses import steps_between
from cbmp.vision.faces.training import train_faces
from operators import Frame, paint, skin
from operators.items import Operator
from operators.vision.favour_faces import favour_faces
from stream import read_picture, source
from stream.labelled.boxes import Boxed, list_boxed

app = App(help=__doc__)

_FRAMES = 120
_THESIS = {0.6: 53.2, 0.8: 75.3, 1.0: 83.4, 1.2: 87.2, 1.4: 85.2}
"""Figure 3.21: the mean %TD over six rotations, at each scale."""


class Trial(NamedTuple):
    picture: Picture
    truth: Face

    def found_by(self, boxes: Iterable[Box]) -> bool:
        """Whether a box has its centre in the labelled one, and 0.25 to 2 times its area."""
        unit, aspect = min(self.picture.size), self.truth.aspect
        for x, y, width, height in boxes:
            pose = np.array([complex(x + width / 2, y + height / 2), (width * height) ** 0.5]) / unit
            across, down, growth, _ = steps_between(self.truth.pose, pose)
            if max(abs(across) / aspect**0.5, abs(down) * aspect**0.5) <= 0.5 and 0.25 <= np.exp(2 * growth) <= 2:
                return True
        return False

    def areas(self, mask: np.ndarray) -> list[int]:
        """What eq. 3.8 to 3.13 add up."""
        truth, found = self.truth.radii(*mask.shape) < 1, mask > 0
        both = truth & found
        true_detection = both.sum() > (truth | found).sum() / 2
        regions = cv2.connectedComponents(mask)[1]
        outside = ~(truth | np.isin(regions, np.unique(regions[both]))) if true_detection else ~truth
        return [true_detection, (found & outside).sum(), outside.sum(), both.sum(), truth.sum(), found.sum()]


def measures(areas: list[list[int]]) -> list[float]:
    """%TD, %FDA, recall and precision."""
    true_detections, false_area, outside, both, truth, found = np.sum(areas, axis=0)
    return [100 * true_detections / len(areas), 100 * false_area / outside, both / truth, both / found]


def turned(boxed: Boxed, degrees: float = 0, scale: float = 1) -> Trial:
    """On a black ground that holds the whole picture."""
    rgb, [(x, y, width, height)] = read_picture(boxed.path), boxed.boxes
    turn, (rows, columns) = scale * np.exp(1j * np.radians(degrees)), rgb.shape[:2]
    matrix = np.array([[turn.real, -turn.imag], [turn.imag, turn.real]])
    size = np.rint(abs(matrix) @ (columns, rows)).astype(int)
    shift = (size - matrix @ (columns, rows)) / 2
    rgb = cv2.warpAffine(rgb, np.column_stack([matrix, shift]), size.tolist())
    centre = turn * complex(x + width / 2, y + height / 2) + complex(*shift)
    return Trial(
        Picture.from_rgb(rgb), Face(centre / min(size), turn * (width * height) ** 0.5 / min(size), width / height, 1)
    )


def split(data: Path) -> tuple[list[Boxed], list[Boxed], list[Boxed]]:
    """What to train on, and the faces and backgrounds to test on: every third person and every third background."""
    pictures = list_boxed(data)
    faces = [boxed for boxed in pictures if boxed.boxes and int(boxed.person) % 3 == 0]
    backgrounds = [boxed for boxed in pictures if not boxed.boxes][::3]
    return [boxed for boxed in pictures if boxed not in faces + backgrounds], faces, backgrounds


def report_found(find: Callable[[Picture], list[Box]], faces: list[Boxed], backgrounds: list[Boxed]) -> None:
    def row(degrees: int) -> list[object]:
        trials = (turned(boxed, degrees) for boxed in faces)
        return [degrees, 100 * np.mean([trial.found_by(find(trial.picture)) for trial in trials])]

    table(["Degrees", f"% of {len(faces)} faces found"], map(row, range(0, 360, 30)))
    print(f"\nFalse faces in {len(backgrounds)} backgrounds:", sum(len(find(one.read()[0])) for one in backgrounds))


@app.command
def accuracy(data: Path, model: Path) -> None:
    """Train on two thirds of the people, into MODEL unless it exists, and test on the others."""
    training, faces, backgrounds = split(data)
    if not model.exists():
        fitting = cost_of(lambda: model.write_bytes(train_faces(map(Boxed.read, training)).to_bytes()), repeats=1)
        print(f"Trained in {fitting.cpu_s:.0f} s of CPU\n")
    fitted = FaceModel.from_bytes(model.read_bytes())
    ours, no_prior = FaceDetector(fitted), FaceDetector(fitted, prior=0)
    report_found(lambda picture: [face.box(picture.size) for face in ours(picture)], faces, backgrounds)

    def upright() -> Iterator[list[object]]:
        for name, detector in (("no prior", no_prior), ("prior", ours)):
            results: list[tuple[Trial, Findings]] = [
                (trial, detector.search(trial.picture)) for trial in map(turned, faces)
            ]
            alone = [trial.areas(rough_mask(found.features, [], found.size)) for trial, found in results]
            yield [f"Features alone, {name}", *measures(alone)]
            yield [f"With votes, {name}", *measures([trial.areas(found.mask()) for trial, found in results])]

    def at_scale(scale: float) -> list[object]:
        trials = (turned(boxed, 60 * index, scale) for index, boxed in enumerate(faces))  # the six angles in turn
        return [scale, _THESIS[scale], *measures([trial.areas(ours.search(trial.picture).mask()) for trial in trials])]

    heads = ["%TD", "%FDA", "Recall", "Precision"]
    print()
    table(["Upright", *heads], upright())
    print()
    table(["Scale", "Thesis's %TD", *heads], map(at_scale, _THESIS))


@app.command
def haar(data: Path) -> None:
    """The same test of OpenCV's Haar cascade, which needs OpenCV 4."""
    cascade = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_default.xml")
    report_found(lambda picture: [Box(*box) for box in cascade.detectMultiScale(picture.y, 1.1, 5)], *split(data)[1:])


@app.command
def painter(*videos: Path) -> None:
    """What faces change in a painting: the skin mask, and the error in grey levels where the face is."""

    def row(name: str, frames: list[Frame]) -> list[object]:
        changed, errors = [], []
        for frame, *both in zip(frames, painted(frames, skin()), painted(frames, favour_faces()), strict=True):
            changed.append(np.mean((both[0].skin > 0.5) != (both[1].skin > 0.5)))
            if (salience := both[1].salience) is not None:
                face = cv2.resize(salience, frame.picture.size) > 0.5
                errors.append([cv2.absdiff(one.picture.y, frame.picture.y)[face].mean() for one in both])
        return [
            name,
            100 * len(errors) / len(frames),
            100 * np.mean(changed),
            *(np.mean(errors, 0) if errors else "--"),
        ]

    def in_grey(frame: Frame) -> Frame:
        no_colour = np.full_like(frame.picture.u, NEUTRAL)
        return replace(frame, picture=Picture(frame.picture.y, no_colour, no_colour))

    def rows() -> Iterator[list[object]]:
        for video in videos:
            yield row(video.stem, frames := frames_of(video))
            yield row(f"{video.stem}, grey", list(map(in_grey, frames)))

    table(["Clip", "% of frames with a face", "% of mask changed", "Error without", "With faces"], rows())


def frames_of(video: Path) -> list[Frame]:
    return source(video).pipe(ops.filter(lambda item: isinstance(item, Frame)), ops.take(_FRAMES), ops.to_list()).run()


def painted(frames: list[Frame], step: Operator) -> list[Frame]:
    copies = (replace(frame, picture=Picture(*frame.picture.planes)) for frame in frames)  # with no cached pyramid
    return reactivex.from_iterable(copies).pipe(paint(skin=step), ops.to_list()).run()


if __name__ == "__main__":
    app()
