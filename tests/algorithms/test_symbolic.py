import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from stook.algorithms.measures import Affinity
from stook.algorithms.section_quality import section_quality
from stook.algorithms.symbolic import symbolic_kmeans
from stook.algorithms.symbolic_pca import classic_pca, symbolic_pca
from stook.compute.collection import Collection
from stook.compute.rows import as_rows
from stook.compute.runner import Runner

MEASURE = Affinity((30, 50), (1.0, 3.0))


@pytest.fixture
def collected():
    with Runner(1) as runner:
        yield lambda rows: Collection.shuffled(runner, as_rows(sparse.csr_array(rows)), np.ones(len(rows)))


def pages():
    """The first section tells three classes apart, and the second is noise."""
    random = np.random.default_rng(0)
    classes = random.integers(3, size=200)
    telling = random.poisson(np.where(np.arange(30) % 3 == classes[:, None], 2, 0.2))
    return np.hstack([telling, random.poisson(0.5, (200, 50))]).astype(float), classes


def roots(section):
    return np.sqrt(section / section.sum(axis=1, keepdims=True))


def test_quality_is_the_share_of_inertia_explained(collected):
    rows, classes = pages()
    rows[:20, :30] = 0
    collection, places = collected(rows)

    def inertia(section):
        section = section[section.any(axis=1)]
        return len(section) - np.linalg.norm(roots(section).sum(axis=0))

    expected = [
        1 - sum(inertia(part[classes == c]) for c in range(3)) / inertia(part) for part in np.hsplit(rows, [30])
    ]
    np.testing.assert_allclose(section_quality(collection, classes[np.argsort(places)], MEASURE), expected, atol=1e-5)


def test_learned_weights_favour_the_telling_section(collected):
    rows, classes = pages()
    collection, places = collected(rows)
    auto, learned = (
        symbolic_kmeans(collection, 3, (30, 50), np.random.default_rng(0), weights=how) for how in ("auto", "learned")
    )
    richness = np.sqrt([np.count_nonzero(part) for part in np.hsplit(rows, [30])])
    np.testing.assert_allclose(auto.weights, richness / richness.sum(), rtol=1e-5)
    assert learned.weights[0] > 0.9
    assert adjusted_rand_score(classes, learned.labels[places]) == 1


@pytest.mark.parametrize("width", [10, 80])
def test_classic_pca_matches_scikit_learn(collected, width):
    rows = pages()[0][:, :width]
    rows = np.vstack([rows, rows[:30]])
    plane, peer = classic_pca(collected(rows)[0]), PCA(2, svd_solver="full").fit(rows)
    np.testing.assert_allclose(plane.inertia_shares, peer.explained_variance_ratio_, rtol=1e-4)
    np.testing.assert_allclose(plane.project(as_rows(rows + 1)).centres, peer.transform(rows + 1), atol=1e-3)


def test_symbolic_pca_spans_where_each_section_would_put_a_page(collected):
    rows = pages()[0]
    first, second = map(roots, np.hsplit(rows, [30]))
    points = np.hstack([first * np.sqrt(0.25), second * np.sqrt(0.75)])
    plane, peer = symbolic_pca(collected(rows)[0], MEASURE), PCA(2, svd_solver="full").fit(points)
    centred, axes = points - peer.mean_, peer.components_.T
    alone = [centred[:, :30] @ axes[:30] / 0.25, centred[:, 30:] @ axes[30:] / 0.75]
    expected = peer.transform(points), np.minimum(*alone), np.maximum(*alone)
    np.testing.assert_allclose(plane.project(as_rows(rows)), expected, atol=1e-4)
    np.testing.assert_allclose(plane.inertia_shares, peer.explained_variance_ratio_, rtol=1e-4)
    assert not np.any(plane.project(np.zeros((1, 80), np.float32)))


def test_a_lone_page_lies_at_the_origin(collected):
    rows = pages()[0][:1]
    plane = symbolic_pca(collected(rows)[0], MEASURE)
    assert not np.any(plane.project(as_rows(rows)))
    assert not plane.inertia_shares.any()
