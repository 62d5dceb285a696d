"""How far evolution lowers a painting's error: python -m benchmarks.genetic PHOTO..."""

import copy
import sys
from pathlib import Path

from benchmarks.measure import table
from cbmp import Evolution
from stream import read_picture
from stream.cli.cores import all_cores


def gain(photo: str) -> list[object]:
    with all_cores() as executor:
        evolution = Evolution(read_picture(photo), executor=executor)
        paper = copy.copy(evolution.judge)
        paper.likeness = 0
        evolution.step()
        first = evolution.population[0]
        while not evolution.finished:
            evolution.step()
    last, best = evolution.population[0], [generation.best_error for generation in evolution.history]
    falls = 1 - last.error / first.error, 1 - paper(last.strokes).mean() / paper(first.strokes).mean()
    return [Path(photo).stem, len(best), best == sorted(best, reverse=True), *(f"{fall:.0%}" for fall in falls)]


if __name__ == "__main__":
    table(["Photograph", "Generations", "Never worse", "Error falls by", "Eq. 4.11 alone"], map(gain, sys.argv[1:]))
