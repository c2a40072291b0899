"""Consecutive runs of columns, each of which has a share in a measure."""

from itertools import pairwise

import numpy as np

from stook.algorithms.measures.base import BaseMeasure
from stook.compute.packed import offsets_of
from stook.compute.rows import Sparse, reciprocal, row_of_each_value, with_values
from stook.errors import StookError


class Sections:
    def __init__(self, widths: tuple[int, ...], weights: tuple[float, ...]) -> None:
        self.spans = list(pairwise(offsets_of(widths).tolist()))
        self.of_column = np.repeat(np.arange(len(widths)), widths)
        self.shares = (np.array(weights) / sum(weights)).astype(np.float32)

    def totals(self, rows: Sparse, values: np.ndarray) -> np.ndarray:
        """For each row and section, the sum of some values that stand where the rows' own do."""
        shape = rows.shape[0], len(self.spans)
        return np.bincount(self._cells(rows), values, shape[0] * shape[1]).reshape(shape).astype(np.float32)

    def scaled(self, rows: Sparse, factors: np.ndarray) -> Sparse:
        return with_values(rows, rows.data * factors.ravel()[self._cells(rows)])

    def histograms(self, rows: Sparse) -> Sparse:
        return self.scaled(rows, reciprocal(self.totals(rows, rows.data)))

    def weighted(self, rows: Sparse) -> Sparse:
        return with_values(rows, rows.data * self.shares[self.of_column][rows.indices])

    def _cells(self, rows: Sparse) -> np.ndarray:
        cells: np.ndarray = row_of_each_value(rows) * len(self.spans) + self.of_column[rows.indices]
        return cells


class Sectioned(BaseMeasure, frozen=True):
    """A weighted mean over sections. An empty section is like no other, empty or not, so it favours no centre."""

    widths: tuple[int, ...]
    weights: tuple[float, ...]

    def __post_init__(self) -> None:
        if len(self.widths) != len(self.weights):
            raise StookError(f"There are {len(self.widths)} sections but {len(self.weights)} weights. Give one each.")
        if not (all(0 <= weight < np.inf for weight in self.weights) and sum(self.weights) > 0):
            raise StookError(f"Section weights must be 0 or more, and not all 0. Got {self.weights}.")

    @property
    def sections(self) -> Sections:
        return Sections(self.widths, self.weights)
