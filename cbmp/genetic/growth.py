"""Strokes grown both ways from their seeds, in noisy hops along the contours (4.4.1)."""

import numpy as np

from cbmp.arrays import Array, Floats, Real, Record
from cbmp.genetic.settings import GeneticSettings
from cbmp.genetic.strokes import HOPS, STEPS, STROKE, in_order, on_spline
from cbmp.genetic.subject import Subject
from cbmp.kernels.jit import helper, kernel
from cbmp.kernels.sampling import bilinear, clip
from cbmp.vision.salience.visibility import just_noticeable

_JND = just_noticeable(np.arange(256, dtype=np.float32))
_WIDTH, _LUMINANCE, _WOBBLE = range(3)

f32 = np.float32


class Grower:
    def __init__(self, subject: Subject, settings: GeneticSettings, angle_noise_deg: float) -> None:
        self.subject = subject
        presets = settings.flat, settings.edge, settings.ridge
        table = [(each.width, each.luminance, np.radians(each.wobble * angle_noise_deg)) for each in presets]
        limits = settings.hop, np.cos(np.radians(settings.turn_deg)), settings.colour_jnd
        sizes = 1 / subject.broad, 1 / subject.fine, STEPS / subject.extent.max()
        self._rules = np.array(table, np.float32), tuple(map(f32, limits)), tuple(map(f32, sizes))

    def __call__(self, rng: np.random.Generator, within: Array | None = None) -> Array:
        """A new painting, or the part of one that is seeded in a mask of cells."""
        return self._grown(*self.subject.seeds(rng, within), self.subject.guide, rng)

    def first_coat(self, rng: np.random.Generator) -> Array:
        """Broad strokes in even rows. They lie under every painting, so that none gains by leaving holes."""
        spacing = 0.55 * self.subject.broad
        seeds = np.dstack(np.meshgrid(*(np.arange(0, side + spacing, spacing) for side in self.subject.extent)))
        seeds = seeds.reshape(-1, 2).astype(np.float32)
        return self._grown(seeds, np.zeros(len(seeds)), np.zeros((2, 2, 3), np.float32), rng)

    def _grown(self, seeds: Floats, cells: Array, guide: Floats, rng: np.random.Generator) -> Array:
        subject = self.subject
        strokes = np.zeros(len(seeds), STROKE)
        strokes["cell"], strokes["grain"] = cells, rng.integers(2**32, size=len(seeds), dtype=np.uint32)
        noise = rng.standard_normal((len(seeds), 2 * HOPS + 1, 2), np.float32)
        _grow(strokes, seeds, noise, subject.colours, subject.directions, guide, *self._rules)
        return in_order(strokes)


@kernel
def _grow(
    strokes: Array, seeds: Floats, noise: Floats, colours: tuple[Array, ...], directions: tuple[Floats, ...],
    guide: Floats, presets: Floats, limits: tuple[Real, ...], sizes: tuple[Real, ...],
) -> None:  # fmt: skip
    per_broad, per_fine, to_steps = sizes
    pixels = f32(min(colours[0].shape[:2]))
    for i in range(len(strokes)):
        stroke, x, y = strokes[i], seeds[i, 0], seeds[i, 1]
        salience = bilinear(guide, x, y, 0)
        styled = min(f32(3) * salience, f32(1))  # an edge that nobody notices gets no outline
        edge, ridge = styled * bilinear(guide, x, y, 1), styled * bilinear(guide, x, y, 2)
        size = np.exp(f32(0.2) * clip(noise[i, HOPS, 0], f32(-2), f32(2)))
        width = size / (per_broad + salience * (per_fine - per_broad))
        level = min(len(colours) - 1, int(max(f32(0), np.log2(width * pixels * f32(0.4)))))
        wobble = _blend(presets, _WOBBLE, edge, ridge)
        _trace(stroke, x, y, width, wobble, noise[i], colours[level], directions[level], limits, to_steps)

        salience = f32(0)
        for point in range(stroke.count):
            salience += bilinear(guide, stroke.points[point, 0] / to_steps, stroke.points[point, 1] / to_steps, 0)
        # A stroke that strays towards something salient narrows, but one that strays away does not swell.
        width = min(width, size / (per_broad + salience / stroke.count * (per_fine - per_broad)))
        stroke.salience = (1 / width - per_broad) / max(per_fine - per_broad, f32(1e-3))
        stroke.width = width * _blend(presets, _WIDTH, edge, ridge) * to_steps + 1
        _mix(stroke, colours[max(0, level - 1)], _blend(presets, _LUMINANCE, edge, ridge), to_steps)


