"""What `cbmp salience` and `cbmp evolve` both read."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cyclopts import Parameter

from cbmp import CbmpError

if TYPE_CHECKING:
    from cbmp.arrays import Bytes
    from cbmp.vision.salience.classifier import SalienceModel


@Parameter(name="*", group="Salience")
@dataclass(kw_only=True)
class SalienceInputs:
    mask: str | None = None
    """A grey picture in the photograph's shape. White raises salience, black damps it, and mid-grey leaves it."""
    model: Path | None = None
    """A file from `cbmp train salience`."""

    def names(self, photo: str) -> list[str | Path]:
        return [name for name in (photo, self.mask, self.model) if name]

    def read(self, photo: str) -> tuple[Bytes, Bytes | None, SalienceModel | None]:
        """The photograph, the mask and the model."""
        import cv2

        from cbmp.vision.salience.classifier import SalienceModel
        from stream import read_picture
        from stream.models import read_model

        model = read_model(self.model, SalienceModel.from_bytes) if self.model else None
        rgb, mask = read_picture(photo), None
        if self.mask:
            mask = cv2.cvtColor(read_picture(self.mask), cv2.COLOR_RGB2GRAY)
            (rows, columns), (height, width) = mask.shape, rgb.shape[:2]
            if not 0.95 < columns * height / (rows * width) < 1.05:
                raise CbmpError(f"{self.mask}: is {columns}x{rows}; give it the photograph's shape, {width}x{height}")
        return rgb, mask, model
