"""Distances between symbolic objects: rows whose sections are histograms."""

import numpy as np
from scipy import sparse

from stook.algorithms.measures.base import Product, Table, as_sparse, term_major
from stook.algorithms.measures.sections import Sectioned
from stook.compute.kernel import kernel
from stook.compute.rows import Rows, Sparse, arrays_of, as_rows, densified, row_of_each_value, sparse_rows, with_values

_ROUNDING = 1e-12  # A sum this small is what is left of members that have gone.
_LEVELS_AN_OCTAVE = 16
_LEVELS = 20 * _LEVELS_AN_OCTAVE


class _Histograms(Sectioned, frozen=True):
    """Each section is scaled to sum to 1, in rows and in centres."""

    def points(self, rows: Rows) -> Sparse:
        return self.sections.histograms(as_sparse(rows))

    def centres(self, sums: Sparse, masses: np.ndarray) -> Sparse:
        return self.sections.histograms(with_values(sums, sums.data * (sums.data > _ROUNDING)))

    def table(self, centres: Rows) -> Table:
        return Table(term_major(self.sections.weighted(self.points(centres))))


class Affinity(_Histograms, frozen=True, tag="affinity"):
    """Meneses's measure, Σ w Σ √(x c). The best centre is the square of the sum of roots, section by section."""

    def points(self, rows: Rows) -> Sparse:
        histograms = super().points(rows)
        return with_values(histograms, np.sqrt(histograms.data))

    def centres(self, sums: Sparse, masses: np.ndarray) -> Sparse:
        return self.sections.histograms(with_values(sums, sums.data**2 * (sums.data > _ROUNDING)))


class JensenShannon(_Histograms, frozen=True, tag="jensen-shannon"):
    """The divergence in bits. The centre is the mean, from which the members' Kullback-Leibler divergence is least."""

    def scores(self, points: Sparse, table: Table, product: Product) -> np.ndarray:
        return _shared_information(*arrays_of(self.sections.weighted(points)), densified(table.matrix))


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
        cells = clusters * len(self.widths) + self.sections.of_column[columns]
        order = np.lexsort((tops, -reach, cells))
        room = 1 - _running_sums(heights[order], cells[order]) + heights[order]
        taken = sparse.coo_array(
            (room.clip(0, heights[order]), (clusters[order], columns[order])), (len(masses), width)
        )
        return super().centres(as_rows(taken), masses)

    def scores(self, points: Sparse, table: Table, product: Product) -> np.ndarray:
        return _overlaps(*arrays_of(self.sections.weighted(points)), densified(table.matrix))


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
