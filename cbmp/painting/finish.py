"""What is done to the picture once the strokes are drawn. Each function changes it in place."""

from functools import lru_cache

import cv2
import numpy as np

from cbmp.arrays import Array, Bytes, Real
from cbmp.kernels.blending import blend
from cbmp.kernels.jit import kernel
from cbmp.kernels.sampling import clip
from cbmp.painting.palette import yuv
from cbmp.painting.tables import Edges
from cbmp.picture import BLACK, NEUTRAL, WHITE, Picture
from cbmp.vision.bars import Bars
from cbmp.vision.pyramid import resized

_GRAIN_ROWS = 720

f32 = np.float32


def outline(picture: Picture, edges: Bytes, settings: Edges) -> None:
    """Blend a colour in through the edge mask, smoothed by a Hamming window (eq. 6.25)."""
    window = np.hamming(int(settings.softness * min(picture.size)) | 1)
    mask = cv2.sepFilter2D(cv2.resize(edges, picture.size), -1, window / window.sum(), window / window.sum())
    for plane, tone in zip(picture.planes, yuv(settings.colour, picture), strict=True):
        alpha = cv2.convertScaleAbs(resized(mask, plane.shape[::-1]), alpha=settings.outline)
        blend(plane, np.full_like(plane, round(tone)), alpha)


def grain(picture: Picture, strength: float) -> None:
    """Pigment gathers in the hollows of the paper, which shows most in middle tones."""
    _granulate(picture.y, _tooth(picture.size), f32(strength))


@lru_cache(maxsize=2)
def _tooth(size: tuple[int, int]) -> Array:
    rng, scale = np.random.default_rng(0), _GRAIN_ROWS / min(size)
    height = np.zeros(size[::-1], f32)
    for cell, weight in ((1.4, 30), (3, 22), (8, 7)):
        shape = [min(side, round(side * scale / cell)) for side in height.shape]
        shown = min(1, cell / scale / 1.4)  # a tooth finer than the pixels averages out
        height += cv2.resize(rng.standard_normal(shape, f32) * (weight * shown), size, interpolation=cv2.INTER_CUBIC)
    return height.clip(-127, 127, out=height).astype(np.int8)


@kernel
def _granulate(y: Bytes, tooth: Array, strength: Real) -> None:
    for row in range(y.shape[0]):
        for column in range(y.shape[1]):
            tone = f32(y[row, column])
            shown = (f32(WHITE + 4) - tone) * (tone + f32(20)) * f32(1 / 32000)
            tone += strength * shown * f32(tooth[row, column])
            y[row, column] = clip(tone, f32(BLACK), f32(WHITE)) + f32(0.5)


def clear_bars(picture: Picture, bars: Bars) -> None:
    for plane, tone, shrink in zip(picture.planes, (BLACK, NEUTRAL, NEUTRAL), (1, 2, 2), strict=True):
        left, right, top, bottom = (bar // shrink for bar in bars)
        rows, columns = plane.shape
        plane[:, :left] = plane[:, columns - right :] = plane[:top] = plane[rows - bottom :] = tone
