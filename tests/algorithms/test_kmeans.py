import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from stook.algorithms.global_kmeans import global_kmeans
from stook.algorithms.kmeans import kmeans
from stook.algorithms.kmeans_seeds import Audition
from stook.algorithms.measures import (
    L1,
    Affinity,
    Cosine,
    Euclidean,
    ExtendedJaccard,
    Jaccard,
    JensenShannon,
    WeightedJaccard,
)
from stook.algorithms.strong_forms import always_together, stability, strong_forms
from stook.compute.collection import Collection
from stook.compute.rows import as_rows
from stook.compute.runner import Runner
from stook.errors import StookError

SECTIONED = [kind((40, 20), (2.0, 1.0)) for kind in (WeightedJaccard, Affinity, JensenShannon, L1)]
MEASURES = [Cosine(), Euclidean(), Jaccard(), ExtendedJaccard(), *SECTIONED]


@pytest.fixture
def runner():
    with Runner(2) as runner:
        yield runner


def rng(seed=0):
    return np.random.default_rng(seed)


def collected(runner, rows, weights=None):
    return Collection.shuffled(runner, as_rows(rows), np.ones(rows.shape[0]) if weights is None else weights)


def topics(count=400):
    classes = rng().integers(4, size=count)
    return sparse.csr_array(rng(1).poisson(np.where(np.arange(60) % 4 == classes[:, None], 1.5, 0.1))), classes


def lloyd(rows, start, weights=None):
    return KMeans(len(start), init=start, n_init=1, tol=0).fit(rows, sample_weight=weights)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_rounds_match_scikit_learn(runner, layout):
    rows, weights = make_blobs(3000, 5, centers=6, cluster_std=3, random_state=0)[0], rng().uniform(0.5, 3, 3000)
    collection, places = collected(runner, layout(rows), weights)
    fit, peer = kmeans(collection, 6, Euclidean(), rng(), rows[:6], tolerance=0), lloyd(rows, rows[:6], weights)
    assert len(collection.sizes) > 1
    np.testing.assert_array_equal(fit.labels[places], peer.labels_)
    np.testing.assert_allclose(fit.scorer.centres, peer.cluster_centers_, atol=1e-4)
    assert fit.inertia == pytest.approx(peer.inertia_, rel=1e-5)


@pytest.mark.parametrize("measure", MEASURES)
def test_every_measure_finds_planted_topics_and_its_scorer_agrees(runner, measure):
    rows, classes = topics()
    collection, places = collected(runner, rows)
    for fit in kmeans(collection, 4, measure, rng()), global_kmeans(collection, 4, measure):
        assert adjusted_rand_score(classes, fit.labels[places]) > 0.98
        np.testing.assert_array_equal(fit.scorer.scores(collection.sample(400)).argmax(axis=1), fit.labels)
        assert fit.scorer.direction(fit.labels[places[0]]).argmax() % 4 == classes[0]


@pytest.mark.parametrize("rounds", [0, 1, 100])
@pytest.mark.parametrize("measure", MEASURES)
def test_no_cluster_is_left_empty(runner, measure, rounds):
    rows = np.vstack([np.zeros(60), np.outer(np.arange(1, 6), np.ones(60)), topics(4)[0].toarray()])
    collection, _ = collected(runner, rows)
    for k, start in (10, None), (7, None), (7, np.ones((7, 60))):
        fit = kmeans(collection, k, measure, rng(), start, rounds)
        assert set(fit.labels) == set(range(k))
        assert np.isfinite(fit.scorer.centres).all()


def test_the_cosine_ignores_lengths(runner):
    block = collected(runner, topics()[0].toarray())[0].sample(400)
    stretched = block._replace(rows=as_rows(block.rows * rng().uniform(0.01, 100, (400, 1))))
    first, second = (kmeans(Collection.of(runner, each), 4, Cosine(), rng()) for each in (block, stretched))
    np.testing.assert_allclose(first.scorer.centres, second.scorer.centres, atol=1e-5)


