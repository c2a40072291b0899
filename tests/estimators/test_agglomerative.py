import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.utils.estimator_checks import parametrize_with_checks

from stook.algorithms.linkage import cut
from stook.compute.collection import Block
from stook.estimators.agglomerative import Agglomerative
from stook.metrics import adjusted_rand

ROWS, TRUTH = make_blobs(300, 8, centers=5, random_state=0)
ROWS = ROWS.astype(np.float32)
FORMS = [np.asarray, sparse.csr_array]


@parametrize_with_checks([Agglomerative(3), Agglomerative(3, linkage="centroid", metric="euclidean")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("linkage", "metric"), [("ward", "euclidean"), ("centroid", "euclidean"), ("average", "cosine")]
)
def test_the_tree_over_input_rows_with_repeats_equals_scipys(linkage, metric):
    rows = np.vstack([ROWS, ROWS[:20], ROWS[:5]])
    fitted, expected = (
        Agglomerative(9, linkage=linkage, metric=metric).fit(rows),
        hierarchy.linkage(rows, linkage, metric),
    )
    assert hierarchy.is_valid_linkage(fitted.linkage_)
    np.testing.assert_allclose(hierarchy.cophenet(fitted.linkage_), hierarchy.cophenet(expected), rtol=1e-4, atol=1e-6)
    assert adjusted_rand(cut(fitted.linkage_, 9), fitted.labels_) == 1
    assert adjusted_rand(cut(fitted.merges_, 3)[fitted.labels_], cut(expected, 3)) == 1


def test_stops_at_the_threshold_or_at_k_whichever_comes_first():
    expected = hierarchy.fcluster(hierarchy.linkage(ROWS, "average", "cosine"), 0.03, "distance")
    assert 5 < expected.max() < 100
    for k in (None, 2):
        assert adjusted_rand(Agglomerative(k, linkage="average", threshold=0.03).fit_predict(ROWS), expected) == 1
    assert Agglomerative(100, linkage="average", threshold=0.03).fit(ROWS).n_clusters_ == 100


@pytest.mark.parametrize("linkage", ["ward", "average", "centroid"])
def test_with_neither_it_finds_separate_groups(linkage):
    assert adjusted_rand(TRUTH, Agglomerative(linkage=linkage, metric="euclidean").fit_predict(ROWS)) == 1


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_with_neither_a_few_rows_are_enough(count):
    fitted = Agglomerative().fit(ROWS[:count])
    assert len(set(fitted.labels_)) == fitted.n_clusters_ == len(fitted.merges_) + 1


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("fitted_form", FORMS)
@pytest.mark.parametrize("form", FORMS)
def test_a_new_row_gets_the_cluster_of_its_nearest_member(metric, fitted_form, form):
    fitted = Agglomerative(12, metric=metric).fit(fitted_form(ROWS))
    new = np.random.default_rng(1).normal(0, 5, (50, 8)).astype(np.float32)
    assert np.array_equal(fitted.predict(form(new)), fitted.labels_[cdist(new, ROWS, metric).argmin(axis=1)])
    together, alone = (fitted.scorer_.scores(Block(form(rows), None, None)) for rows in (new, new[:1]))
    assert np.array_equal(together[:1], alone)
    pulls = ROWS @ fitted.scorer_.direction(0)
    assert pulls[fitted.labels_ == 0].mean() > pulls.mean()


@pytest.mark.parametrize(("metric", "shift"), [("cosine", 0), ("euclidean", 1e4)])
def test_fitted_rows_keep_their_clusters_even_zeros_and_far_ones(metric, shift):
    rows = np.vstack([ROWS, np.zeros(8)]) + shift
    fitted = Agglomerative(40, linkage="average", metric=metric).fit(rows)
    assert np.array_equal(fitted.predict(rows), fitted.labels_)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("form", FORMS)
def test_too_many_rows_are_merged_as_micro_clusters_with_a_warning(metric, form):
    with pytest.warns(UserWarning, match="300 distinct rows .* 40 k-means micro-clusters"):
        fitted = Agglomerative(5, metric=metric, max_members=40).fit(form(ROWS))
    assert fitted.micro_clusters_ == 40
    for labels in (fitted.labels_, fitted.predict(ROWS), cut(fitted.linkage_, 5)):
        assert adjusted_rand(TRUTH, labels) == 1
    with pytest.raises(ValueError, match="Ask for fewer"):
        Agglomerative(41, max_members=40).fit(ROWS)


def test_rows_without_weight_are_in_the_tree_but_do_not_shape_it():
    fitted = Agglomerative(9).fit(ROWS, sample_weight=np.arange(300) >= 50)
    assert np.array_equal(fitted.merges_, Agglomerative(9).fit(ROWS[50:]).merges_)
    assert adjusted_rand(cut(fitted.linkage_, 9), fitted.labels_) == 1


def test_ties_break_alike_in_any_order():
    rows, order = np.random.default_rng(0).integers(2, size=(200, 9)), np.random.default_rng(1).permutation(200)
    one, other = Agglomerative(10, n_jobs=1).fit(rows), Agglomerative(10, n_jobs=3).fit(rows[order])
    assert np.array_equal(one.labels_[order], other.labels_)
