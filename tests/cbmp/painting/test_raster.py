from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbmp import Picture
from cbmp.painting.brush_shapes import SHAPES
from cbmp.painting.brushes import OWN_BRUSHES, TEXELS_PER_PIXEL, atlas_for
from cbmp.painting.mark import MARK
from cbmp.painting.outlines import OUTLINE
from cbmp.painting.paints import HIDDEN
from cbmp.painting.raster import rasterize
from tests.support import scenes

ATLAS = atlas_for(30)


def scene(seed, size=(150, 90), count=60):
    rng, marks = np.random.default_rng(seed), np.zeros(count, MARK)
    angle = rng.uniform(0, 2 * np.pi, count)
    marks["x"], marks["y"] = (rng.uniform(-20, side + 20, count) for side in size)
    marks["dx"], marks["dy"], marks["brush"] = np.cos(angle), np.sin(angle), rng.integers(OWN_BRUSHES, size=count)
    ranges = {"bend": (-0.01, 0.01), "behind": (3, 30), "ahead": (3, 30), "half_width": (1, 12), "opacity": (0.3, 1)}
    ranges |= {"pickup": (0, 1), "spill": (30, 255), "light_along": (-0.3, 0.3), "light_across": (-0.3, 0.3)}
    for name, (low, high) in (ranges | {"colour": (40, 210), "streak": (0, 0.1)}).items():
        marks[name] = rng.uniform(low, high, marks[name].shape)
    marks["half_width"][::5] *= -1
    marks["trim_head"][::3], marks["trim_tail"][::2] = 0.3, 0.2
    return marks, Picture.from_rgb(scenes.landscape(seed, size))


def plain_rasterize(marks, ground):
    """Every mark over every pixel, from the back to the front."""
    rows, columns = np.indices(ground.y.shape) + 0.5
    planes = [ground.y.astype(float), *(np.kron(plane, np.ones((2, 2))) for plane in (ground.u, ground.v))]
    for mark in marks[::-1].view(np.recarray):
        x, y = columns - mark.x, rows - mark.y
        along = x * mark.dx + y * mark.dy
        across = y * mark.dx - x * mark.dy - mark.bend * along**2
        fine_enough = [level for level in ATLAS.levels if level[1] >= 2 * TEXELS_PER_PIXEL * abs(mark.half_width)]
        start, height, width = [*fine_enough, ATLAS.levels[-1]][0]
        row = np.clip(height / 2 + across / (2 * mark.half_width) * (height - 2), 0, height - 1).astype(int)
        share = (along + mark.behind) / (mark.ahead + mark.behind)
        row[(share < 0) | (share > 1)] = 0
        share = mark.trim_head + share * (1 - mark.trim_head - mark.trim_tail)
        column = np.clip(1 + share * (width - 2), 0, width - 1).astype(int)
        texels = ATLAS.texels[start + (mark.brush * height + row) * width + column]
        coverage, slope_along, slope_across, tint = np.moveaxis(texels[..., None].view(np.int8).astype(float), -1, 0)
        paint = [mark.colour[plane] + tint * mark.streak[plane] for plane in range(3)]
        alpha = coverage / 127 * mark.opacity * np.clip(2.5 - 2.5 * abs(ground.y - paint[0]) / mark.spill, 0, 1)
        paint[0] += mark.pickup * (ground.y - paint[0])
        paint[0] += slope_along * mark.light_along + slope_across * mark.light_across
        planes = [under + alpha * (over - under) for under, over in zip(planes, paint, strict=True)]
    halved = [plane.reshape(len(plane) // 2, 2, -1, 2).mean((1, 3)) for plane in planes[1:]]
    return [planes[0].clip(16, 235), *halved]


@given(st.integers(0, 1000), st.integers(20, 80), st.integers(20, 50))
def test_it_agrees_with_plain_numpy(seed, half_width, half_height):
    marks, ground = scene(seed, (2 * half_width, 2 * half_height))
    drawn = rasterize(marks, ATLAS, ground, ground.y)
    for ours, expected in zip(drawn.planes, plain_rasterize(marks, ground), strict=True):
        error = abs(ours - expected)
        assert error.mean() < 0.6
        # Fixed point may take the next texel where a pixel lies on the border between two.
        assert np.quantile(error, 0.995) < 1 + 200 * HIDDEN


@pytest.mark.parametrize("brush", SHAPES)
def test_no_paint_lies_outside_a_brushs_outline(brush):
    marks, ground = scene(4, count=200)
    atlas, ground = atlas_for(30, (brush,)), Picture.from_rgb(np.zeros((90, 150, 3), np.uint8))
    loose = np.full_like(atlas.outlines, np.array((0, 1, 1, 0, 9, 0), OUTLINE))
    marks["pickup"], marks["spill"] = 0, 1e9
    for some in np.split(marks, 40):
        tight, whole = (rasterize(some, each, ground, ground.y) for each in (atlas, replace(atlas, outlines=loose)))
        assert cv2.absdiff(tight.y, whole.y).max() <= 5


def test_a_lens_magnifies_the_scene_about_its_anchor():
    _, ground = scene(3, (96, 96))
    mark = np.zeros(1, MARK)
    mark[["x", "y", "dx", "ahead", "behind", "half_width", "opacity", "spill", "lens"]] = (
        48,
        48,
        1,
        40,
        40,
        40,
        1,
        1e9,
        0.5,
    )
    drawn = rasterize(mark, atlas_for(80, ("ellipse",)), ground, ground.y, scene=ground)
    expected = cv2.resize(ground.y[24:72, 24:72], (96, 96))
    assert cv2.absdiff(drawn.y, expected)[28:68, 28:68].max() <= 2


def test_threads_change_nothing():
    marks, ground = scene(1, (321, 243), 400)
    with ThreadPoolExecutor(3) as executor:
        assert scenes.same(
            rasterize(marks, ATLAS, ground, ground.y, executor), rasterize(marks, ATLAS, ground, ground.y)
        )


def test_marks_that_are_far_off_or_no_numbers_draw_nothing():
    marks, ground = scene(2, count=4)
    marks["x"], marks["half_width"][3] = [1e9, -1e9, np.nan, 50], np.nan
    assert scenes.same(rasterize(marks, ATLAS, ground, ground.y), ground)
