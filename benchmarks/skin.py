"""Skin detectors on photographs that took no part in training: python -m benchmarks.skin DATA

DATA holds images/, masks/ and index.csv, with the columns stem, set (ccp or pratheepan) and tone.
"""

import argparse
import csv
import shutil
from pathlib import Path

import cv2
import numpy as np
from reactivex import operators as ops

from benchmarks.measure import cost_of, table
from cbmp import Picture
from cbmp.vision.skin.detector import SkinDetector, skin_mask
from cbmp.vision.skin.settings import SkinSettings
from operators import Frame, motion
from stream import source
from stream.labelled.masks import masked_photographs, read_masked

_GROUPS = "all", "light", "dark"


def index(data: Path) -> list[dict[str, str]]:
    """Each photograph's use. Every fifth of ccp is reported on, and the rest train. No pratheepan trains."""
    with (data / "index.csv").open() as file:
        rows = sorted(csv.DictReader(file), key=lambda row: (row["tone"], row["stem"]))
    uses = {"ccp": ["report", *["train"] * 4], "pratheepan": ["choose", "report", "report"]}
    return [
        {**row, "use": cycle[number % len(cycle)]}
        for name, cycle in uses.items()
        for number, row in enumerate(row for row in rows if row["set"] == name)
    ]


def detectors():
    def still(**settings):
        return SkinDetector(settings=SkinSettings(**settings)).still

    def ycrcb(picture):
        colours = cv2.cvtColor(picture.to_rgb(), cv2.COLOR_RGB2YCrCb)
        return cv2.inRange(colours, (0, 133, 77), (255, 173, 127)) / np.float32(255)

    return {
        "YCrCb thresholds": ycrcb,
        "Bi-Gaussian": still(method="gaussian", threshold=5, smoothness=0),
        "Bi-Gaussian, cut": still(method="gaussian", threshold=5),
        "Histogram, cut": still(method="histogram", threshold=5),
        "Network alone": still(adaptation=0, smoothness=0),
        "Default": still(),
        "Default, as for video": SkinDetector(),
    }


def accuracy(data: Path, use: str) -> None:
    """F1 of all the pixels of a group of photographs."""
    files = {pair[0].stem: pair for pair in masked_photographs(data)}
    rows = [row for row in index(data) if row["use"] == use]
    photographs = [read_masked(*files[row["stem"]]) for row in rows]
    groups = {
        f"{name} {tone}": np.array([name in ("both", row["set"]) and tone in ("all", row["tone"]) for row in rows])
        for name in ("both", "ccp", "pratheepan")
        for tone in _GROUPS
    }
    groups = {name: chosen for name, chosen in groups.items() if chosen.any()}

    def scores(detect):
        tallies = []
        for rgb, truth in photographs:
            picture = Picture.from_rgb(rgb)
            found = skin_mask(detect(picture), picture.size) > 0
            tallies.append((2 * (found & truth).sum(), found.sum() + truth.sum()))
        return [float(np.divide(*np.array(tallies)[chosen].sum(0))) for chosen in groups.values()]

    heads = ["Detector", *(f"{name} ({chosen.sum()})" for name, chosen in groups.items())]
    table(heads, ([name, *scores(detect)] for name, detect in detectors().items()))


def speed(video: Path) -> list[object]:
    only_frames = ops.filter(lambda item: isinstance(item, Frame))
    frames = source(video).pipe(only_frames, ops.take(120), motion(), ops.to_list()).run()
    passes = []
    for detect in SkinDetector(), SkinDetector(), SkinDetector():
        passes.append([cost_of(lambda f=frame, d=detect: d(f.picture, f.motion), 1).cpu_s for frame in frames])
    ms, rgb = 1000 * np.min(passes, 0), frames[0].picture.to_rgb()
    return [video.stem, ms.mean(), ms.max(), 1000 * cost_of(lambda: cv2.stylization(rgb), 1).cpu_s / ms.mean()]


def export(data: Path, folder: Path) -> None:
    training = {row["stem"] for row in index(data) if row["use"] == "train"}
    for pair in masked_photographs(data):
        for file in pair if pair[0].stem in training else ():
            (folder / file.parent.name).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / file.parent.name / file.name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--use", choices=["report", "choose"], default="report", help="which photographs to score")
    parser.add_argument("--export", type=Path, help="copy the training photographs to this folder instead")
    parser.add_argument("--videos", type=Path, nargs="+", help="time the detector on these instead")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    if arguments.export:
        export(arguments.data, arguments.export)
    elif arguments.videos:
        heads = ["Clip", "CPU ms a frame", "Slowest frame", "Times faster than cv2.stylization"]
        table(heads, map(speed, arguments.videos))
    else:
        accuracy(arguments.data, arguments.use)
