"""Angles and straight lines."""

from typing import ClassVar

import numpy as np

from stook.algorithms.measures.base import BaseMeasure, Product, Table, dots, term_major
from stook.compute.rows import Rows, densified, is_dense, reciprocal, scaled, squared_norms, unit

_FAR_OUT = 100  # squared distance from zero over squared spread; beyond it, float32 loses the spread in the squares


class Cosine(BaseMeasure, frozen=True, tag="cosine"):
    """Cassar's multidimensional angle. The centre is the direction of the sum of the unit rows."""

    def points(self, rows: Rows) -> Rows:
        factors = reciprocal(np.sqrt(squared_norms(rows)))
        factors[(abs(factors - 1) < 1e-6) | (factors == 0)] = 1
        return rows if (factors == 1).all() else scaled(rows, factors)  # Most rows come as unit, and need no copy.

    def centres(self, sums: Rows, masses: np.ndarray) -> Rows:
        return unit(sums)


class Euclidean(BaseMeasure, frozen=True, tag="euclidean"):
    """The squared distance. The centre is the mean."""

    perfect: ClassVar[float] = 0.0

    def centres(self, sums: Rows, masses: np.ndarray) -> Rows:
        return scaled(sums, reciprocal(masses))

    def table(self, centres: Rows) -> Table:
        origin = None
        if is_dense(centres) and len(centres) > 1:
            mean = centres.mean(axis=0)
            if mean @ mean > _FAR_OUT * squared_norms(centres - mean).mean():
                origin, centres = mean, centres - mean
        return Table(term_major(2 * centres), squared_norms(centres), origin)

    def scores(self, points: Rows, table: Table, product: Product) -> np.ndarray:
        if table.origin is not None:
            points = densified(points) - table.origin
        scores = dots(points, table.matrix, product)
        scores -= table.squares
        scores -= squared_norms(points)[:, None]
        return scores
