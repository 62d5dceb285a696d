"""Each vectorized kernel beside plain numpy."""

import numpy as np
import pytest
from scipy.ndimage import map_coordinates

from cbmp.kernels.blending import blend
from cbmp.kernels.jit import kernel
from cbmp.kernels.lanes import WIDTH, bits, load
from cbmp.kernels.queues import append_places
from cbmp.kernels.records import batch
from cbmp.kernels.sampling import colour_at, vector_at
from cbmp.vision.orientation import _VECTOR, _tensor

PROBE = np.dtype(
    [("x", "f4"), ("y", "f4"), ("vector", "f4", 2), ("colour", "f4", 3), ("count", "u2"), ("odd", "?")], align=True
)


@kernel
def probe(probes, field, colour):
    for i in range(0, len(probes), WIDTH):
        some = batch(probes, i)
        some.vector, some.colour = vector_at(field, some.x, some.y), colour_at(colour, some.x, some.y)
        some.count += 1
        some.odd = ~some.odd


@kernel
def positive(floats, found):
    end = 0
    for i in range(0, len(floats), WIDTH):
        end = append_places(found, end, bits(load(floats, i) > 0), i)
    return end


@pytest.mark.parametrize(("count", "shape"), [(1, (2, 2)), (15, (9, 30)), (16, (31, 7)), (99, (45, 80))])
def test_records_of_any_count_sample_as_scipy_does(count, shape):
    rng = np.random.default_rng(count)
    field, colour = rng.random((*shape, 2), np.float32), rng.integers(256, size=(*shape, 3), dtype=np.uint8)
    pool = np.zeros(count + WIDTH, PROBE)
    probes, scale = pool[:count], min(shape)
    probes["y"], probes["x"] = (rng.uniform(-2, side + 2, count) / scale for side in shape)
    probes["count"], probes["odd"] = np.arange(count), np.arange(count) % 2
    probe(probes, field, colour)

    places = [probes[axis] * scale - 0.5 for axis in "yx"]
    for name, image, tolerance in (("vector", field, 0.003), ("colour", colour, 0.6)):
        planes = np.moveaxis(image, 2, 0).astype(float)
        expected = np.transpose([map_coordinates(plane, places, order=1, mode="nearest") for plane in planes])
        np.testing.assert_allclose(probes[name], expected, atol=tolerance)
    assert probes["count"].tolist() == list(range(1, count + 1))
    assert probes["odd"].tolist() == [i % 2 == 0 for i in range(count)]
    assert not pool[count:].view(np.uint8).any()


def test_places_are_listed_in_order():
    floats, found = np.random.default_rng(0).standard_normal(4096, np.float32), np.empty(4096 + WIDTH, np.int64)
    floats[:16], floats[16:32] = 1, -1
    assert found[: positive(floats, found)].tolist() == np.flatnonzero(floats > 0).tolist()


def test_a_blend_keeps_to_its_mask():
    rng = np.random.default_rng(0)
    under, over = rng.integers(256, size=(2, 40, 90), dtype=np.uint8)
    alpha = rng.choice(np.uint8([0, 1, 100, 200, 255]), (30, 70))
    share = np.pad(alpha / 255, ((4, 6), (11, 9)))
    expected = under + share * (over.astype(int) - under)
    blend(under, over, alpha, 11, 4)
    assert abs(under - expected).max() < 1
    assert (under == expected)[share % 1 == 0].all()


def test_the_structure_tensor_comes_from_the_diagonals():
    colour = np.random.default_rng(0).integers(256, size=(10, 43, 3), dtype=np.uint8)
    field = np.empty((5, 21), _VECTOR)
    _tensor(colour, field)
    whole = colour[:, :42].astype(int)
    falling, rising = whole[1::2, 1::2] - whole[::2, ::2], whole[::2, 1::2] - whole[1::2, ::2]
    expected = np.stack([(-4 * falling * rising).sum(2), (2 * rising**2 - 2 * falling**2).sum(2)], 2)
    assert np.array_equal(field["vector"], expected)
