import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier

from stook.compute.rows import unit
from stook.compute.runner import Runner
from stook.describe import map as maps


def blobs(size, groups=12):
    """Each group is a sheet of its own, so that there are neighbours to keep within it too."""
    random = np.random.default_rng(0)
    clusters = random.integers(groups, size=size)
    sheets = np.einsum("pa,pad->pd", random.normal(size=(size, 2)), random.normal(size=(groups, 2, 32))[clusters])
    return unit((random.normal(size=(groups, 32))[clusters] + 0.3 * sheets).astype(np.float32)), clusters


def laid_out(vectors, clusters, threads=1):
    with Runner(threads) as runner:
        return maps.lay_out(runner, vectors, clusters, np.random.default_rng(0))


def test_neighbours_stay_neighbours():
    vectors, clusters = blobs(900)
    score = trustworthiness(vectors, laid_out(vectors, clusters))
    assert score > max(0.98, trustworthiness(vectors, PCA(2).fit_transform(vectors)))


def test_points_beyond_the_sample_lie_with_their_own_whatever_the_threads(monkeypatch):
    monkeypatch.setattr(maps, "MOST_LAID_OUT", 400)
    vectors, clusters = blobs(2000)
    clusters[-1] = 99  # too small for a sample to be likely to meet
    positions = laid_out(vectors, clusters)
    assert KNeighborsClassifier().fit(positions, clusters).score(positions, clusters) > 0.98
    assert np.array_equal(positions, laid_out(vectors, clusters, threads=3))


@pytest.mark.parametrize("vectors", [np.eye(1), np.eye(2), np.eye(3), np.ones((40, 1)), np.zeros((5, 4))])
def test_degenerate_vectors_have_places(vectors):
    positions = laid_out(vectors.astype(np.float32), np.ones(len(vectors), int))
    assert positions.shape == (len(vectors), 2)
    assert np.isfinite(positions).all()