@helper
def _blend(presets: Floats, which: int, edge: Real, ridge: Real) -> Real:
    flat = presets[0, which]
    return flat + edge * (presets[1, which] - flat) + ridge * (presets[2, which] - flat)


@helper
def _trace(
    stroke: Record, seed_x: Real, seed_y: Real, width: Real, wobble: Real, noise: Floats,
    colours: Array, field: Floats, limits: tuple[Real, ...], to_steps: Real,
) -> None:  # fmt: skip
    """Set the control points. Each end makes one hop at least, which is short if it meets another colour."""
    hop, straightest, tolerance = limits
    red, green, blue = _colour(colours, seed_x, seed_y)
    tolerance = np.square(tolerance * _JND[int((red + green + blue) / 3)])
    start_dx, start_dy = _contour(field, seed_x, seed_y, wobble * noise[HOPS, 1])
    stroke.points[HOPS, 0], stroke.points[HOPS, 1] = seed_x * to_steps, seed_y * to_steps
    first, last, visited = HOPS, HOPS, f32(1)
    for way in (-1, 1):
        x, y, dx, dy = seed_x, seed_y, f32(way) * start_dx, f32(way) * start_dy
        for count in range(1, HOPS + 1):
            at = HOPS + way * count
            length = width * hop * clip(f32(1) + f32(0.2) * noise[at, 0], f32(0.6), f32(1.4))
            half = f32(0.5) * length  # the direction at mid-hop keeps a stroke on a curve
            new_dx, new_dy = _contour(field, x + half * dx, y + half * dy, wobble * noise[at, 1])
            turn = new_dx * dx + new_dy * dy
            if abs(turn) >= straightest:
                dx, dy = (new_dx, new_dy) if turn > 0 else (-new_dx, -new_dy)
            r, g, b = _colour(colours, x + length * dx, y + length * dy)
            halted = abs(turn) < straightest or (r - red) ** 2 + (g - green) ** 2 + (b - blue) ** 2 > tolerance
            if halted and count > 1:
                break
            length *= f32(0.4) if halted else f32(1)
            x, y, first, last = x + length * dx, y + length * dy, min(first, at), max(last, at)
            stroke.points[at, 0] = clip(x * to_steps, -STEPS + 1, 2 * STEPS - 1)
            stroke.points[at, 1] = clip(y * to_steps, -STEPS + 1, 2 * STEPS - 1)
            if halted:
                break
            visited += f32(1)
            red, green, blue = red + (r - red) / visited, green + (g - green) / visited, blue + (b - blue) / visited
    stroke.count = last - first + 1
    for at in range(stroke.count):
        stroke.points[at, 0], stroke.points[at, 1] = stroke.points[first + at, 0], stroke.points[first + at, 1]


@helper
def _contour(field: Floats, x: Real, y: Real, turn: Real) -> tuple[Real, Real]:
    """A unit vector along the contour, turned by a small angle."""
    a, b = bilinear(field, x, y, 0), bilinear(field, x, y, 1)
    length = np.sqrt(a * a + b * b) + f32(1e-9)
    dx, dy = (a + length, b) if a >= 0 else (b, length - a)  # half the angle
    dx, dy = dx - turn * dy, dy + turn * dx
    length = np.sqrt(dx * dx + dy * dy)
    return dx / length, dy / length


@helper
def _colour(colours: Array, x: Real, y: Real) -> tuple[Real, Real, Real]:
    return bilinear(colours, x, y, 0), bilinear(colours, x, y, 1), bilinear(colours, x, y, 2)


@helper
def _mix(stroke: Record, colours: Array, luminance: Real, to_steps: Real) -> None:
    """The mean colour under the stroke. The pyramid has already averaged across it."""
    red = green = blue = f32(0)
    samples = stroke.count + 1
    for sample in range(samples):
        x, y = on_spline(stroke, (sample + 0.5) / samples)
        r, g, b = _colour(colours, x / to_steps, y / to_steps)
        red, green, blue = red + r, green + g, blue + b
    for channel, total in enumerate((red, green, blue)):
        stroke.colour[channel] = min(total * luminance / samples + 0.5, 255)
