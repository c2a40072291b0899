import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

from stook.algorithms import pddp, pddp_leaves
from stook.algorithms.linkage import cut
from stook.compute.collection import Block, Collection
from stook.compute.runner import Runner
from stook.estimators.pddp import PDDP
from stook.metrics import adjusted_rand, nmi
from stook.readers import Findings, ReadOptions, read
from stook.readers.matrices import read_classes


def documents(count=300, width=60):
    random = np.random.default_rng(0)
    topics = random.dirichlet(np.full(width, 0.1), 6)
    counts = random.poisson(25 * topics[random.integers(6, size=count)])
    return sparse.csr_array(TfidfTransformer().fit_transform(counts), dtype=np.float32)


def by_dense_svd(rows, k):
    def scatter(leaf):
        return ((rows[leaf] - rows[leaf].mean(axis=0)) ** 2).sum()

    leaves, scatters, labels = [np.arange(len(rows))], [], np.empty(len(rows), int)
    while len(leaves) < k:
        leaves.sort(key=scatter)
        leaf = leaves.pop()
        centred = rows[leaf] - rows[leaf].mean(axis=0)
        side = centred @ np.linalg.svd(centred, full_matrices=False)[2][0] > 0
        leaves += [leaf[side], leaf[~side]]
        scatters.append(scatter(leaf))
    for label, leaf in enumerate(leaves):
        labels[leaf] = label
    return labels, scatters[::-1]


@parametrize_with_checks([PDDP(3), PDDP(3, refine=True)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("k", [2, 7, 40])
@pytest.mark.parametrize("dense", [False, True])
def test_equals_dense_svd(k, dense):
    rows = documents()
    fitted = PDDP(k, tol=1e-6).fit(rows.toarray() if dense else rows)
    labels, scatters = by_dense_svd(rows.toarray().astype(float), k)
    assert adjusted_rand(labels, fitted.labels_) == 1
    np.testing.assert_allclose(fitted.merges_[:, 2], scatters, rtol=1e-5)
    assert np.array_equal(fitted.predict(rows), fitted.labels_)


@pytest.mark.parametrize(("scale", "shift"), [(1e-20, 0), (1e15, 0), (1, 1000)])
def test_any_scale_or_origin(scale, shift):
    rows = (make_blobs(200, 5, centers=4, random_state=0)[0] * scale + shift).astype(np.float32)
    assert adjusted_rand(by_dense_svd(rows.astype(float), 4)[0], PDDP(4).fit_predict(rows)) == 1


def test_the_tree_holds_the_fits_with_fewer_leaves():
    fitted = PDDP(12).fit(documents())
    assert hierarchy.is_valid_linkage(fitted.merges_)
    for k in (1, 2, 5):
        assert adjusted_rand(cut(fitted.merges_, k)[fitted.labels_], PDDP(k).fit_predict(documents())) == 1


@pytest.mark.parametrize("refine", [False, True])
def test_same_bits_at_any_order_and_thread_count(refine, monkeypatch):
    monkeypatch.setattr(pddp_leaves, "_WORTH_A_THREAD", 0)
    rows, order = documents(4000, 200), np.random.default_rng(1).permutation(4000)
    one, many = PDDP(15, refine=refine, n_jobs=1).fit(rows), PDDP(15, refine=refine, n_jobs=3).fit(rows[order])
    assert np.array_equal(one.labels_[order], many.labels_)
    assert np.array_equal(one.merges_, many.merges_)


def test_working_ahead_changes_nothing(monkeypatch):
    ahead = PDDP(30).fit(documents(4000, 200))
    monkeypatch.setattr(pddp, "_LIKELY_NEXT", 1)
    assert np.array_equal(ahead.labels_, PDDP(30).fit_predict(documents(4000, 200)))


def test_weights_act_as_repeats():
    rows, weights = documents().toarray(), np.random.default_rng(2).integers(0, 4, 300)
    labels = PDDP(8, tol=1e-6).fit(rows, sample_weight=weights).labels_
    assert adjusted_rand(np.repeat(labels, weights), by_dense_svd(np.repeat(rows, weights, axis=0), 8)[0]) == 1


def test_the_stopping_rule_finds_separate_groups():
    rows, truth = make_blobs(600, 20, centers=5, random_state=3)
    assert adjusted_rand(truth, PDDP().fit_predict(rows)) == 1


def test_a_row_on_the_hyperplane_keeps_its_side():
    rows = np.outer(np.arange(7), [0.1, 0.7, 0.3])
    fitted = PDDP(7).fit(rows)
    assert sorted(fitted.labels_) == list(range(7))
    assert np.array_equal(fitted.predict(rows), fitted.labels_)


def test_scores_and_directions_point_to_a_rows_own_leaf():
    rows = documents()
    fitted = PDDP(6).fit(rows)
    scores = fitted.scorer_.scores(Block(rows, np.ones(300), np.zeros(300)))
    assert np.array_equal(scores > 0, np.eye(6, dtype=bool)[fitted.labels_])
    for leaf in range(6):
        pulls = rows @ fitted.scorer_.direction(leaf)
        assert pulls[fitted.labels_ == leaf].mean() > pulls.mean()


def test_too_few_distinct_rows():
    with pytest.warns(ConvergenceWarning, match="2 distinct"):
        assert PDDP(3).fit([[0, 0], [0, 0], [1, 2]]).n_clusters_ == 2


@pytest.mark.parametrize("refine", [False, True])
@pytest.mark.parametrize("value", [0, 0.1])
def test_equal_rows_with_different_keys_are_not_split(value, refine):
    block = Block(
        sparse.csr_array(np.full((5, 3), value, np.float32)), np.ones(5, np.float32), np.arange(5, dtype="u8")
    )
    with Runner(1) as runner:
        assert not pddp.pddp(Collection.of(runner, block), 3, np.random.default_rng(0), refine).labels.any()


def test_repeated_entries_of_a_sparse_row_are_summed_in_a_copy():
    rows = documents()
    halves = sparse.csr_array((np.repeat(rows.data / 2, 2), np.repeat(rows.indices, 2), 2 * rows.indptr), rows.shape)
    assert adjusted_rand(PDDP(6).fit_predict(halves), PDDP(6).fit_predict(rows)) == 1
    assert halves.nnz == 2 * rows.nnz


def test_refined_quality_on_lis_matrix(corpus):
    folder = corpus("cluto")
    lines = (each.fields["terms"].splitlines() for each in read(folder / "k1a.mat", ReadOptions(), Findings()))
    counts = DictVectorizer().fit_transform(
        {line.split("\t")[0]: float(line.split("\t")[1]) for line in row} for row in lines
    )
    rows, truth = TfidfTransformer().fit_transform(counts), read_classes(folder / "k1a.mat.rclass")
    assert (
        np.mean([nmi(truth, PDDP(20, refine=True, random_state=seed).fit_predict(rows)) for seed in range(3)]) >= 0.57
    )
