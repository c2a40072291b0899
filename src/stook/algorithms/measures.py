"""The ways to compare a row with a centre, each with the centre that suits it.

A measure recodes rows as `points`, once. A cluster's centre follows from the sum of its points' `tally`, so shards can
add theirs up. Centres are laid out as a `table`, against which points get `scores`. A distance is `perfect - score`.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import ClassVar, NamedTuple

import numpy as np
from msgspec import Struct
from scipy import sparse

from stook.compute.kernel import kernel
from stook.compute.packed import offsets_of
from stook.compute.rows import (
    Rows,
    Sparse,
    arrays_of,
    as_rows,
    is_dense,
    reciprocal,
    row_of_each_value,
    scaled,
    side_by_side,
    sparse_rows,
    squared_norms,
    unit,
    with_values,
)
from stook.errors import StookError

Product = Callable[[Rows, np.ndarray], np.ndarray]

_LEVELS_AN_OCTAVE = 16
_LEVELS = 20 * _LEVELS_AN_OCTAVE


class Table(NamedTuple):
    matrix: np.ndarray  # a column for each centre
    squares: np.ndarray | None = None  # the centres' squared lengths, for the measures that use them


def _term_major(centres: Rows) -> np.ndarray:
    matrix: np.ndarray = as_rows(centres.T) if is_dense(centres) else centres.toarray(order="F").T
    return matrix


class _Measure(Struct, frozen=True):
    perfect: ClassVar[float] = 1.0

    def points(self, rows: Rows) -> Rows:
        return rows

    def tally(self, points: Rows) -> Rows:
        return points

    def table(self, centres: Rows) -> Table:
        return Table(_term_major(self.points(centres)))

    def scores(self, points: Rows, table: Table, product: Product) -> np.ndarray:
        return product(points, table.matrix)


class Cosine(_Measure, frozen=True, tag="cosine"):
    """Cassar's multidimensional angle. The centre is the direction of the sum of the unit rows."""

    def points(self, rows: Rows) -> Rows:
        factors = reciprocal(np.sqrt(squared_norms(rows)))
        factors[(abs(factors - 1) < 1e-6) | (factors == 0)] = 1
        return rows if (factors == 1).all() else scaled(rows, factors)  # Most rows come as unit, and need no copy.

    def centres(self, sums: Rows, masses: np.ndarray) -> Rows:
        return unit(sums)


class Euclidean(_Measure, frozen=True, tag="euclidean"):
    """The squared distance. The centre is the mean."""

    perfect: ClassVar[float] = 0.0

    def centres(self, sums: Rows, masses: np.ndarray) -> Rows:
        return scaled(sums, reciprocal(masses))

    def table(self, centres: Rows) -> Table:
        matrix = _term_major(centres)
        return Table(2 * matrix, np.square(matrix).sum(axis=0, dtype=np.float64).astype(np.float32))

    def scores(self, points: Rows, table: Table, product: Product) -> np.ndarray:
        scores = product(points, table.matrix)
        scores -= table.squares
        scores -= squared_norms(points)[:, None]
        return scores


class _Sections:
    """Consecutive runs of columns, each with its share of the measure."""

    def __init__(self, widths: tuple[int, ...], weights: tuple[float, ...]) -> None:
        self.spans = list(pairwise(offsets_of(widths).tolist()))
        self.of_column = np.repeat(np.arange(len(widths)), widths)
        self.shares = (np.array(weights) / sum(weights)).astype(np.float32)

    def cells(self, rows: Sparse) -> np.ndarray:
        """For each value, its place in an array of rows by sections."""
        cells: np.ndarray = row_of_each_value(rows) * len(self.spans) + self.of_column[rows.indices]
        return cells

    def totals(self, rows: Sparse, values: np.ndarray) -> np.ndarray:
        shape = rows.shape[0], len(self.spans)
        return np.bincount(self.cells(rows), values, shape[0] * shape[1]).reshape(shape).astype(np.float32)

    def scaled(self, rows: Sparse, factors: np.ndarray) -> Sparse:
        return with_values(rows, rows.data * factors.ravel()[self.cells(rows)])

    def histograms(self, rows: Sparse) -> Sparse:
        return self.scaled(rows, reciprocal(self.totals(rows, rows.data)))


