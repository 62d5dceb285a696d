"""The median of a mask in space and in time, along the motion (thesis 6.4.1)."""

import cv2
import numpy as np

from cbmp.arrays import Array, Bytes, Floats
from cbmp.errors import UsageError
from cbmp.vision.motion import Motion, warp
from cbmp.vision.pyramid import resized

SKIN_SPAN_S, SKIN_WINDOW = 0.18, 0.02
"""The thesis's window for skin: 5 frames at 25 a second, and 11 pixels in 576."""
_MOST_FRAMES = 16


class TemporalMedian:
    """Takes a video's masks in turn. The window trails, over `span_s` seconds and `window` short sides."""

    def __init__(self, span_s: float = SKIN_SPAN_S, window: float = SKIN_WINDOW) -> None:
        if not (0 <= span_s <= 1 and 0 <= window <= 1):
            raise UsageError(f"median: span_s and window must be from 0 to 1, not {span_s} and {window}")
        self.span_s, self.window = span_s, window
        self._past: list[Bytes] = []
        self._ages_s: list[float] = []

    def __call__(self, mask: Array, motion: Motion | None) -> Array:
        """A mask is floats from 0 to 1 or bytes from 0 to 255, and the result has only those two values.

        With no motion, a new shot begins.
        """
        votes = mask if mask.dtype == np.uint8 else cv2.convertScaleAbs(mask.astype(np.float32), alpha=255)
        ages_s = [age_s + motion.elapsed_s for age_s in self._ages_s] if motion else []
        ages_s = [age_s for age_s in ages_s if age_s <= self.span_s][: _MOST_FRAMES - 1]
        past = [resized(old, mask.shape[::-1]) for old in self._past[: len(ages_s)]]
        if motion and past:
            past = _moved(past, resized(motion.backward, mask.shape[::-1]))
        self._past, self._ages_s = [votes, *past], [0.0, *ages_s]

        # The median of two values is the majority. The newest mask breaks a tie.
        side, total = int(self.window * min(mask.shape)) | 1, votes * np.float32(1.01)
        for old in past:
            cv2.accumulate(old, total)
        majority = cv2.blur(total, (side, side)) > 127.5 * (len(past) + 1.01)
        return majority * np.uint8(255) if mask.dtype == np.uint8 else majority.astype(np.float32)


def _moved(masks: list[Bytes], backward: Floats) -> list[Bytes]:
    """OpenCV warps four channels in the time of one, and two or three more slowly."""
    fours = (cv2.merge((4 * masks[i : i + 4])[:4]) for i in range(0, len(masks), 4))
    return [mask for four in fours for mask in cv2.split(warp(four, backward))][: len(masks)]
