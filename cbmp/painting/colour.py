"""The colour of each stroke, smoothed in space and in time (thesis 6.5)."""

import cv2
import numpy as np

from cbmp.arrays import Array, Bytes, Floats, Real
from cbmp.kernels.jit import kernel
from cbmp.kernels.lanes import WIDTH, bits, clamp, larger, load, root, smaller, store, where
from cbmp.kernels.records import batch
from cbmp.kernels.sampling import colour_at, vector_at
from cbmp.painting.canvas import Canvas, Coat
from cbmp.painting.filters import MEAN_FRAMES, THESIS_FPS, butterworth
from cbmp.painting.spine import Spine, on_spine
from cbmp.painting.tables import Colour
from cbmp.vision.pyramid import level_for, resized

_NOISE = np.float32(2.2)
_EVENT = np.float32(10)
"""Changes of colour, in grey levels, that are ignored and that are followed at once."""
_TREMBLING = np.float32(0.2)
"""The share of a stroke's contrast that is ignored too, since a shift too small to see changes it that much."""
_MOVING_GAIN, _MOVING = np.float32(0.65), np.float32(0.0006)
"""Motion hides noise, so small changes are followed this fast where the camera moves, or the flow is twice this."""

f32 = np.float32


def smooth_colour(canvas: Canvas) -> None:
    """Sample the colour under each stroke, and pass it through the stroke's own filter."""
    settings = canvas.style.colour
    spread, accent = f32(0.15 if settings.sampling == "spine" else 0), f32(canvas.style.accent)
    flow, camera_moves = (canvas.motion.backward, canvas.motion.camera_moves) if canvas.motion else (canvas.velocity, 0)
    for coat in canvas.coats:
        strokes, samples = coat.strokes.all, np.empty((4, len(coat.strokes) + WIDTH), f32)
        _sample(strokes, *_windowed(coat, settings), spread, accent, samples)
        if settings.filter == "adaptive":
            _adapt(strokes, samples, f32(canvas.ease(settings.smoothing_s)), flow, f32(camera_moves))
        else:
            _filter(strokes, samples, *_taps(settings, canvas.motion.elapsed_s if canvas.motion else 0))


def _windowed(coat: Coat, settings: Colour) -> tuple[Array, Array]:
    """The picture averaged over a stroke's window (eq. 6.23), and over its surroundings."""
    width = coat.layer.width * {"spine": 1 / 4, "point": 0}.get(settings.sampling, settings.window / 4)
    own, other = coat.picture.pyramid.colour, (coat.colours or coat.picture).pyramid.colour
    levels = level_for(width), min(coat.level + 1, len(own) - 1)
    colour, surroundings = (resized(other[level], own[level].shape[1::-1]) for level in levels)
    if settings.sampling in ("hamming", "mean"):
        side = int(settings.window * coat.layer.width * min(colour.shape[:2])) | 1
        window = np.hamming(side) if settings.sampling == "hamming" else np.ones(side)
        colour = cv2.sepFilter2D(colour, -1, window / window.sum(), window / window.sum())
    return colour, surroundings


def _taps(settings: Colour, elapsed_s: float) -> tuple[Floats, int]:
    """The weights of a sample and of a stroke's memory, and where in that memory past outputs begin."""
    if settings.filter == "butterworth":
        inputs, outputs = butterworth(min(0.99, settings.cutoff * THESIS_FPS * elapsed_s))
        return np.concatenate([inputs, -outputs], dtype=f32), len(outputs)
    taps = np.ones(MEAN_FRAMES) / MEAN_FRAMES if settings.filter == "mean" else np.eye(MEAN_FRAMES)[0]
    return taps.astype(f32), MEAN_FRAMES


@kernel
def _sample(strokes: Array, colour: Bytes, surroundings: Bytes, spread: Real, accent: Real, samples: Floats) -> None:
    """Y, U and V: the mean of two places on the spine, pushed away from what lies around it. Then the contrast."""
    rows, columns, _ = colour.shape
    scale, room = min(rows, columns), samples.shape[1]
    for i in range(0, len(strokes), WIDTH):
        stroke = batch(strokes, i)
        spine = Spine(stroke.x, stroke.y, stroke.dx, stroke.dy, stroke.bend)
        tail, head = on_spine(spine, stroke.ahead * spread), on_spine(spine, stroke.behind * -spread)
        ahead, behind = colour_at(colour, tail[0], tail[1]), colour_at(colour, head[0], head[1])
        around = colour_at(surroundings, spine.x, spine.y)
        for plane in range(3):
            mean = 0.5 * (ahead[plane] + behind[plane])
            store(samples, plane * room + i, mean + (mean - around[plane]) * accent)
        store(samples, 3 * room + i, abs(0.5 * (ahead[0] + behind[0]) - around[0]))
        outside = bits((spine.x < 0) | (spine.x * scale > columns) | (spine.y < 0) | (spine.y * scale > rows))
        for lane in range(min(WIDTH, len(strokes) - i) if outside else 0):
            if outside >> lane & 1 and strokes[i + lane].coloured:  # what it stood for is out of sight
                for plane in range(3):
                    samples[plane, i + lane] = strokes[i + lane].colour[plane]


@kernel
def _adapt(strokes: Array, samples: Floats, ease: Real, flow: Floats, camera_moves: Real) -> None:
    """A first-order filter that opens with the size of the change: noise is held back and a blink is not."""
    room = samples.shape[1]
    for i in range(0, len(strokes), WIDTH):
        stroke = batch(strokes, i)
        (y, u, v), coloured = stroke.colour, stroke.coloured
        dy, du, dv = load(samples, i) - y, load(samples, room + i) - u, load(samples, 2 * room + i) - v
        change = root(dy * dy + du * du + dv * dv)
        excess = larger(change - _NOISE - _TREMBLING * load(samples, 3 * room + i), 0)
        flow_x, flow_y = vector_at(flow, stroke.x, stroke.y)
        least_gain = _MOVING_GAIN * clamp((abs(flow_x) + abs(flow_y)) / _MOVING - 1, camera_moves, 1)
        gain = clamp(ease * smaller(excess / _NOISE, 1) + excess * excess / _EVENT**2, least_gain, 1)
        stroke.unrest += where(coloured, gain * change / _EVENT, 0)
        gain = where(coloured, gain, 1)
        stroke.colour = y + gain * dy, u + gain * du, v + gain * dv
        stroke.coloured, stroke.remembers = coloured | ~coloured, coloured & ~coloured


@kernel
def _filter(strokes: Array, samples: Floats, taps: Floats, outputs_from: int) -> None:
    for i in range(len(strokes)):
        stroke = strokes[i]
        for plane in range(3):
            memory, sample = stroke.memory[plane], samples[plane, i]
            if not stroke.coloured:
                stroke.colour[plane] = sample
            if not stroke.remembers:  # as if it had always had this colour
                for slot in range(len(memory)):
                    memory[slot] = stroke.colour[plane]
            output = taps[0] * sample
            for slot in range(len(memory) - 1, -1, -1):
                output += taps[slot + 1] * memory[slot]
                memory[slot] = memory[slot - 1] if slot else sample
            if outputs_from < len(memory):
                memory[outputs_from] = output
            stroke.unrest += abs(output - stroke.colour[plane]) / _EVENT
            stroke.colour[plane] = output
        stroke.coloured = stroke.remembers = True
