"""Settings and models: what is made, changed, saved and loaded."""

from collections.abc import Callable

import cbmp
import operators
from benchmarks.speed.case import Case, once
from benchmarks.speed.media import NOTHING
from benchmarks.speed.peers import INTERPRETER


def case(name: str, work: Callable[[], object]) -> Case:
    return Case(name, once(lambda *_: work()), NOTHING, INTERPRETER)


def model(name: str) -> Case:
    return case(
        f"{name}, saved and loaded", lambda: (kind := getattr(cbmp, name)).from_bytes(kind.shipped().to_bytes())
    )


CASES = [
    case("Style, saved and loaded", lambda: cbmp.Style.from_toml(cbmp.Style.named("oil").to_toml())),
    case("Control.change", lambda: operators.Control(cbmp.Style.named("oil")).change({"relief": 2})),
    case("TextureSettings.changed", lambda: cbmp.TextureSettings().changed({"intensity": 0.7})),
    case("SkinSettings.changed", lambda: cbmp.SkinSettings().changed({"threshold": 2})),
    case("GeneticSettings.changed", lambda: cbmp.GeneticSettings().changed({"generations": 5})),
    *map(model, ["SkinModel", "FaceModel", "SalienceModel"]),
]
