import numpy as np
import pytest

from cbmp import CbmpError, Texture
from cbmp.sound.excerpts import Excerpts
from tests.support.sounds import RATE, hiss, runs


def kept(example, size):
    excerpts = Excerpts(RATE, room=16 * RATE)
    for at in range(0, len(example), size):
        excerpts.add(example[at : at + size])
    return excerpts.finish()


def test_a_long_example_is_held_as_even_excerpts():
    example = hiss(100)
    recording = kept(example, 777)
    assert 8 * RATE <= len(recording.samples) <= 16 * RATE
    assert np.array_equal(recording.samples, kept(example, len(example)).samples)
    np.testing.assert_allclose(
        recording.samples, example[recording.source(np.arange(len(recording.samples)))], atol=1e-3
    )
    starts, ends = runs(Texture(recording, RATE), 60)
    assert (starts // 1 == (ends - 1e-6) // 1).all()  # no run crosses a seam
    assert set(starts // 1) == set(range(0, 100, 8))


def test_an_example_past_the_limit_is_refused():
    with pytest.raises(CbmpError, match="2 hours"):
        Texture(np.broadcast_to(np.float32(0), 7201 * 48000), 48000)


def test_skipping_all_is_refused():
    with pytest.raises(CbmpError, match="too short"):
        Texture(hiss(2), RATE, skip=[(0, np.inf)])
