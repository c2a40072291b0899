"""The Jaccard family: x·c / (x·x + c·c - x·c), which on sets is the shared terms over all the terms."""

import numpy as np

from stook.algorithms.measures.base import BaseMeasure, Product, Table, as_sparse, dots, term_major
from stook.algorithms.measures.sections import Sectioned, Sections
from stook.compute.rows import Rows, Sparse, reciprocal, side_by_side, with_values


class _Tanimoto(BaseMeasure, frozen=True):
    """The ratio punishes a difference in length, and a mean is shorter than its members.

    So a centre has the direction of their mean and their root-mean-square length.
    """

    def sections_of(self, width: int) -> Sections:
        return Sections((width,), (1,))

    def points(self, rows: Rows) -> Sparse:
        rows = as_sparse(rows)
        return with_values(rows, rows.data != 0)

    def tally(self, points: Sparse) -> Sparse:
        """Each point, then the squared length of each of its sections, then whether each holds anything."""
        squares = self.sections_of(points.shape[1]).totals(points, points.data**2)
        return side_by_side(points, as_sparse(np.hstack([squares, np.sign(squares)])))

    def centres(self, sums: Sparse, masses: np.ndarray) -> Sparse:
        sections = self.sections_of(sums.shape[1] - 2)
        width = len(sections.of_column)
        sums, (squares, members) = sums[:, :width], np.hsplit(sums[:, width:].toarray(), 2)
        ratios = squares * reciprocal(members * sections.totals(sums, sums.data**2))
        return sections.scaled(sums, np.sqrt(ratios.clip(min=0)))

    def table(self, centres: Rows) -> Table:
        centres = as_sparse(centres)
        return Table(term_major(centres), self.sections_of(centres.shape[1]).totals(centres, centres.data**2))

    def scores(self, points: Sparse, table: Table, product: Product) -> np.ndarray:
        assert table.squares is not None
        sections = self.sections_of(points.shape[1])
        squares = sections.totals(points, points.data**2)
        scores = np.zeros((points.shape[0], table.matrix.shape[1]), np.float32)
        for at, (start, stop) in enumerate(sections.spans):
            shared = dots(points[:, start:stop], table.matrix[start:stop], product)
            scores += sections.shares[at] * shared * reciprocal(squares[:, at, None] + table.squares[:, at] - shared)
        return scores


class Jaccard(_Tanimoto, frozen=True, tag="jaccard"):
    """Cassar's equation 4, on the sets of non-zero columns. A centre holds each column to a degree."""


class ExtendedJaccard(_Tanimoto, frozen=True, tag="extended-jaccard"):
    """Strehl's form for real values, which Meneses's vector model uses."""

    def points(self, rows: Rows) -> Sparse:
        return as_sparse(rows)


class WeightedJaccard(Sectioned, _Tanimoto, frozen=True, tag="weighted-jaccard"):
    """Nayak and Lee's measure, Cassar's equation 6: a Jaccard coefficient for each section."""

    def sections_of(self, width: int) -> Sections:
        return self.sections
