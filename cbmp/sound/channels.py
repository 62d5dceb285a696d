"""Which of a sound's channels are compared."""

import numpy as np

from cbmp.arrays import Floats


def sides(samples: Floats, match: str = "all") -> Floats:
    """The one or two channels that are compared. Surround is folded to left and right."""
    if match in ("left", "right"):
        return samples[:, :2][:, [0 if match == "left" else -1]]
    if samples.shape[1] <= 2:
        return samples
    return np.stack([np.einsum("tc->t", samples[:, side::2]) for side in (0, 1)], 1)


def folded(samples: Floats) -> Floats:
    """One or two channels as (samples,), in which opposed sides do not cancel."""
    return samples[:, 0] + 0.6 * samples[:, -1]
