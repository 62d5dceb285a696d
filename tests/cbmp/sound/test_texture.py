import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from cbmp import CbmpError, Texture, TextureSettings
from tests.support import scenes, sounds
from tests.support.sounds import hiss, level_db, levels_db, runs

RATE = 22050
RAIN = scenes.rain(6, RATE)


def test_it_does_not_loop():
    woven = Texture(RAIN, RATE).read(60 * RATE)[:, 0]
    likeness = signal.correlate(woven, woven)[len(woven) - 1 :]
    assert likeness[RATE // 10 :].max() < 0.2 * likeness[0]


def test_it_keeps_the_spectrum():
    def spectrum(sound):
        return 10 * np.log10(signal.welch(sound, nperseg=64, axis=0)[1])

    assert abs(spectrum(Texture(RAIN, RATE).read(60 * RATE)) - spectrum(RAIN)).max() < 0.6


def test_a_tone_has_no_click_or_dip():
    woven = Texture(scenes.tone(311, 3, RATE), RATE).read(20 * RATE)[RATE:, 0]
    assert abs(np.diff(woven)).max() < 1.1 * 0.3 * 2 * np.pi * 311 / RATE
    assert abs(signal.hilbert(woven))[RATE:-RATE].min() > 0.28


def test_channels_stay_in_step():
    woven = Texture(RAIN[:, :1] * np.float32([1, -0.5, 0.25]), RATE).read(10 * RATE)
    np.testing.assert_allclose(woven, woven[:, :1] * [1, -0.5, 0.25], atol=1e-5)


@pytest.mark.parametrize("size", [1, 64, 65, 8193])
def test_blocks_of_any_size_give_the_same_sound(size):
    count = min(400, 5 * RATE // size)
    texture = Texture(RAIN, RATE, seed=3)
    cut = np.concatenate([texture.read(size) for _ in range(count)])
    assert np.array_equal(cut, Texture(RAIN, RATE, seed=3).read(size * count))


def test_seeds_differ():
    assert not np.array_equal(Texture(RAIN, RATE, seed=1).read(RATE), Texture(RAIN, RATE, seed=2).read(RATE))


def test_memory_is_constant():
    texture = Texture(RAIN, RATE)
    texture.read(10 * RATE)
    tracemalloc.start()
    for _ in range(150):
        texture.read(RATE)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 300_000


@pytest.mark.parametrize("example", [np.zeros(RATE), np.full(RATE, np.nan), RAIN[: RATE // 2]])
def test_poor_examples_give_finite_sound(example):
    assert np.isfinite(Texture(example, RATE).read(3 * RATE)).all()


def test_a_blip_is_refused():
    with pytest.raises(CbmpError, match="too short"):
        Texture(RAIN[:100], RATE)


def test_the_path_tells_where_each_run_came_from():
    texture = Texture(RAIN, RATE)
    woven = texture.read(20 * RATE)
    middles = [((at + end) // 2, round(source_s * RATE) - at) for (at, source_s), (end, _) in pairwise(texture.path)]
    assert len(middles) > 10
    for at, shift in middles:
        np.testing.assert_allclose(woven[at + 800], RAIN[at + 800 + shift], atol=1e-3)


def test_every_part_is_heard_about_as_often():
    starts, ends = runs(Texture(RAIN, RATE), 120)
    moments = np.arange(0.2, 5.8, 0.1)[:, None]
    plays = ((starts <= moments) & (moments < ends)).sum(1)
    assert plays.min() > 14 and plays.max() < 26


def test_a_beat_is_kept_to_the_bar():
    starts, ends = runs(Texture(sounds.drums(), sounds.RATE), 60)
    bars = (starts[1:] - ends[:-1]) / 1.6
    assert len(bars) > 30
    assert np.mean(abs(bars - bars.round()) * 1.6 < 0.004) > 0.9


def test_words_are_not_cut():
    speech, words = sounds.words()
    starts, ends = runs(Texture(speech, sounds.RATE), 120)
    joins = np.concatenate([starts[1:], ends[:-1]])[:, None] + 0.02
    first, last = np.array(words).T
    assert np.mean(((first + 0.05 < joins) & (joins < last - 0.05)).any(1)) < 0.03  # by chance, 0.4


def test_a_bang_returns_seldom_and_unevenly():
    example = hiss(10, 0.02)
    example[80000:81600] *= 15
    loud = np.flatnonzero(levels_db(Texture(example, sounds.RATE).read(600 * sounds.RATE), 0.1) > -22) / 10
    intervals = np.diff(loud)[np.diff(loud) > 1]
    assert 5 < len(intervals) < 20  # a loop has 60
    assert intervals.min() > 20 and intervals.std() > 5


def test_a_skipped_part_is_never_heard():
    example = hiss(6)
    example[2 * sounds.RATE : 3 * sounds.RATE] = 0.9
    texture = Texture(example, sounds.RATE, skip=[(2, 3)])
    assert abs(texture.read(60 * sounds.RATE)).max() < 0.4
    assert max(source_s for _, source_s in texture.path) > 5


def test_fades_silent_ends_and_offset_are_left_out():
    fades = np.interp(np.arange(10 * sounds.RATE) / sounds.RATE, [0.5, 2, 6, 9], [0, 1, 1, 0])[:, None]
    woven = Texture(hiss(10) * fades + 0.2, sounds.RATE).read(40 * sounds.RATE)
    assert abs(woven.mean()) < 0.002
    assert np.ptp(levels_db(woven, 0.25)) < 8


def calm_then_busy():
    return np.concatenate([hiss(5, 0.02), hiss(5, 0.06, 1), hiss(5, 0.02, 2)])


def test_intensity_is_heard_at_once_and_holds():
    texture = Texture(calm_then_busy(), sounds.RATE)
    for intensity, wanted_db in [(0, -34), (1, -24.4)] * 3:
        texture.settings = texture.settings.changed({"intensity": intensity})
        texture.read(round(0.09 * sounds.RATE))
        assert abs(level_db(texture.read(800)) - wanted_db) < 2
        assert abs(np.median(levels_db(texture.read(8 * sounds.RATE), 0.25)) - wanted_db) < 1


def test_intensity_cuts_into_a_long_crossfade_with_no_click():
    tone = scenes.tone(311, 15, RATE) * np.interp(np.arange(15 * RATE) / RATE, [7, 8], [0.55, 1])[:, None]
    texture, heard = Texture(tone, RATE, TextureSettings(intensity=0)), []
    for intensity in [1, 0] * 5:
        heard += [texture.read(RATE), texture.read(1)]
        while len(texture.path) < 2:  # until a crossfade has just begun
            heard.append(texture.read(100))
        texture.settings = texture.settings.changed({"intensity": intensity})
        heard.append(texture.read(round(0.075 * RATE)))
        assert abs(heard[-1][-200:]).max() == pytest.approx(0.3 if intensity else 0.165, rel=0.1)
    assert abs(np.diff(np.concatenate(heard)[:, 0])).max() < 1.1 * 0.3 * 2 * np.pi * 311 / RATE


def test_intensity_ebbs_by_itself():
    levels = levels_db(Texture(calm_then_busy(), sounds.RATE, TextureSettings(ebb_s=20)).read(200 * sounds.RATE))
    over_a_cycle = levels.reshape(10, 20).mean(0)
    assert over_a_cycle[4:9].mean() > over_a_cycle[14:19].mean() + 6


def test_variation_sets_how_often_it_jumps():
    texture = Texture(RAIN, RATE, TextureSettings(variation=0))
    few = len(runs(texture, 30)[0])
    texture.settings = TextureSettings(variation=1)
    assert len(runs(texture, 0.08)[0]) > 1
    assert len(runs(texture, 30)[0]) > 3 * few


def test_freeze_holds_the_moment():
    texture = Texture(hiss(20), sounds.RATE, TextureSettings(start_s=10))
    texture.read(100)
    texture.settings = TextureSettings(freeze=True)
    starts, ends = runs(texture, 30)
    assert starts.min() > 8 and ends.max() < 12.5


def test_gain_glides_and_never_clips():
    texture = Texture(scenes.tone(50, 2, RATE, 0.5), RATE)
    parts = []
    for gain_db in (0, -20, 12, -60):
        texture.settings = TextureSettings(gain_db=gain_db)
        parts.append(texture.read(RATE)[:, 0])
    np.testing.assert_allclose([abs(part[RATE // 2 :]).max() for part in parts], [0.5, 0.05, 1, 0], atol=0.01)
    assert abs(np.diff(np.concatenate(parts))).max() < 0.035


@pytest.mark.parametrize("method", ["weave", "thesis"])
def test_only_the_chosen_channel_is_matched(method):
    def first_channel(match, other):
        settings = TextureSettings(match=match, method=method, depth=8)
        example = np.hstack([hiss(2), hiss(2, seed=other)])
        return Texture(example, sounds.RATE, settings).read(8 * sounds.RATE)[:, 0]

    np.testing.assert_allclose(first_channel("left", 1), first_channel("left", 2), atol=0.01)
    for match in ("right", "all"):
        assert abs(first_channel(match, 1) - first_channel(match, 2)).max() > 0.1


@pytest.mark.parametrize("method", ["weave", "thesis"])
def test_independent_channels_fall_out_of_step(method):
    settings = TextureSettings(match="independent", method=method, depth=8)
    woven = Texture(np.tile(hiss(2), 2), sounds.RATE, settings).read(10 * sounds.RATE)
    assert abs(np.corrcoef(woven.T)[0, 1]) < 0.5


@given(
    rate=st.sampled_from([8000, 11025, 44100, 48000, 192000]),
    channels=st.sampled_from([1, 2, 6]),
    seconds=st.floats(0.4, 1.2),
    changes=st.fixed_dictionaries({"depth": st.integers(-1, 14), "window": st.integers(0, 300)}),
    seed=st.integers(0, 99),
)
def test_any_example_plays_however_it_is_steered(rate, channels, seconds, changes, seed):
    rng, example = np.random.default_rng(seed), scenes.rain(seconds + 1e-3, rate, channels)
    texture, parts = Texture(example, rate, TextureSettings().changed(changes), seed), []
    for _ in range(25):
        steering = {"variation": rng.random(), "intensity": rng.random(), "freeze": bool(rng.random() < 0.2)}
        texture.settings = texture.settings.changed(steering)
        parts.append(texture.read(rng.integers(rate // 5)))
    assert abs(level_db(np.concatenate(parts)) - level_db(example)) < 3
