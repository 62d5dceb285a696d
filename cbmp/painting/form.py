"""A layer's settings as the kernels take them."""

from typing import NamedTuple

import numpy as np

from cbmp.painting.canvas import Canvas, Coat

f32 = np.float32


class Form(NamedTuple):
    half_width: np.float32
    reach: np.float32
    angle_noise: np.float32
    curve: np.float32
    edge_stop: np.float32
    elliptical: bool


def form_of(canvas: Canvas, coat: Coat) -> Form:
    layer, style = coat.layer, canvas.style
    half_width = layer.width / 2
    values = half_width, half_width * layer.length, np.radians(layer.angle_noise_deg), style.curve, style.edge_stop
    a, b, c, d, e = map(f32, values)
    return Form(a, b, c, d, e, coat.brush in ("ellipse", "dot", "wash"))