class _Sectioned(_Measure, frozen=True):
    """A weighted mean over sections of columns. An empty section is like nothing, so it favours no centre."""

    widths: tuple[int, ...]
    weights: tuple[float, ...]

    def __post_init__(self) -> None:
        if len(self.widths) != len(self.weights):
            raise StookError(f"There are {len(self.widths)} sections but {len(self.weights)} weights. Give one each.")
        if not (all(0 <= weight < np.inf for weight in self.weights) and sum(self.weights) > 0):
            raise StookError(f"Section weights must be 0 or more, and not all 0. Got {self.weights}.")

    def sections(self, width: int = 0) -> _Sections:
        return _Sections(self.widths, self.weights)


def _as_sparse(rows: Rows) -> Sparse:
    return as_rows(sparse.csr_array(rows)) if is_dense(rows) else rows


class _Tanimoto(_Measure, frozen=True):
    """x·c / (x·x + c·c - x·c) in each section, which on sets is the shared terms over all the terms.

    It punishes a difference in length, and a mean is shorter than its members. So the centre has their mean's direction
    and their root-mean-square length.
    """

    def sections(self, width: int) -> _Sections:
        return _Sections((width,), (1,))

    def points(self, rows: Rows) -> Sparse:
        rows = _as_sparse(rows)
        return with_values(rows, rows.data != 0)

    def tally(self, points: Sparse) -> Sparse:
        squares = self.sections(points.shape[1]).totals(points, points.data**2)
        return side_by_side(points, _as_sparse(squares), _as_sparse(np.sign(squares)))

    def centres(self, sums: Sparse, masses: np.ndarray) -> Sparse:
        width = sums.shape[1] - 2 * len(self.sections(0).spans)
        sections, sums, (squares, present) = self.sections(width), sums[:, :width], np.hsplit(sums[:, width:].toarray(), 2)
        ratios = squares * reciprocal(present * sections.totals(sums, sums.data**2))
        return sections.scaled(sums, np.sqrt(ratios.clip(min=0)))

    def table(self, centres: Rows) -> Table:
        centres = _as_sparse(centres)
        return Table(_term_major(centres), self.sections(centres.shape[1]).totals(centres, centres.data**2).T)

    def scores(self, points: Sparse, table: Table, product: Product) -> np.ndarray:
        assert table.squares is not None
        sections = self.sections(points.shape[1])
        squares = sections.totals(points, points.data**2)
        scores = np.zeros((points.shape[0], table.matrix.shape[1]), np.float32)
        for at, (start, stop) in enumerate(sections.spans):
            shared = product(points[:, start:stop], table.matrix[start:stop])
            scores += sections.shares[at] * shared * reciprocal(squares[:, at, None] + table.squares[at] - shared)
        return scores


class Jaccard(_Tanimoto, frozen=True, tag="jaccard"):
    """Cassar's equation 4, on the sets of non-zero columns. A centre holds each column to a degree."""


class ExtendedJaccard(_Tanimoto, frozen=True, tag="extended-jaccard"):
    """Strehl's form for real values, which Meneses's vector model uses."""

    def points(self, rows: Rows) -> Sparse:
        return _as_sparse(rows)


class WeightedJaccard(_Sectioned, _Tanimoto, frozen=True, tag="weighted-jaccard"):
    """Nayak and Lee's measure, Cassar's equation 6."""


class _Histograms(_Sectioned, frozen=True):
    """Each section is scaled to sum to 1, in rows and in centres. The centre is the mean, unless a better is known."""

    def points(self, rows: Rows) -> Sparse:
        return self.sections().histograms(_as_sparse(rows))

    def centres(self, sums: Sparse, masses: np.ndarray) -> Sparse:
        return self.sections().histograms(sums)

    def weighted(self, histograms: Sparse) -> Sparse:
        sections = self.sections()
        return with_values(histograms, histograms.data * sections.shares[sections.of_column[histograms.indices]])


class Affinity(_Histograms, frozen=True, tag="affinity"):
    """Meneses's measure, Σ w Σ √(x c). The best centre is the square of the sum of roots, section by section."""

    def points(self, rows: Rows) -> Sparse:
        histograms = super().points(rows)
        return with_values(histograms, np.sqrt(histograms.data))

    def centres(self, sums: Sparse, masses: np.ndarray) -> Sparse:
        return super().centres(with_values(sums, sums.data**2), masses)

    def table(self, centres: Rows) -> Table:
        return Table(_term_major(self.weighted(self.points(centres))))


