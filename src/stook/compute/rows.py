"""Rows of float32, sparse or dense. These few operations are all that algorithms know of the difference."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from stook.compute.kernel import kernel

Sparse: TypeAlias = Any  # scipy.sparse.csr_array with 32-bit indices
Rows: TypeAlias = Any  # Sparse or a C-ordered array


def sparse_rows(values: np.ndarray, columns: np.ndarray, offsets: np.ndarray, width: int) -> Sparse:
    parts = values.astype(np.float32, copy=False), columns.astype(np.int32, copy=False), offsets.astype(np.int32)
    return sparse.csr_array(parts, shape=(len(offsets) - 1, width))


def as_rows(matrix: Any) -> Rows:
    """Any matrix in the one layout that the kernels are compiled for."""
    if not sparse.issparse(matrix):
        return np.require(matrix, np.float32, ["C", "W", "E"])
    matrix = matrix.tocsr()
    return sparse_rows(np.require(matrix.data, np.float32, ["C", "W"]), matrix.indices, matrix.indptr, matrix.shape[1])


def with_values(rows: Sparse, values: np.ndarray) -> Sparse:
    return sparse_rows(values, rows.indices, rows.indptr, rows.shape[1])


def arrays_of(rows: Sparse) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Offsets, columns and values for a kernel. Unsigned indices spare it the check for negative ones."""
    return rows.indptr.view(np.uint32), rows.indices.view(np.uint32), rows.data


def is_dense(rows: Rows) -> bool:
    return isinstance(rows, np.ndarray)


def densified(rows: Rows) -> np.ndarray:
    dense: np.ndarray = rows if is_dense(rows) else rows.toarray()
    return dense


def stacked(parts: Sequence[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    return np.concatenate(parts) if is_dense(parts[0]) else as_rows(sparse.vstack(parts, format="csr"))


def side_by_side(*parts: Sparse) -> Sparse:
    return parts[0] if len(parts) == 1 else as_rows(sparse.hstack(parts, format="csr"))


def row_of_each_value(rows: Sparse) -> np.ndarray:
    return np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))


def squared_norms(rows: Rows) -> np.ndarray:
    if is_dense(rows):
        return _sums_of_squares(np.arange(len(rows) + 1) * rows.shape[1], rows.reshape(-1))
    return _sums_of_squares(rows.indptr.astype(np.int64), rows.data)


def scaled(rows: Rows, factors: np.ndarray) -> Rows:
    factors = factors.astype(np.float32, copy=False)
    if is_dense(rows):
        return rows * factors[:, None]
    return with_values(rows, rows.data * np.repeat(factors, np.diff(rows.indptr)))


def unit(rows: Rows) -> Rows:
    """Rows scaled to length 1. A row of zeros stays as it is."""
    return scaled(rows, reciprocal(np.sqrt(squared_norms(rows))))


def reciprocal(values: np.ndarray) -> np.ndarray:
    """1 / x, and 0 where x is 0."""
    result: np.ndarray = np.divide(1, values, out=np.zeros_like(values), where=values != 0)
    return result


@kernel
def _sums_of_squares(offsets: np.ndarray, values: np.ndarray) -> np.ndarray:
    sums = np.empty(len(offsets) - 1, np.float32)
    for row in range(len(sums)):
        total = np.float32(0)
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            total += values[at] * values[at]
        sums[row] = total
    return sums
