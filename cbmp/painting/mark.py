"""What the rasterizer draws."""

import numpy as np

_GEOMETRY = ["x", "y", "dx", "dy", "bend", "behind", "ahead", "half_width", "trim_head", "trim_tail"]
_SHADING = ["opacity", "spill", "pickup", "lens", "light_along", "light_across"]
MARK = np.dtype(
    [(name, np.float32) for name in _GEOMETRY + _SHADING]
    + [("colour", np.float32, 3), ("streak", np.float32, 3), ("brush", np.int32)]
)
"""One brush mark, in pixels. Its spine leaves (x, y) along the unit vector (dx, dy), runs from -`behind` to `ahead`,
and at distance u has swerved by `bend` u^2. A negative `half_width` mirrors the brush. A texel adds its slopes times
the light to Y, and its tint times `streak` to Y, U and V. The paint thins where Y differs from the guide, and ends at
`spill`. `trim_head` and `trim_tail` are the shares of the brush left out, so a chain of marks can show one brush.
`pickup` is the share of its Y that the paint takes from the guide. A mark with a `lens` shows the scene around (x, y)
in place of its colour, each pixel from that share of its distance."""