class JensenShannon(_Histograms, frozen=True, tag="jensen-shannon"):
    """The divergence in bits. The centre is the mean, from which the members' Kullback-Leibler divergence is least."""

    def table(self, centres: Rows) -> Table:
        return Table(_term_major(self.weighted(self.points(centres))))

    def scores(self, points: Sparse, table: Table, product: Product) -> np.ndarray:
        return _shared_information(*arrays_of(self.weighted(points)), table.matrix)


class L1(_Histograms, frozen=True, tag="l1"):
    """Half the sum of absolute differences, which is 1 less the overlap.

    Medians would be the best centre, but those of sparse rows are all zero. The best centre that is a histogram takes
    one quantile of every column: the one at which they sum to 1. Values are tallied in levels 4% apart to find it.
    """

    def tally(self, points: Sparse) -> Sparse:
        levels = np.rint(-_LEVELS_AN_OCTAVE * np.log2(points.data.clip(min=1e-30))).clip(0, _LEVELS - 1)
        columns = points.indices * _LEVELS + levels.astype(np.int32)
        return sparse_rows(np.sign(points.data), columns, points.indptr, points.shape[1] * _LEVELS)

    def centres(self, sums: Sparse, masses: np.ndarray) -> Sparse:
        sums = sums.sorted_indices()
        width, clusters = sum(self.widths), row_of_each_value(sums)
        columns, levels = np.divmod(sums.indices, _LEVELS)
        # A column is a stack of slices, one between each of its values and the next below. A slice of the centre
        # overlaps every member that reaches it, so the slices that most reach are taken, until they add up to 1.
        stacks, tops = clusters * width + columns, 2 ** (-levels / _LEVELS_AN_OCTAVE)
        heights = tops - np.append(tops[1:] * (np.diff(stacks) == 0), 0)[: len(tops)]
        reach = _running_sums(sums.data, stacks)
        cells = clusters * len(self.widths) + self.sections().of_column[columns]
        order = np.lexsort((tops, -reach, cells))
        room = 1 - _running_sums(heights[order], cells[order]) + heights[order]
        taken = sparse.coo_array((room.clip(0, heights[order]), (clusters[order], columns[order])), (len(masses), width))
        return super().centres(as_rows(taken), masses)

    def table(self, centres: Rows) -> Table:
        return Table(_term_major(self.weighted(self.points(centres))))

    def scores(self, points: Sparse, table: Table, product: Product) -> np.ndarray:
        return _overlaps(*arrays_of(self.weighted(points)), table.matrix)


SectionedMeasure = WeightedJaccard | Affinity | JensenShannon | L1
Measure = Cosine | Euclidean | Jaccard | ExtendedJaccard | SectionedMeasure


def _running_sums(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Cumulative sums that start afresh in each of some ascending groups."""
    sums = np.cumsum(values, dtype=np.float64)
    within: np.ndarray = sums - (sums - values)[np.searchsorted(groups, groups)]
    return within


@kernel
def _overlaps(offsets: np.ndarray, columns: np.ndarray, values: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    scores = np.zeros((len(offsets) - 1, matrix.shape[1]), np.float32)
    for row in range(len(scores)):
        for at in range(offsets[row], offsets[row + 1]):
            for centre in range(matrix.shape[1]):
                scores[row, centre] += min(values[at], matrix[columns[at], centre])
    return scores


@kernel
def _shared_information(offsets: np.ndarray, columns: np.ndarray, values: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """1 less the divergence, as a sum to which only the columns in both histograms add anything."""
    scores = np.zeros((len(offsets) - 1, matrix.shape[1]), np.float32)
    half_a_bit = np.float32(0.5 / np.log(2))
    for row in range(len(scores)):
        for at in range(offsets[row], offsets[row + 1]):
            for centre in range(matrix.shape[1]):
                x, c = values[at], matrix[columns[at], centre]
                if min(x, c) > 1e-30:
                    scores[row, centre] += half_a_bit * (x * np.log((x + c) / x) + c * np.log((x + c) / c))
    return scores
