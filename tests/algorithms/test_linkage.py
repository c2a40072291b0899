from itertools import combinations

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy

from stook.algorithms.linkage import above_cut, cut, link
from stook.compute.runner import Runner
from stook.metrics import adjusted_rand

METHODS = ["ward", "average", "centroid"]


def points(count=150, seed=0):
    random = np.random.default_rng(seed)
    return (random.normal(size=(count, 12)) * (random.random((count, 12)) < 0.8)).astype(np.float32)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("method", "metric"), [*((each, "euclidean") for each in METHODS), ("average", "cosine")])
def test_equals_scipy(method, metric, form):
    merges = link(form(points()), np.ones(150), method, metric)
    np.testing.assert_allclose(merges, hierarchy.linkage(points(), method, metric), rtol=1e-5)


def test_ward_under_cosine_is_ward_on_directions():
    directions = points() / np.linalg.norm(points(), axis=1, keepdims=True)
    np.testing.assert_allclose(link(points(), np.ones(150), "ward", "cosine"), hierarchy.ward(directions), rtol=1e-5)


def test_keeps_its_precision_far_from_the_origin():
    far = points() + np.float32(1e5)
    np.testing.assert_allclose(link(far, np.ones(150), "ward")[:, 2], hierarchy.ward(far)[:, 2], rtol=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_weights_act_as_repeats(method):
    weights = np.random.default_rng(1).integers(1, 4, 150)
    expected = hierarchy.linkage(np.repeat(points(), weights, axis=0), method)[-149:, 2]
    np.testing.assert_allclose(link(points(), weights, method)[:, 2], expected, rtol=1e-5)


def test_centroid_under_cosine_follows_cassars_steps():
    rows, weights = points(30), np.arange(1.0, 31)
    sums, expected = dict(enumerate(rows * weights[:, None])), []

    def distance(pair):
        a, b = (sums[each] for each in pair)
        return 1 - a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    for node in range(30, 59):
        pair = min(combinations(sums, 2), key=distance)
        expected.append([*pair, distance(pair)])
        sums[node] = sums.pop(pair[0]) + sums.pop(pair[1])
    np.testing.assert_allclose(link(rows, weights, "centroid", "cosine")[:, :3], expected, rtol=1e-4)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("method", METHODS)
def test_ties_zeros_and_opposites_give_a_valid_tree_at_any_thread_count(method, metric):
    rows = sparse.csr_array(np.vstack([np.eye(70), -np.eye(70), np.zeros((3, 70))]))
    merges = link(rows, np.ones(143), method, metric)
    assert hierarchy.is_valid_linkage(merges)
    assert np.isfinite(merges).all()
    with Runner(3) as runner:
        assert np.array_equal(merges, link(rows, np.ones(143), method, metric, runner))


@pytest.mark.parametrize("k", [1, 2, 7, 150])
def test_a_cut_has_exactly_k_clusters_and_the_tree_above_it_joins_them(k):
    merges = link(points(), np.ones(150), "centroid")
    assert not hierarchy.is_monotonic(merges)
    labels, top = cut(merges, k), above_cut(merges, k)
    assert set(labels) == set(range(k))
    assert top.shape == (k - 1, 4)
    for fewer in range(1, min(k, 8)):
        assert adjusted_rand(cut(top, fewer)[labels], cut(merges, fewer)) == 1


def test_a_cut_equals_scipys():
    merges = link(points(), np.ones(150), "ward")
    assert adjusted_rand(cut(merges, 9), hierarchy.fcluster(merges, 9, "maxclust")) == 1


def test_one_point_needs_no_merge():
    assert cut(link(points(1), np.ones(1), "ward"), 1).tolist() == [0]


def test_mild_ward_matches_brute_force():
    random = np.random.default_rng(0)
    points, weights = random.normal(size=(25, 4)).astype(np.float32), random.integers(1, 200, 25).astype(np.float32)
    live = dict(enumerate(zip(points, weights, strict=True)))

    def cost(pair):
        (x, p), (y, q) = live[pair[0]], live[pair[1]]
        return (2 * p * q / (p + q)) ** 0.6 * ((x - y) ** 2).sum()

    for node, (left, right, height, _) in enumerate(link(points, weights, "mild-ward"), 25):
        pair = min(((a, b) for a in live for b in live if a < b), key=cost)
        assert (pair, cost(pair)) == ((left, right), pytest.approx(height, rel=1e-3))
        (x, p), (y, q) = live.pop(pair[0]), live.pop(pair[1])
        live[node] = (p * x + q * y) / (p + q), p + q
