import copy
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from cbmp import CbmpError, Picture
from cbmp.genetic import people
from cbmp.genetic.breeding import Individual, cross_over, discs, mosaic
from cbmp.genetic.evolution import Evolution, Generation
from cbmp.genetic.fitness import FULL_DETAIL
from cbmp.genetic.settings import GeneticSettings, Preset
from cbmp.genetic.strokes import STEPS, STROKE


def offsets(strokes):
    """Of each stroke's first two control points from the middle of the target, in its pixels."""
    return (strokes["points"][:, :2] @ [1, 1j] * 320 / STEPS - (160.5 + 120.5j)).T


def test_the_best_never_worsens_and_the_error_falls_by_a_fifth(evolved):
    best = [generation.best_error for generation in evolved.history]
    assert len(best) == len(evolved.population) == 10
    assert best == sorted(best, reverse=True)
    assert best[-1] < 0.8 * best[0]


def test_the_subject_is_kept_and_the_texture_is_abstracted(evolved, target):
    painted = evolved.best.draw().astype(float)
    subject, gravel = np.s_[80:160, 120:200], np.s_[:40]
    assert np.corrcoef(painted[subject][..., 1].ravel(), target[subject][..., 1].ravel())[0, 1] > 0.95
    assert np.diff(painted[gravel], axis=0).std() < 0.5 * np.diff(target[gravel].astype(float), axis=0).std()


def test_salient_strokes_are_thin_lie_on_top_and_follow_the_contours(evolved):
    strokes = evolved.population[0].strokes
    assert (np.diff(strokes["salience"]) <= 0).all()
    start, end = offsets(strokes)
    inside = abs(start) < 62
    assert inside[:300].mean() > 0.9
    assert np.median(strokes["width"][inside]) < 0.5 * np.median(strokes["width"][abs(start) > 100])
    assert np.median(abs(np.cos(np.angle((end - start) / (end + start))))[inside]) < 0.15


def test_each_class_is_painted_in_its_own_preset(target):
    def lightness(**presets):
        strokes = Evolution(target, GeneticSettings(skin=0, strokes=3000, **presets)).best.strokes
        return strokes["colour"][:300].mean(), strokes["colour"][-300:].mean()

    (outline, ground), (dark_outline, same_ground) = lightness(), lightness(edge=Preset(luminance=0.1))
    assert dark_outline < 0.9 * outline
    assert same_ground == pytest.approx(ground, rel=0.01)


def test_a_seed_gives_one_result_on_any_threads_and_another_seed_another(evolved, target):
    with ThreadPoolExecutor(3) as executor:
        again, other = (Evolution(target, evolved.settings, seed, executor=executor) for seed in (0, 1))
        assert [again.step() for _ in range(3)] == evolved.history[:3]
        assert other.step() != evolved.history[0]


def test_with_no_likeness_the_error_is_eq_4_11(evolved):
    judge = copy.copy(evolved.judge)
    judge.likeness = 0
    luma = judge.draw(evolved.best.strokes).y
    grey = np.full((luma.shape[0] // 2, luma.shape[1] // 2), 128, np.uint8)
    edges = np.hypot(*(cv2.Sobel(cv2.GaussianBlur(luma, (3, 3), 0), cv2.CV_64F, x, 1 - x) / 8 for x in (0, 1)))
    expected = np.mean((judge.target - np.minimum(edges / FULL_DETAIL, 1)) ** 2)
    assert judge.errors(Picture(luma, grey, grey)).mean() == pytest.approx(expected, rel=1e-3)


def test_it_stops_when_both_the_best_and_the_mean_stop_gaining(evolved):
    def finished(best_gain, mean_gain):
        evolution = copy.copy(evolved)
        evolution.settings = GeneticSettings()
        evolution.history = [Generation(1 - n * best_gain, 2 - n * mean_gain) for n in range(11)]
        return evolution.finished

    assert finished(1e-4, 1e-4)
    assert not finished(1e-2, 1e-4)
    assert not finished(1e-4, 1e-2)


def test_a_child_takes_each_region_from_the_better_parent_and_ties_by_a_chequerboard():
    mother, father = np.ones((2, 64, 96), np.float32)
    mother[:, :24] = father[:, 72:] = 0
    maternal = cross_over(mother, father, np.random.default_rng(0))
    assert maternal[:, :22].all()
    assert not maternal[:, 74:].any()
    assert maternal[:, 32:64].mean() == pytest.approx(0.5, abs=0.1)


def test_a_mosaic_takes_each_region_from_the_fittest_there():
    population = []
    for third in range(3):
        strokes, errors = np.zeros(60, STROKE), np.ones((1, 60), np.float32)
        strokes["cell"], strokes["grain"], strokes["salience"] = range(60), third, range(60, 0, -1)
        errors[:, 20 * third : 20 * third + 20] = 0
        population.append(Individual(strokes, errors, errors.mean()))
    assert mosaic(population, np.random.default_rng(0))["grain"].tolist() == [0] * 20 + [1] * 20 + [2] * 20


def test_mutation_covers_four_hundredths_on_average():
    rng = np.random.default_rng(0)
    assert np.mean([discs((128, 192), 0.04, rng).mean() for _ in range(400)]) == pytest.approx(0.04, rel=0.15)


def test_skin_is_raised_unless_the_mask_says_otherwise(monkeypatch):
    skin = cv2.circle(np.zeros((360, 480), np.float32), (240, 180), 12, 1, cv2.FILLED)
    monkeypatch.setattr(people.SkinDetector, "still", lambda *_: skin)
    rgb = np.zeros((360, 480, 3), np.uint8)
    raised = people.raised_on_skin(None, rgb, 1)
    assert (raised[180, 240] > 230, raised[20, 20]) == (True, 128)
    assert not people.raised_on_skin(np.zeros((3, 4), np.uint8), rgb, 1).any()


@pytest.mark.parametrize("shape", [(1, 1), (29, 870)])
def test_a_blank_of_any_shape_stays_blank(shape):
    evolution = Evolution(np.full((*shape, 3), 90, np.uint8), GeneticSettings(population=4, skin=0))
    assert evolution.step().best_error < 1e-3
    assert abs(evolution.best.draw().mean() - 90) < 5


def test_a_sliver_is_refused():
    with pytest.raises(CbmpError, match="too slim"):
        Evolution(np.zeros((2, 900, 3), np.uint8))
