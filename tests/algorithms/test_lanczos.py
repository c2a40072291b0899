import numpy as np
import pytest

from stook.algorithms.lanczos import Lanczos, largest_eigenpair


def solved(matrix, seed):
    solver = Lanczos(np.random.default_rng(seed).normal(size=len(matrix)), 1e-6)
    while not solver.done:
        solver.advance(matrix.astype(np.float32) @ solver.vector)
    return solver


@pytest.mark.parametrize(("size", "rank"), [(1, 1), (2, 2), (50, 1), (300, 300)])
def test_finds_the_leading_eigenvector_with_one_sign_from_any_start(size, rank):
    factor = np.random.default_rng(0).normal(size=(size, rank))
    values, vectors = np.linalg.eigh(factor @ factor.T)
    expected = vectors[:, -1] * np.sign(vectors[abs(vectors[:, -1]).argmax(), -1])
    for seed in range(4):
        solver = solved(factor @ factor.T, seed)
        assert solver.eigenvalue == pytest.approx(values[-1], rel=1e-5)
        np.testing.assert_allclose(solver.eigenvector(), expected, atol=1e-4)


@pytest.mark.parametrize("beside", [[1.0, -2, 0.5], [1.0, 0, 0.5]])
def test_bisection_equals_the_full_decomposition(beside):
    diagonal = np.array([2.0, 1, 5, 3])
    values, vectors = np.linalg.eigh(np.diag(diagonal) + np.diag(beside, -1))
    value, vector = largest_eigenpair(diagonal, np.array(beside))
    assert (value, abs(vector @ vectors[:, -1])) == pytest.approx((values[-1], 1))
