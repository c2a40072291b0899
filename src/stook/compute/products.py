"""Products of rows with a dense matrix that has a row for each column of theirs (it is "term-major")."""

import numpy as np
from scipy import sparse

from stook.compute.kernel import kernel
from stook.compute.rows import Rows, arrays_of, as_rows, is_dense, sparse_rows


def multiply(rows: Rows, matrix: np.ndarray) -> np.ndarray:
    """`rows @ matrix`, a row at a time: unlike BLAS, it gives a row the same bits alone as in any batch."""
    matrix = as_rows(matrix)
    if is_dense(rows):
        count, width = rows.shape
        offsets, columns = np.arange(count + 1, dtype=np.uint32) * np.uint32(width), np.arange(width, dtype=np.uint32)
        return _multiply(offsets, columns, rows.reshape(-1), matrix, True)
    return _multiply(*arrays_of(rows), matrix, False)


def multiply_batch(rows: Rows, matrix: np.ndarray) -> np.ndarray:
    """`rows @ matrix` for a fit, where the batches are fixed by the data and BLAS may have the dense ones."""
    product: np.ndarray = rows @ matrix if is_dense(rows) else multiply(rows, matrix)
    return product


def sums_by_label(rows: Rows, labels: np.ndarray, weights: np.ndarray, count: int) -> Rows:
    """A row for each label: the weighted sum of the rows that carry it. Sparse rows give sparse sums."""
    membership = sparse_rows(weights, labels, np.arange(len(labels) + 1), count)
    return as_rows(membership.T.tocsr() @ rows)


def dots_with_own(rows: Rows, vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The dot product of each row with the row of `vectors` that its label names."""
    if is_dense(rows):
        terms = rows * vectors[labels]
    else:
        factors = vectors[np.repeat(labels, np.diff(rows.indptr)), rows.indices]
        terms = sparse.csr_array((rows.data * factors, rows.indices, rows.indptr), shape=rows.shape)
    return multiply(terms, np.ones((rows.shape[1], 1), np.float32))[:, 0]


@kernel
def _multiply(
    offsets: np.ndarray, columns: np.ndarray, values: np.ndarray, matrix: np.ndarray, shared_columns: bool
) -> np.ndarray:
    width = matrix.shape[1]
    product = np.zeros((len(offsets) - 1, width), np.float32)
    for row in range(len(product)):
        out = product[row]
        weights = values[offsets[row] : offsets[row + 1]]
        picks = columns if shared_columns else columns[offsets[row] : offsets[row + 1]]
        whole = len(weights) - len(weights) % 4
        for at in range(0, whole, 4):  # Four at a time, to read and write the output a quarter as often.
            a, b, c, d = matrix[picks[at]], matrix[picks[at + 1]], matrix[picks[at + 2]], matrix[picks[at + 3]]
            p, q, r, s = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
            for column in range(width):
                out[column] += p * a[column] + q * b[column] + r * c[column] + s * d[column]
        for at in range(whole, len(weights)):
            a, p = matrix[picks[at]], weights[at]
            for column in range(width):
                out[column] += p * a[column]
    return product
