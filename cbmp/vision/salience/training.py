"""Fitting the classifier (4.3.3 and 4.3.4), and calibrating the noise in directions (4.4.1)."""

from collections.abc import Iterable

import cv2
import numpy as np

from cbmp.arrays import Array, Floats
from cbmp.vision.salience.classifier import CLASSES, GAUSSIANS, SalienceModel, across_scales, features, posteriors
from cbmp.vision.salience.directions import doubled_gradients
from cbmp.vision.salience.examples import PARALLEL, Example, generated
from cbmp.vision.salience.rings import Neighbourhoods, rings, round_the_rings

FEWEST_MARKS = 200
"""A class with fewer marked pixels is made up with generated ones."""
USUAL_NOISE_DEG = 3.5
"""The middle of the range that the paper found in cameras."""
_MOST_MARKS = 3000
"""Of one class in one picture."""


def train(examples: Iterable[Example], seed: int = 0) -> SalienceModel:
    """With no examples, this makes the shipped model."""
    marked, turns = [], [np.empty(0)]
    for example in examples:
        marked.append(_marked_rings(example))
        turns += _turns(example)
    counts = np.bincount([label for _, labels in marked for label in labels], minlength=len(CLASSES))
    if (scarce := np.flatnonzero(counts < FEWEST_MARKS)).size:
        around, labels = _marked_rings(generated(seed, side=90))
        marked.append((around[..., np.isin(labels, scarce)], labels[np.isin(labels, scarce)]))
    around, labels = (np.concatenate(parts, -1) for parts in zip(*marked, strict=True))
    spectra = features(around)
    scales = np.stack([_mixtures(ring, labels, 2e-4, seed) for ring in spectra])
    blend = _mixtures(across_scales(posteriors(scales, spectra)), labels, 1e-2, seed)
    deviations = np.concatenate(turns)
    return SalienceModel(scales, blend, float(deviations.std(ddof=1)) if deviations.size > 1 else USUAL_NOISE_DEG)


def confusion(model: SalienceModel, examples: Iterable[Example], ring: int | None = None) -> Array:
    """Figure 4-5: the share of each marked class (rows) that is taken for each (columns), by all rings or by one."""
    counts = np.zeros((len(CLASSES), len(CLASSES)))
    for around, labels in map(_marked_rings, examples):
        found = model.classify(around) if ring is None else model.by_scale(around)[ring]
        np.add.at(counts, (labels, found.argmax(0)), 1)
    return counts / np.maximum(1, counts.sum(1, keepdims=True))


def _marked_rings(example: Example) -> tuple[Floats, Array]:
    rng = np.random.default_rng(0)
    each = [rng.permutation(np.flatnonzero(example.labels == label))[:_MOST_MARKS] for label in range(len(CLASSES))]
    pixels = np.unravel_index(np.concatenate(each), example.labels.shape)
    return round_the_rings(rings(Neighbourhoods(example.rgb)[pixels])), example.labels[pixels]


def _turns(example: Example) -> list[Array]:
    """For each patch marked parallel, how many degrees its stronger gradients are off their common direction."""
    count, patches = cv2.connectedComponents((example.labels == PARALLEL).astype(np.uint8))
    if count == 1:
        return []
    doubled, turns = doubled_gradients(example.rgb, 1.0).view(np.complex64)[..., 0], []
    inside = np.argsort(patches[patches > 0], kind="stable")
    for patch in np.split(doubled[patches > 0][inside], np.cumsum(np.bincount(patches.ravel())[1:-1])):
        strong = patch[abs(patch) > abs(patch).mean()]
        turns.append(np.degrees(np.angle(strong * np.conj(patch.sum()))) / 2)
    return turns


def _mixtures(points: Floats, labels: Array, floor: float, seed: int) -> Floats:
    """A mixture for each class, weighted by its prior, in the form that `posteriors` takes."""
    from sklearn.mixture import GaussianMixture

    rows, size = [], len(points)
    for label in range(len(CLASSES)):
        fit = GaussianMixture(GAUSSIANS, reg_covar=floor, tol=1e-2, random_state=seed % 2**32)
        fit.fit(points[:, labels == label].T.astype(np.float64))
        for weight, mean, precision in zip(fit.weights_, fit.means_, fit.precisions_, strict=True):
            centring = np.column_stack([np.eye(size), -mean])
            form = -0.5 * centring.T @ precision @ centring
            form[-1, -1] += np.log(weight * np.mean(labels == label)) + 0.5 * np.linalg.slogdet(precision)[1]
            rows.append((form * (2 - np.eye(size + 1)))[np.triu_indices(size + 1)])
    return np.array(rows, np.float32)
