"""From a canvas to a picture: the strokes as lit marks over a ground."""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from cbmp.arrays import Array, Bytes, Real
from cbmp.kernels.jit import kernel
from cbmp.kernels.lanes import WIDTH, clamp, each, root, smaller, where
from cbmp.kernels.records import batch
from cbmp.painting import finish
from cbmp.painting.brushes import BRUSHES, BrushSet, atlas_for, count_of
from cbmp.painting.canvas import Canvas, Coat
from cbmp.painting.ground import blurred, guide, underpainting
from cbmp.painting.mark import MARK
from cbmp.painting.palette import darkest, yuv
from cbmp.painting.raster import rasterize
from cbmp.painting.style import Style
from cbmp.picture import WHITE, Picture
from cbmp.vision.bars import Bars


class Drawing(NamedTuple):
    """What a canvas looks like. It shares nothing that changes, so another thread may draw it."""

    style: Style
    picture: Picture
    marks: Array
    brushes: tuple[BrushSet, ...]
    widest_px: float
    edges: Bytes
    bars: Bars

    def draw(self, executor: Executor | None = None) -> Picture:
        style, atlas = self.style, atlas_for(self.widest_px, self.brushes)
        scene = self.picture if self.marks["lens"].any() else None
        soft = blurred(self.picture, style.ground.blur)
        ground, tones = underpainting(soft, style), guide(soft.y, self.picture.y, self.edges)
        painting = rasterize(self.marks, atlas, ground, tones, executor, scene)
        if style.edges.outline:
            finish.outline(painting, self.edges, style.edges)
        if style.ground.grain:
            finish.grain(painting, style.ground.grain)
        finish.clear_bars(painting, self.bars)
        return painting


class _Look(NamedTuple):
    """What all the marks of a coat share."""

    brushes: float
    half_width: float
    size_noise: float
    opacity: float
    spill: float
    pickup: float
    lens: float
    tone_noise: float
    hue_noise: float
    streaks: float
    pooling: float
    gleam: float
    darkest: float
    light_x: float
    light_y: float


def drawing(canvas: Canvas) -> Drawing:
    style, scale = canvas.style, min(canvas.picture.size)
    brushes = tuple(dict.fromkeys(coat.brush for coat in canvas.coats)) or ("ellipse",)
    paper = yuv(style.ground.colour, canvas.picture)
    marks, done = np.empty(sum(len(coat.strokes) for coat in canvas.coats), MARK), 0
    for coat in reversed(canvas.coats):
        first_brush = sum(map(count_of, brushes[: brushes.index(coat.brush)]))
        start, done = done, done + len(coat.strokes)
        _to_marks(coat.strokes.all, marks[start:done], float(scale), first_brush, paper, _look(style, coat))
    widest = max((coat.layer.width for coat in canvas.coats), default=0)
    return Drawing(style, canvas.picture, marks, brushes, scale * widest, canvas.regions.edges, canvas.bars)


def _look(style: Style, coat: Coat) -> _Look:
    layer, light = coat.layer, np.radians(style.light_deg)
    return _Look(
        brushes=float(count_of(coat.brush)),
        half_width=layer.width / 2,
        size_noise=0.0 if coat.brush == "ellipse" else 0.09,
        opacity=layer.opacity,
        spill=np.inf if coat.colours else layer.spill,
        pickup=0.0 if coat.colours else layer.pickup,
        lens=style.colour.window * layer.lens,
        tone_noise=layer.colour_noise,
        hue_noise=layer.colour_noise * style.hue_noise,
        streaks=style.streaks * layer.texture / 40,
        pooling=style.pooling * layer.texture / 127,
        gleam=style.gleam,
        darkest=darkest(style),
        light_x=float(-0.3 * layer.texture * style.relief * np.sin(light)),
        light_y=float(0.3 * layer.texture * style.relief * np.cos(light)),
    )


@kernel
def _to_marks(strokes: Array, marks: Array, scale: Real, first_brush: int, paper: Array, look: _Look) -> None:
    for i in range(0, len(strokes), WIDTH):
        stroke, mark = batch(strokes, i), batch(marks, i)
        dx, dy, (y, u, v), (noise_y, noise_u, noise_v) = stroke.dx, stroke.dy, stroke.colour, stroke.colour_noise
        mark.x, mark.y, mark.dx, mark.dy = stroke.x * scale, stroke.y * scale, dx, dy
        mark.bend, mark.behind, mark.ahead = stroke.bend / scale, stroke.behind * scale, stroke.ahead * scale
        side = where(stroke.angle_noise < 0, -1, 1)
        mark.half_width = side * look.half_width * scale * stroke.girth * (1 + look.size_noise * stroke.size_noise)
        mark.brush = first_brush + (stroke.brush + 0.5) * (look.brushes / BRUSHES)
        mark.opacity = look.opacity * stroke.presence
        mark.spill, mark.pickup, mark.lens = each(look.spill), each(look.pickup), each(look.lens)
        mark.trim_head = mark.trim_tail = each(0)
        # Dark paint shows little of its mixing, though it may gleam more than pale paint. Black shows nothing.
        tinted = root(clamp((y - look.darkest - 1) / 140, 0, 1))
        gleaming = root(clamp((y - look.darkest - 0.5) / 14, 0, 1)) * (1.45 - 0.72 / WHITE * y)
        shown = look.gleam * gleaming + (1 - look.gleam) * tinted * (1.15 - 0.35 / WHITE * y)
        mark.light_along = shown * (look.light_x * dx + look.light_y * dy)
        mark.light_across = side * shown * (look.light_y * dx - look.light_x * dy)
        u, v = u + tinted * look.hue_noise * noise_u, v + tinted * look.hue_noise * noise_v
        mark.colour = smaller(y + shown * look.tone_noise * noise_y, WHITE - 4), u, v
        mark.streak = (
            shown * look.streaks + tinted * root(tinted) * look.pooling * (y - paper[0]),
            tinted * (0.25 * look.streaks * noise_v + look.pooling * (u - paper[1])),
            tinted * (0.25 * look.streaks * noise_u + look.pooling * (v - paper[2])),
        )
