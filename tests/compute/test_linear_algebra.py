import numpy as np
import pytest
from scipy import sparse

from stook.compute.neighbours import nearest_neighbours
from stook.compute.products import multiply
from stook.compute.rows import as_rows, unit
from stook.compute.runner import Runner
from stook.compute.svd import right_singular_vectors


@pytest.mark.parametrize("is_dense", [True, False])
def test_a_product_is_right_and_gives_a_row_the_same_bits_in_any_batch(is_dense):
    random = np.random.default_rng(0)
    rows = sparse.random_array((50, 203), density=0.3, rng=random)
    rows, matrix = as_rows(rows.toarray() if is_dense else rows), as_rows(random.normal(size=(203, 37)))
    product = multiply(rows, matrix)
    np.testing.assert_allclose(product, rows @ matrix, atol=1e-4)
    np.testing.assert_array_equal(product, np.concatenate([multiply(rows[at : at + 1], matrix) for at in range(50)]))


def test_singular_vectors_span_what_a_dense_svd_finds():
    random = np.random.default_rng(0)
    dense = random.normal(size=(300, 5)) @ random.normal(size=(5, 80)) + 0.05 * random.normal(size=(300, 80))
    with Runner(2) as runner:
        found = right_singular_vectors(runner, as_rows(sparse.csr_array(dense)), 5, random)
    np.testing.assert_allclose(np.abs(np.linalg.svd(dense)[2][:5] @ found), np.eye(5), atol=1e-2)


@pytest.mark.parametrize(("size", "least_recall"), [(500, 0.999), (5000, 0.95)])
def test_neighbours_match_brute_force(size, least_recall):
    random = np.random.default_rng(0)
    centres = random.normal(size=(30, 24))
    points = unit(as_rows(centres[random.integers(30, size=size)] + 0.6 * random.normal(size=(size, 24))))
    with Runner(2) as runner:
        found = nearest_neighbours(runner, points, 10).indices
    exact = np.argsort(-points[:300] @ points.T)[:, 1:11]
    assert np.mean([np.isin(true, ours) for true, ours in zip(exact, found, strict=False)]) >= least_recall
