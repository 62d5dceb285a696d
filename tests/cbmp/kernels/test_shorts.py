"""Fixed point beside plain numpy."""

import numpy as np

from cbmp.kernels.jit import kernel
from cbmp.kernels.lanes import WIDTH, load
from cbmp.kernels.shorts import LARGEST, dealt_bytes, dealt_index, held_to, load_shorts, shorten, store_shorts, times
from cbmp.kernels.squares import halve, load_squares, store_squares
from cbmp.kernels.words import fetch, store_words


@kernel
def arithmetic(a, b, floats, out):
    for i in range(0, len(a), WIDTH):
        x, y = load_shorts(a, i), load_shorts(b, i)
        for k, value in enumerate((x + y, x - y, times(x, y), held_to(x >> 3, -99, 999), shorten(load(floats, i)))):
            store_shorts(out, k * len(a) + i, value)


@kernel
def look_up(table, rows, columns, places, out):
    store_words(places, 0, dealt_index(load_shorts(rows, 0), load_shorts(columns, 0), table.shape[1], 1))
    for k, value in enumerate(dealt_bytes(fetch(table, places, 0))):
        store_shorts(out, k * WIDTH, value)


@kernel
def shuffle(plane, copy, sums):
    a, b, c, d = load_squares(plane, 3, plane.shape[1])
    store_squares(copy, 0, copy.shape[1], (d, c, b, a))
    store_shorts(sums, 0, halve(a, b, c, d))


def test_arithmetic_stops_at_the_ends_of_the_range():
    rng = np.random.default_rng(0)
    (a, b), out = rng.integers(-LARGEST - 1, LARGEST + 1, (2, 1024)), np.empty((5, 1024), np.int16)
    floats = rng.normal(0, 30000, 1024).astype(np.float32)
    arithmetic(a.astype(np.int16), b.astype(np.int16), floats, out)
    expected = [a + b, a - b, a * b // 65536, (a // 8).clip(-99, 999), floats.round().clip(-LARGEST)]
    assert np.array_equal(out, np.clip(expected, -LARGEST - 1, LARGEST))


def test_dealt_places_come_back_in_order():
    rng = np.random.default_rng(0)
    table, out = rng.integers(-128, 128, (400, 700, 4), np.int8), np.empty((4, WIDTH), np.int16)
    rows, columns = (rng.integers(side - 1, size=WIDTH, dtype=np.int16) for side in table.shape[:2])
    look_up(table.view(np.int32)[..., 0], rows, columns, np.empty(WIDTH, np.int32), out)
    assert np.array_equal(out.T, 256 * table[rows, columns + 1].astype(int))


def test_squares_are_cut_from_a_plane_and_halved():
    plane = np.random.default_rng(0).integers(256, size=(4, 21), dtype=np.uint8)
    copy, sums = np.empty((4, 16), np.uint8), np.empty((4, 4), np.int16)
    shuffle(plane, copy, sums)
    a, b, c, d = np.hsplit(plane[:, 3:19], 4)
    assert np.array_equal(copy, np.hstack([d, c, b, a]))
    assert np.array_equal(sums, np.block([[a, b], [c, d]]).reshape(4, 2, 4, 2).sum((1, 3)))
