"""Leading directions of a matrix: randomised subspace iteration (Halko, Martinsson and Tropp) and plain PCA."""

import numpy as np

from stook.compute.products import multiply_batch
from stook.compute.rows import Rows, Sparse, as_rows
from stook.compute.runner import Runner

_OVERSAMPLING = 16
_ROWS_A_JOB = 2048


def multiply_in_parallel(runner: Runner, rows: Rows, matrix: np.ndarray) -> np.ndarray:
    product = np.empty((rows.shape[0], matrix.shape[1]), np.float32)

    def fill(start: int) -> None:
        some = rows[start : start + _ROWS_A_JOB]
        product[start : start + _ROWS_A_JOB] = multiply_batch(some.astype(np.float32, copy=False), matrix)

    runner.each(fill, range(0, len(product), _ROWS_A_JOB))
    return product


def right_singular_vectors(
    runner: Runner, rows: Sparse, count: int, random: np.random.Generator, rounds: int = 1
) -> np.ndarray:
    """Up to `count` orthonormal columns that span most of the rows' energy, the strongest first."""
    columns = as_rows(rows.T)
    left = random.standard_normal((rows.shape[0], min(count + _OVERSAMPLING, *rows.shape)), np.float32)
    for _ in range(rounds):
        left = multiply_in_parallel(runner, rows, multiply_in_parallel(runner, columns, left))
        left = multiply_in_parallel(runner, left, _whitening(runner, left))
    right = multiply_in_parallel(runner, columns, left)
    return multiply_in_parallel(runner, right, _whitening(runner, right)[:, :count])


def principal_axes(runner: Runner, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The energy along each axis of some dense rows, falling, and the axes as columns. Empty axes are left out."""
    parts = np.split(rows, range(_ROWS_A_JOB, len(rows), _ROWS_A_JOB))
    gram = np.sum(runner.each(lambda part: part.T @ part, parts), axis=0, dtype=np.float64)
    energies, axes = np.linalg.eigh(gram)
    strong = np.flatnonzero(energies > 1e-6 * energies[-1])[::-1]
    return energies[strong], as_rows(axes[:, strong])


def _whitening(runner: Runner, rows: np.ndarray) -> np.ndarray:
    """The matrix that makes a tall matrix's columns orthonormal, from its small Gram matrix: far cheaper than QR."""
    energies, axes = principal_axes(runner, rows)
    whitening: np.ndarray = as_rows(axes / np.sqrt(energies))
    return whitening
