"""The one form that a picture has inside cbmp."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import cv2
import numpy as np

from cbmp.arrays import Array, Bytes
from cbmp.errors import UsageError
from cbmp.vision.pyramid import Pyramid

BLACK, WHITE, NEUTRAL = 16, 235, 128


def is_hd(height: int) -> bool:
    """Whether a player takes untagged video of this height for BT.709, and not BT.601."""
    return height >= 720


@lru_cache(16)
def rgb_to_yuv(height: int) -> Array:
    """The 4x4 affine matrix from 8-bit RGB to the planes of a picture of this height."""
    red, blue = (0.2126, 0.0722) if is_hd(height) else (0.299, 0.114)
    luma = np.array([red, 1 - red - blue, blue])
    u, v = (np.eye(3)[2] - luma) / (1 - blue), (np.eye(3)[0] - luma) / (1 - red)
    matrix = np.eye(4)
    matrix[:3, :3] = np.array([(WHITE - BLACK) * luma, 112 * u, 112 * v]) / 255
    matrix[:3, 3] = BLACK, NEUTRAL, NEUTRAL
    matrix.flags.writeable = False
    return matrix


@dataclass(frozen=True, eq=False)
class Picture:
    """8-bit Y, U and V planes in limited range, with U and V at half size.

    The matrix is the one that players assume for the size (`is_hd`), so the planes are right even in a
    container that cannot tag them.
    """

    y: Bytes
    u: Bytes
    v: Bytes

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.y.shape[1], self.y.shape[0]

    @property
    def planes(self) -> tuple[Bytes, Bytes, Bytes]:
        return self.y, self.u, self.v

    @cached_property
    def pyramid(self) -> Pyramid:
        return Pyramid(self.y, self.u, self.v)

    @classmethod
    def from_rgb(cls, rgb: Array) -> Self:
        if rgb.ndim != 3 or rgb.shape[2] != 3 or rgb.dtype != np.uint8 or not rgb.size:
            raise UsageError(f"a picture must be uint8 of shape (rows, columns, 3), not {rgb.dtype} {rgb.shape}")
        height, width, _ = rgb.shape
        y, u, v = cv2.split(cv2.transform(rgb, rgb_to_yuv(height)[:3]))
        half = (width + 1) // 2, (height + 1) // 2
        return cls(y, *(cv2.resize(plane, half, interpolation=cv2.INTER_AREA) for plane in (u, v)))

    @classmethod
    def from_grey(cls, grey: Bytes) -> Self:
        """From uint8 of shape (rows, columns), such as a mask."""
        u, v = np.full((2, *((side + 1) // 2 for side in grey.shape)), NEUTRAL, np.uint8)
        return cls(cv2.convertScaleAbs(grey, alpha=(WHITE - BLACK) / 255, beta=BLACK), u, v)

    def interleaved(self) -> Bytes:
        """(rows, columns, [Y, U, V]), all at full size."""
        return cv2.merge([self.y, cv2.resize(self.u, self.size), cv2.resize(self.v, self.size)])

    def to_rgb(self) -> Bytes:
        return cv2.transform(self.interleaved(), np.linalg.inv(rgb_to_yuv(len(self.y)))[:3])