def test_a_large_collection_gives_the_same_bits_on_any_number_of_threads():
    rows, classes = make_blobs(80_000, 6, centers=12, cluster_std=0.3, random_state=0)
    fits = []
    for threads in (1, 3):
        with Runner(threads) as runner:
            collection, places = collected(runner, rows)
            fits.append(kmeans(collection, 12, Euclidean(), rng()))
    np.testing.assert_array_equal(fits[0].scorer.centres, fits[1].scorer.centres)
    assert adjusted_rand_score(classes, fits[0].labels[places]) > 0.999


def test_the_lazy_choice_of_seeds_is_the_greedy_one():
    scores, weights = rng().random((50, 200), np.float32), rng(1).random(200, np.float32)
    present, expected = np.zeros(200, np.float32), []
    for _ in range(10):
        expected.append((np.maximum(scores, present) @ weights).argmax())
        present = np.maximum(present, scores[expected[-1]])
    assert Audition(scores, weights).best(10, np.zeros(200, np.float32)).tolist() == expected


@pytest.mark.parametrize("exact", [True, False])
def test_global_kmeans_matches_brute_force(runner, exact):
    rows = rng(3).normal(size=(30, 2))
    between = ((rows[:, None] - rows) ** 2).sum(axis=2)
    best = lloyd(rows, rows[:1])
    for _ in range(3):
        gains = np.maximum(best.transform(rows).min(axis=1) ** 2 - between, 0).sum(axis=1)
        runs = [
            lloyd(rows, np.vstack([best.cluster_centers_, row])) for row in (rows if exact else [rows[gains.argmax()]])
        ]
        best = min(runs, key=lambda run: run.inertia_)
    collection, places = collected(runner, rows)
    fit = global_kmeans(collection, 4, Euclidean(), exact, groups=False)
    assert fit.inertia == pytest.approx(best.inertia_, rel=1e-5)
    assert adjusted_rand_score(best.labels_, fit.labels[places]) == 1


def test_long_texts_do_not_trap_the_centres(runner):
    classes = np.arange(200) % 4
    rows = sparse.csr_array(rng().poisson(np.where(np.arange(4000) % 4 == classes[:, None], 0.03, 0.004)))
    collection, places = collected(runner, rows)
    for fit in kmeans(collection, 4, Cosine(), rng()), global_kmeans(collection, 4, Cosine()):
        assert adjusted_rand_score(classes, fit.labels[places]) > 0.9


def test_impossible_jobs_are_refused(runner):
    collection, _ = collected(runner, rng().random((20_000, 50)))
    with pytest.raises(StookError, match="fast form"):
        global_kmeans(collection, 20, Cosine(), exact=True)
    with pytest.raises(StookError, match="20001 clusters of 20000"):
        kmeans(collection, 20_001, Cosine(), rng())


def test_strong_forms_tell_a_real_cluster_from_an_arbitrary_cut(runner):
    angles = rng().uniform(0, 2 * np.pi, 600)
    rows = np.vstack([np.c_[np.cos(angles), np.sin(angles)], rng().normal(10, 0.01, (300, 2))])
    collection, places = collected(runner, rows)
    found = strong_forms(collection, 4, Euclidean(), rng(), 12)
    real = found.labels[places[-1]]
    assert found.stability[real] == pytest.approx(1)
    assert np.delete(found.stability, real).max() < 0.95
    np.testing.assert_array_equal(found.forms[places] == 0, np.arange(900) >= 600)


def test_agreement_between_runs_by_hand():
    labels, runs = np.array([0, 0, 0, 0, 1, 1]), [np.array([1, 1, 1, 1, 0, 0]), np.array([0, 0, 0, 1, 1, 1])]
    np.testing.assert_allclose(stability(labels, runs), [(1 + 3 / 4) / 2, (1 + 2 / 3) / 2])
    assert always_together(runs, np.ones(6)).tolist() == [0, 0, 0, 2, 1, 1]
