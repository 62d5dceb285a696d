"""Reading the file of a fitted model. `OutputFile` writes one."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from cbmp import CbmpError
from cbmp.models import LIMIT_BYTES
from stream.media.failures import explaining

Model = TypeVar("Model")


def read_model(path: Path, parse: Callable[[bytes], Model]) -> Model:
    """`parse` is a model's `from_bytes`."""
    with explaining(str(path), "check the model's name"), path.open("rb") as file:
        data = file.read(LIMIT_BYTES)
    try:
        return parse(data)
    except CbmpError as error:
        raise CbmpError(f"{path}: {error}") from None
