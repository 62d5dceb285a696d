"""The salience of each pixel: rare, visible and of a class that matters (eq. 4.1)."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from cbmp.arrays import Array, Bytes, Floats
from cbmp.blas import one_blas_thread
from cbmp.threads import THREADS, together
from cbmp.vision.salience.classifier import CLASSES, SalienceModel
from cbmp.vision.salience.context import context
from cbmp.vision.salience.rarity import Eigenmodel, rarity
from cbmp.vision.salience.rings import Neighbourhoods, rings, round_the_rings
from cbmp.vision.salience.scale import at_area, checked_rgb, scaled, size_of
from cbmp.vision.salience.visibility import visibility

AREA = 768 * 512


@dataclass(frozen=True, eq=False)
class SalienceMap:
    """Maps from 0 to 1 over the whole picture, at the size of the analysis."""

    salience: Floats
    classes: Floats
    """(rows, columns, [edge, ridge, corner]): the posteriors."""

    def to_grey(self, size: tuple[int, int]) -> Bytes:
        return scaled(cv2.convertScaleAbs(self.salience, alpha=255), size)

    def to_rgb(self, size: tuple[int, int]) -> Bytes:
        """Edges in red, ridges in green and corners in blue (figure 4-2)."""
        brightness = self.salience / np.maximum(self.classes.max(2), 1e-6)
        return scaled(cv2.convertScaleAbs(self.classes * brightness[..., None], alpha=255), size)


class Salience:
    """Takes an RGB picture of any size, and analyses it at about `area` pixels."""

    def __init__(self, model: SalienceModel | None = None, executor: Executor | None = None, area: int = AREA) -> None:
        self.model = model or SalienceModel.shipped()
        self._executor, self._area = executor, area

    def __call__(self, rgb: Array, mask: Array | None = None) -> SalienceMap:
        """`mask` is a grey uint8 image of any size. Mid-grey changes nothing, black damps fully and white raises."""
        with one_blas_thread():
            return self._measure(at_area(checked_rgb(rgb), self._area), mask)

    def _measure(self, rgb: Bytes, mask: Array | None) -> SalienceMap:
        windows = Neighbourhoods(rgb)
        eigenmodel, bands = Eigenmodel(windows), windows.bands()
        maps = np.empty((2 + len(CLASSES), *windows.shape), np.float32)

        def analyse(share: int) -> None:
            for band in bands[share::THREADS]:
                signals = rings(seen := windows[band])
                around = round_the_rings(signals)
                found = eigenmodel.distance(seen), visibility(signals, around), self.model.classify(around)
                maps[:, band] = np.vstack(found).reshape(len(maps), -1, windows.shape[1])

        together(self._executor, *[partial(analyse, share) for share in range(THREADS)])
        distance, visible, classes = maps[0], maps[1], maps[2:-1]
        standing = rarity(distance) * cv2.resize(context(rgb), size_of(rgb))
        if mask is not None:
            push = scaled(mask, size_of(rgb)) * np.float32(2 / 255) - 1
            standing = standing * (1 - abs(push)) + np.maximum(push, 0)
        return SalienceMap(standing * visible * classes.max(0), cv2.merge(list(classes)))
