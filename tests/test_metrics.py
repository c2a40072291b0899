import numpy as np
import pytest
from scipy import sparse, stats
from sklearn import metrics as oracle

from stook import metrics
from stook.errors import StookError

random = np.random.default_rng(0)
TRUTH = random.integers(5, size=300)
CLUSTERS = np.where(random.random(300) < 0.6, TRUTH, random.integers(8, size=300))


@pytest.mark.parametrize(
    "labels", [(TRUTH, CLUSTERS), ([0], [0]), ([0, 0, 0], [1, 1, 1]), ([0, 1, 2], [0, 1, 2]), ([0, 0, 0], [0, 1, 2])]
)
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (metrics.rand, oracle.rand_score),
        (metrics.adjusted_rand, oracle.adjusted_rand_score),
        (metrics.mutual_information, oracle.mutual_info_score),
        (metrics.nmi, oracle.normalized_mutual_info_score),
    ],
)
def test_equals_scikit_learn(ours, theirs, labels):
    assert ours(*labels) == pytest.approx(theirs(*labels))


def test_purity_and_the_table_take_any_hashable_labels():
    truth, clusters = ["a", "a", "b", float("nan"), float("nan")], [(1, 2), (1, 2), (1, 2), "x", "x"]
    table = metrics.contingency(truth, clusters)
    assert (table.counts.tolist(), table.classes) == ([[2, 0], [1, 0], [0, 2]], ["a", "b", None])
    assert metrics.purity(iter(truth), clusters) == 0.8
    assert metrics.cluster_purities(truth, clusters) == {(1, 2): 2 / 3, "x": 1}


def test_entropy_and_strehls_information_follow_their_definitions():
    table = oracle.cluster.contingency_matrix(TRUTH, CLUSTERS)
    expected = np.average(stats.entropy(table, base=5), weights=table.sum(axis=0))
    assert metrics.entropy(TRUTH, CLUSTERS) == pytest.approx(expected)
    information = oracle.mutual_info_score(TRUTH, CLUSTERS)
    assert metrics.strehl_mutual_information(TRUTH, CLUSTERS) == pytest.approx(information / np.log(40))


def test_pair_counts_do_not_overflow():
    truth, clusters = np.arange(300_000) % 2, np.arange(300_000) % 4
    assert metrics.adjusted_rand(truth, clusters) == pytest.approx(oracle.adjusted_rand_score(truth, clusters))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_silhouette_equals_scikit_learn(metric, form, monkeypatch):
    monkeypatch.setattr(metrics, "_DISTANCES_AT_A_TIME", 1000)
    rows = np.eye(8)[TRUTH] + np.random.default_rng(1).normal(0, 0.3, (300, 8))
    rows[:2] = 0
    clusters = np.append(CLUSTERS[:-1], 99)
    expected = oracle.silhouette_score(rows, clusters, metric=metric)
    assert metrics.silhouette(form(rows), clusters, metric) == pytest.approx(expected)


def test_coherence_of_terms_that_meet_always_never_and_sometimes():
    counts = np.array([[1, 2, 0, 1, 1], [3, 1, 0, 0, 1], [0, 0, 1, 1, 1], [0, 0, 1, 0, 0]])
    assert metrics.npmi_coherence(counts, [[0, 1]]) == pytest.approx(1)
    assert metrics.npmi_coherence(counts, [[0, 2]]) == -1
    assert metrics.npmi_coherence(counts, [[0, 3]]) == pytest.approx(0)
    expected = (np.log(0.5 / (0.5 * 0.75)) / -np.log(0.5) - 1) / 2
    assert metrics.npmi_coherence(sparse.csr_array(counts), [[0, 4], [1, 2], [3]]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.nmi([1, 2], [1]), "2 true labels and 1"),
        (lambda: metrics.purity([], []), "0 true labels"),
        (lambda: metrics.silhouette(np.eye(3), [1, 1, 1]), "two clusters"),
        (lambda: metrics.silhouette(np.eye(3), [1, 2]), "3 rows"),
        (lambda: metrics.silhouette(np.eye(2), [1, 2], "jaccard"), "jaccard"),
        (lambda: metrics.npmi_coherence(np.eye(2), [[0]]), "two terms"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(StookError, match=message):
        call()
