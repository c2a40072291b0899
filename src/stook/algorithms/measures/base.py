"""What every measure does.

It recodes rows as `points`, once. A cluster's centre follows from the sum of its points' `tally`, so shards can add
theirs up. Centres are laid out as a `table`, against which points get `scores`. A distance is `perfect - score`.
"""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np
from msgspec import Struct
from scipy import sparse

from stook.compute.rows import Rows, Sparse, as_rows, is_dense
from stook.compute.sparse_product import multiply_sparse

Product = Callable[[Rows, np.ndarray], np.ndarray]

_DENSE_FROM = 0.1  # the share of the centres that use a typical term; single texts have less, and sums of many more


class Table(NamedTuple):
    matrix: Rows  # a column for each centre
    squares: np.ndarray | None = None  # the centres' squared lengths, for the measures that use them
    origin: np.ndarray | None = None  # what has been taken off every centre


class BaseMeasure(Struct, frozen=True):
    perfect: ClassVar[float] = 1.0

    def points(self, rows: Rows) -> Rows:
        return rows

    def tally(self, points: Rows) -> Rows:
        return points

    def table(self, centres: Rows) -> Table:
        return Table(term_major(self.points(centres)))

    def scores(self, points: Rows, table: Table, product: Product) -> np.ndarray:
        return dots(points, table.matrix, product)


def term_major(centres: Rows) -> Rows:
    """A row for each column of the centres: dense, unless a product would mostly be reading zeros."""
    if not is_dense(centres):
        users = np.bincount(centres.indices)
        if users @ users >= _DENSE_FROM * centres.shape[0] * centres.nnz:
            return centres.T.tocoo(copy=False).toarray(order="C")  # The other formats would be transposed first.
    return as_rows(centres.T)


def dots(points: Rows, matrix: Rows, product: Product) -> np.ndarray:
    return product(points, matrix) if is_dense(matrix) else multiply_sparse(as_sparse(points), matrix)


def as_sparse(rows: Rows) -> Sparse:
    return as_rows(sparse.csr_array(rows)) if is_dense(rows) else rows
