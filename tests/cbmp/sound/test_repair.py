import numpy as np
import pytest
from scipy import signal

from cbmp import CbmpError
from cbmp.sound.dropouts import dropouts
from cbmp.sound.patch import BLEND_S
from cbmp.sound.repair import repair
from tests.support import scenes, sounds
from tests.support.sounds import RATE, hiss, level_db

BLEND = round(BLEND_S * RATE)


def holed(sound, start_s, end_s, value=0):
    sound = sound.copy()
    sound[round(start_s * RATE) : round(end_s * RATE)] = value
    return sound


@pytest.mark.parametrize("value", [0, np.nan])
def test_a_dropout_is_found_and_filled_and_the_rest_is_untouched(value):
    rain = scenes.rain(6, RATE)
    mended = repair(holed(rain, 3, 3.5, value), RATE)
    start, end = 3 * RATE, 7 * RATE // 2
    assert abs(level_db(mended[start:end]) - level_db(np.r_[rain[start - 8000 : start], rain[end : end + 8000]])) < 1
    assert np.array_equal(mended[: start - BLEND], rain[: start - BLEND])
    assert np.array_equal(mended[end + BLEND :], rain[end + BLEND :])


@pytest.mark.parametrize("gap", [(1, 1.003), (1, 1.3), (0, 0.2), (2.8, 9)])
def test_a_chord_is_restored_in_phase_with_both_sides(gap):
    chord = scenes.tone(220, 3, RATE) + scenes.tone(277, 3, RATE)
    assert abs(repair(holed(chord, *gap, 0.9), RATE, [gap]) - chord).max() < 0.06


def test_a_lost_drum_hit_comes_back():
    drums = sounds.drums()
    mended = repair(holed(drums, 3.2, 3.6), RATE, [(3.2, 3.6)])
    assert level_db(mended[51200:57600] - drums[51200:57600]) < level_db(drums[51200:57600]) - 10


def test_a_gap_longer_than_the_rest_is_woven():
    mended = repair(holed(hiss(7), 1, 6), RATE, [(1, 6)])
    assert abs(sounds.levels_db(mended, 0.1) - level_db(hiss(1))).max() < 1.5


def test_pauses_and_silent_ends_are_no_dropouts():
    notes = scenes.tone(400, 0.3, RATE) * np.exp(-np.arange(4800) / 400, dtype=np.float32)[:, None]
    for clean in (np.tile(notes, (5, 1)), np.pad(hiss(1), ((900, 900), (0, 0))), signal.square(np.arange(RATE) / 90)):
        assert np.array_equal(repair(clean.astype(np.float32), RATE), clean.astype(np.float32))


def test_dropouts_are_found_across_the_steps_of_a_long_recording():
    found = dropouts(holed(holed(hiss(65), 29.9, 30.2), 61, 61.002), RATE)
    np.testing.assert_allclose(found / RATE, [(29.9, 30.2), (61, 61.002)], atol=2e-4)


@pytest.mark.parametrize("gap", [(0, 2), (3, 4)])
def test_a_gap_that_cannot_be_filled_is_refused(gap):
    with pytest.raises(CbmpError, match="gap"):
        repair(hiss(2), RATE, [gap])
