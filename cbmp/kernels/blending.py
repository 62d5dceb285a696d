"""Mixing two planes through a mask."""

import numpy as np

from cbmp.arrays import Bytes
from cbmp.kernels.jit import kernel
from cbmp.kernels.sampling import plain

f32 = np.float32


def blend(under: Bytes, over: Bytes, alpha: Bytes, left: int = 0, top: int = 0) -> None:
    """Change `under` to `over` where alpha is 255, and leave it where alpha is 0. Alpha lies at `left` and `top`."""
    _blend(under, plain(over), plain(alpha), left, top)


@kernel
def _blend(under: Bytes, over: Bytes, alpha: Bytes, left: int, top: int) -> None:
    for row in range(len(alpha)):
        below, above, shares = under[top + row][left:], over[top + row][left:], alpha[row]
        for i in range(len(shares)):
            tone = f32(below[i])
            below[i] = np.int32(tone + f32(shares[i]) * f32(1 / 255) * (f32(above[i]) - tone) + f32(0.5))
