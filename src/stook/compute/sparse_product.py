"""The product of two sparse matrices when most of it is not zero, as for the similarities between texts."""

import numpy as np

from stook.compute.kernel import kernel
from stook.compute.rows import Sparse, arrays_of


def multiply_sparse(rows: Sparse, matrix: Sparse) -> np.ndarray:
    """`rows @ matrix` as an array, in one pass where SciPy takes three."""
    return _multiply_sparse(*arrays_of(rows), *arrays_of(matrix), matrix.shape[1])


@kernel
def _multiply_sparse(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    their_offsets: np.ndarray,
    their_columns: np.ndarray,
    their_values: np.ndarray,
    width: int,
) -> np.ndarray:
    product = np.zeros((len(offsets) - 1, width), np.float32)
    for row in range(len(product)):
        out = product[row]
        for at in range(offsets[row], offsets[row + 1]):
            column, value = columns[at], values[at]
            for theirs in range(their_offsets[column], their_offsets[column + 1]):
                out[their_columns[theirs]] += value * their_values[theirs]
    return product
