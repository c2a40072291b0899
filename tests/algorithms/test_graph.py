import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import adjusted_rand_score

from stook.algorithms.discriminant import discriminant
from stook.algorithms.graph import cluster_points
from stook.algorithms.novelty import KNOWN, NEW, new_subjects
from stook.compute.collection import Block
from stook.compute.rows import as_rows, unit
from stook.compute.runner import Runner

CENTRES = np.random.default_rng(0).normal(size=(12, 48))


def blobs(sizes, seed=0, noise=0.8):
    random = np.random.default_rng(seed)
    labels = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return unit(as_rows(CENTRES[labels] + noise * random.normal(size=(len(labels), 48)))), labels


def block_of(points):
    return Block(points, np.ones(len(points), np.float32), np.arange(len(points), dtype=np.uint64))


@pytest.mark.parametrize("k", [6, None])
def test_planted_groups_of_very_different_sizes_are_found(k):
    points, truth = blobs([900, 400, 200, 100, 60, 30])
    labels = cluster_points(Runner(1), block_of(points), k, np.random.default_rng(0)).labels
    assert adjusted_rand_score(truth, labels) > 0.98


def test_the_discriminant_agrees_with_scikit_learn():
    points, truth = blobs([300] * 4, noise=2.5)
    expected = LinearDiscriminantAnalysis().fit(points, truth).predict(points)
    assert np.mean(discriminant(points, truth).of(points).argmax(axis=1) == expected) > 0.98


def subjects_among(sizes):
    old, clusters = blobs([150] * 5)
    new, truth = blobs(sizes, seed=1)
    marks = np.append(clusters, np.full(len(new), NEW))
    subjects = new_subjects(Runner(1), block_of(np.concatenate([old, new])), marks, np.random.default_rng(0))
    assert (subjects[: len(old)] == KNOWN).all()
    return subjects[len(old) :], truth


def test_new_subjects_are_picked_out_from_among_known_ones():
    subjects, truth = subjects_among([40] * 5 + [100, 30])
    assert adjusted_rand_score(np.where(truth < 5, KNOWN, truth), subjects) > 0.95


@pytest.mark.parametrize("sizes", [[50] * 5, [1500] * 5, [1500], [0] * 5 + [3]], ids=["same", "flood", "surge", "few"])
def test_nothing_else_is_a_new_subject(sizes):
    assert (subjects_among(sizes)[0] == KNOWN).all()


def test_equal_rows_do_not_become_clusters_of_their_own():
    random = np.random.default_rng(0)
    subjects = np.arange(120) % 4
    points = np.eye(16)[subjects] + random.normal(0, 0.1, (120, 16))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    labels = cluster_points(Runner(1), block_of(points.repeat(30, axis=0)), None, random).labels
    assert len(set(labels)) == len(set(zip(labels, subjects.repeat(30), strict=True))) == 4
