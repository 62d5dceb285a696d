import cv2
import numpy as np
import pytest
from scipy.ndimage import map_coordinates
from sklearn.mixture import GaussianMixture

from cbmp import CbmpError, UsageError
from cbmp.vision.salience import training
from cbmp.vision.salience.classifier import CLASSES, GAUSSIANS, SalienceModel, features, posteriors
from cbmp.vision.salience.examples import PARALLEL, UNMARKED, Example, generated
from cbmp.vision.salience.measure import Salience
from cbmp.vision.salience.rarity import rarity
from cbmp.vision.salience.rings import RADII, Neighbourhoods, rings, round_the_rings
from cbmp.vision.salience.visibility import visibility
from tests.support import scenes

SIZE = 240, 160
measure = Salience(area=SIZE[0] * SIZE[1])


def disc_on_gravel():
    grey = cv2.GaussianBlur(np.random.default_rng(0).normal(100, 60, SIZE[::-1]), (0, 0), 0.8)
    return cv2.circle(np.dstack([grey.clip(0, 255).astype(np.uint8)] * 3), (120, 80), 30, (230, 60, 40), cv2.FILLED)


RIM = cv2.circle(np.zeros(SIZE[::-1], np.uint8), (120, 80), 30, 1, 2) > 0
FAR = cv2.circle(np.ones(SIZE[::-1], np.uint8), (120, 80), 45, 0, cv2.FILLED) > 0


def test_rings_are_bilinear_samples():
    rgb = scenes.landscape(size=(40, 30))
    points = RADII[:, None] * np.exp(2j * np.pi * np.arange(16) / 16)
    expected = map_coordinates(rgb[..., 1].astype(float), [1 + points.imag, 20 + points.real], order=1, mode="nearest")
    assert np.allclose(rings(Neighbourhoods(rgb)[1:2])[1, ..., 20], expected, atol=1e-3)


def test_rarity_is_the_share_of_distance_that_is_no_rarer():
    distances = np.random.default_rng(0).gamma(2, size=500)
    assert np.allclose(
        rarity(distances), [distances[distances <= d].sum() / distances.sum() for d in distances], atol=0.01
    )


def test_features_are_the_normalised_spectrum_whatever_the_turn():
    around = np.random.default_rng(0).random((5, 16, 9), np.float32)
    spectrum = abs(np.fft.rfft(around, axis=1, norm="ortho"))[:, 1:] / np.linalg.norm(around, axis=1, keepdims=True)
    assert np.allclose(features(np.roll(3 * around, 5, 1)), spectrum, atol=1e-4)


def test_posteriors_are_those_of_scikit_learn():
    rng = np.random.default_rng(0)
    labels = rng.choice(4, 900, p=[0.4, 0.3, 0.2, 0.1])
    points = (rng.standard_normal((3, 900)) + labels).astype(np.float32)
    fits = [GaussianMixture(GAUSSIANS, reg_covar=0.01, tol=0.01, random_state=0) for _ in CLASSES]
    joint = [
        np.mean(labels == k) * np.exp(fit.fit(points.T[labels == k].astype(float)).score_samples(points.T))
        for k, fit in enumerate(fits)
    ]
    assert np.allclose(posteriors(training._mixtures(points, labels, 0.01, 0), points), joint / sum(joint), atol=1e-3)


@pytest.mark.parametrize(
    ("dark", "light", "seen"), [(125, 127, False), (110, 140, True), (0, 14, False), (120, 134, True)]
)
def test_a_step_is_visible_above_the_just_noticeable_difference(dark, light, seen):
    rgb = np.full((9, 9, 3), dark, np.uint8)
    rgb[:, 5:] = light
    signals = rings(Neighbourhoods(rgb)[4:5])
    assert (visibility(signals, round_the_rings(signals))[4] > 0.5) == seen


def test_the_shipped_model_tells_the_classes_apart_better_than_any_one_scale():
    model, unseen = SalienceModel.shipped(), [generated(seed=1)]
    right = training.confusion(model, unseen).diagonal()
    assert right.min() >= 0.85
    assert all(right.mean() > training.confusion(model, unseen, ring).diagonal().mean() for ring in range(len(RADII)))


def test_an_outline_outweighs_busy_texture():
    found = measure(disc_on_gravel())
    assert found.salience[RIM].mean() > 8 * found.salience[FAR].mean()
    assert found.classes[RIM].mean(0).argmax() == CLASSES.index("edge")
    assert 0 <= found.salience.min() <= found.salience.max() <= 1


def test_a_mask_raises_and_damps():
    rgb = disc_on_gravel()
    plain, black, grey, white = (
        measure(rgb, mask).salience for mask in (None, *np.uint8([0, 128, 255])[:, None, None])
    )
    assert not black.any()
    assert np.allclose(grey, plain, atol=0.01)
    assert white[FAR].mean() > 3 * plain[FAR].mean()


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (50, 50)])
def test_a_blank_of_any_shape_is_not_salient(shape):
    assert measure(np.full((*shape, 3), 90, np.uint8)).salience.max() < 0.05


def test_what_is_not_a_photograph_or_a_model_is_refused():
    with pytest.raises(UsageError, match="uint8"):
        measure(np.zeros((9, 9)))
    with pytest.raises(CbmpError, match="not a salience model"):
        SalienceModel.from_bytes(SalienceModel.shipped().to_bytes()[:200])


def test_training_follows_the_marks_and_calibrates_the_noise():
    def swapped(example):
        return Example(example.rgb, np.int8([1, 0, 2, 3, UNMARKED])[example.labels])

    def stripes(noise):
        y, x = np.mgrid[:80, :80]
        grey = 128 + 25 * np.sin((x + 0.3 * y) / 3) + np.random.default_rng(0).normal(0, noise, x.shape)
        labels = np.pad(np.full((60, 60), PARALLEL), 10, constant_values=UNMARKED)
        return Example(np.dstack([grey.round().astype(np.uint8)] * 3), labels)

    marks = swapped(generated(2, side=34))
    clean, noisy = (training.train([marks, stripes(noise)]) for noise in (1, 4))
    assert (
        training.confusion(SalienceModel.from_bytes(clean.to_bytes()), [swapped(generated(3, 20))]).diagonal().min()
        > 0.75
    )
    # Smoothed, noise of 4 grey levels is 0.7 in a gradient of about 7.5: a turn of 5 degrees.
    assert 3.5 < noisy.angle_noise_deg < 7
    assert noisy.angle_noise_deg / clean.angle_noise_deg == pytest.approx(4, rel=0.2)
