import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from stook.estimators.kmeans import GlobalKMeans, KMeans
from stook.estimators.symbolic import SymbolicKMeans

CLASSES = np.arange(150) % 3
COUNTS = np.random.default_rng(0).poisson(np.where(np.arange(30) % 3 == CLASSES[:, None], 3, 0.1))


def cannot_apply(estimator):
    if isinstance(estimator, SymbolicKMeans):
        return {"check_clustering": "Its data are negative, and so are no histograms."}
    return {}


@parametrize_with_checks([KMeans(2), GlobalKMeans(2), SymbolicKMeans(2)], expected_failed_checks=cannot_apply)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "estimator",
    [
        *(KMeans(3, metric=metric) for metric in ("cosine", "euclidean", "jaccard", "extended-jaccard")),
        KMeans(3, init="random", n_init=5),
        KMeans(3, init=COUNTS[:3]),
        GlobalKMeans(3),
        *(SymbolicKMeans(3, sections=[18, 12], distance=name) for name in ("jensen-shannon", "l1", "jaccard")),
        SymbolicKMeans(3, sections=[18, 0, 12], algorithm="global", weights="learned"),
        SymbolicKMeans(3, sections=np.array([18, 12]), algorithm="strong-forms", weights=np.array([1, 2])),
    ],
    ids=str,
)
def test_options_find_the_classes_whatever_the_layout_and_order(estimator):
    labels = estimator.set_params(random_state=0).fit_predict(COUNTS)
    assert adjusted_rand_score(CLASSES, labels) == 1
    np.testing.assert_array_equal(estimator.predict(sparse.csr_array(COUNTS)), labels)
    assert adjusted_rand_score(estimator.fit_predict(sparse.csr_array(COUNTS[::-1]))[::-1], labels) == 1


def test_restarts_give_stability_and_strong_forms():
    fitted = KMeans(3, n_init=4, random_state=0).fit(COUNTS, sample_weight=np.arange(150) > 0)
    assert fitted.stability_.tolist() == pytest.approx([1, 1, 1])
    assert fitted.strong_forms_[0] == -1
    assert adjusted_rand_score(CLASSES[1:], fitted.strong_forms_[1:]) == 1


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (KMeans(3, init=COUNTS[:2]), "shape"),
        (KMeans(3, init=COUNTS[:3], n_init=2), "n_init"),
        (SymbolicKMeans(3, sections=[10, 10]), "add up to 20"),
        (SymbolicKMeans(3, sections=[40, -10]), "number of columns"),
        (SymbolicKMeans(3, sections=[10, 20], weights=[1]), "2 sections but 1 weights"),
    ],
)
def test_bad_parameters_are_named(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(COUNTS)
