"""Optical flow both ways, and where the two disagree (thesis 6.4.3)."""

from dataclasses import dataclass

import cv2
import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.errors import UsageError
from cbmp.heap import keep_freed_memory
from cbmp.kernels.jit import helper
from cbmp.kernels.lanes import Lanes, length
from cbmp.kernels.sampling import plain, vector_at
from cbmp.picture import Picture
from cbmp.vision.cuts import is_cut
from cbmp.vision.flow import CoarseFlow, refined, searchable
from cbmp.vision.pyramid import SHORT_SIDES, resized

_LEVEL = 2
_REVERSE = np.float32(-1 / SHORT_SIDES[_LEVEL - 1])
_STILL = 0.0003
"""Flow under this, in short sides, may be the estimator's noise."""
_EVIDENCE = 0.5
"""The squared grey levels that flow must explain before it is believed."""


@dataclass(frozen=True, eq=False)
class Motion:
    """How the picture moved since the frame before. Flows are (rows, columns, 2), in short sides."""

    forward: Floats
    """Where each place of the earlier frame went."""
    backward: Floats
    """Where each place of this frame came from."""
    elapsed_s: float
    camera_moves: float = 0
    """From 0 for a still camera to 1 when nearly all of the picture moves."""

    def __post_init__(self) -> None:
        for name in ("forward", "backward"):  # kernels read them unchecked
            flow = plain(np.asarray(getattr(self, name), np.float32))
            if flow.ndim != 3 or flow.shape[2] != 2 or min(flow.shape) < 2:
                raise UsageError(f"motion: {name} must be of shape (rows, columns, 2), from 2x2 up, not {flow.shape}")
            object.__setattr__(self, name, flow)


@helper
def occlusion(forward: Floats, backward: Floats, x: Lanes, y: Lanes) -> Lanes:
    """How far places of this frame miss themselves, followed back and then forward (eq. 6.20 and 6.21)."""
    back_x, back_y = vector_at(backward, x, y)
    on_x, on_y = vector_at(forward, x + back_x, y + back_y)
    return length(back_x + on_x, back_y + on_y)


class MotionEstimator:
    """Takes the frames of a video in turn."""

    def __init__(self) -> None:
        keep_freed_memory()  # all work on video starts here
        self._coarse = CoarseFlow()
        self._before: Picture | None = None

    def __call__(self, picture: Picture, elapsed_s: float) -> Motion | None:
        """The motion since the last picture, or None for the first of a shot."""
        before, self._before = self._before, picture
        if before is None or before.size != picture.size:
            return None
        old, new = before.pyramid.luma[_LEVEL], picture.pyramid.luma[_LEVEL]
        # One coarse search serves both ways. Each is refined alone, so they still disagree where something is hidden.
        guess = 2 * self._coarse(old, new)
        start, end = (searchable(each.pyramid.luma[_LEVEL - 1]) for each in (before, picture))
        forward, backward = (
            cv2.resize(flow / np.float32(SHORT_SIDES[_LEVEL - 1]), old.shape[::-1])
            for flow in (refined(start, end, guess), refined(end, start, -warp(guess, guess * _REVERSE)))
        )
        old, new = old.astype(np.float32), new.astype(np.float32)
        predicted = warp(old, backward)
        if is_cut(predicted, new):
            return None
        speeds = np.sort(np.hypot(*forward[::6, ::6].reshape(-1, 2).T))
        camera_moves = float(np.clip(speeds[len(speeds) // 5] / _STILL - 1, 0, 1))
        belief = cv2.merge([_belief(old, predicted, new, camera_moves)] * 2)
        return Motion(forward * belief, backward * belief, elapsed_s, camera_moves)


def warp(image: Array, backward: Floats) -> Array:
    """An image of the earlier frame, moved to where its content is now."""
    rows, columns = image.shape[:2]
    offsets = resized(backward, (columns, rows)) * np.float32(min(rows, columns))
    return cv2.remap(image, offsets, None, cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP, borderMode=cv2.BORDER_REPLICATE)


def _belief(old: Floats, predicted: Floats, new: Floats, camera_moves: float) -> Array:
    """0 to 1. Before a still camera, a blank wall's flow is a guess, so only flow that explains a change counts."""
    explained = cv2.GaussianBlur(np.square(new - old) - 1.1 * np.square(new - predicted), (9, 9), 0)
    return np.clip(explained / _EVIDENCE - 0.3, camera_moves, 1, dtype=np.float32)
