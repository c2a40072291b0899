"""The plane that keeps most of a collection's inertia: classic PCA, and symbolic PCA with a rectangle for each object.

The paper does not say which symbolic PCA it ran. This one takes the weighted roots of the histograms, whose squared
distance is twice the affinity distance. Each section alone would put an object at some point of the plane. The object
lies at the weighted mean of these points, and its rectangle spans them: it is small when the sections agree.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from stook.algorithms.measures import Affinity
from stook.algorithms.measures.base import as_sparse
from stook.compute.collection import Block, Collection
from stook.compute.packed import offsets_of
from stook.compute.products import multiply
from stook.compute.rows import Rows, Sparse, as_rows, reciprocal

_SAMPLE = 20_000
_WIDEST_IN_FULL = 64


class Rectangles(NamedTuple):
    """Two coordinates for each row, three times over. In classic PCA all three are the same."""

    centres: np.ndarray
    lows: np.ndarray
    highs: np.ndarray


class Plane(Struct, frozen=True):
    measure: Affinity | None  # None for classic PCA
    axes: np.ndarray  # two columns
    origins: np.ndarray  # where each section's mean falls on the axes
    inertia_shares: np.ndarray  # of each axis

    def project(self, rows: Rows) -> Rectangles:
        """Place any rows, seen in the fit or not. An empty section counts as the average one."""
        points, widths, shares, is_present = _in_sections(rows, self.measure)
        parts = [multiply(points[:, start:stop], self.axes[start:stop]) for start, stop in pairwise(offsets_of(widths))]
        pulls = (np.stack(parts, axis=1) - self.origins) * is_present[:, :, None]
        alone = pulls[:, shares > 0] / shares[shares > 0, None]
        return Rectangles(pulls.sum(axis=1), alone.min(axis=1), alone.max(axis=1))


def classic_pca(collection: Collection) -> Plane:
    return _plane(collection.sample(_SAMPLE), None)


def symbolic_pca(collection: Collection, measure: Affinity) -> Plane:
    return _plane(collection.sample(_SAMPLE), measure)


def _in_sections(rows: Rows, measure: Affinity | None) -> tuple[Sparse, tuple[int, ...], np.ndarray, np.ndarray]:
    """The points, their sections' widths and shares, and which sections each point has."""
    if measure is None:
        return as_sparse(rows), (rows.shape[1],), np.ones(1, np.float32), np.ones((rows.shape[0], 1), bool)
    sections, roots = measure.sections, measure.points(rows)
    is_present = sections.totals(roots, roots.data) > 0
    return sections.scaled(roots, is_present * np.sqrt(sections.shares)), measure.widths, sections.shares, is_present


def _plane(block: Block, measure: Affinity | None) -> Plane:
    points, widths, _, is_present = _in_sections(block.rows, measure)
    weights, width = block.weights.astype(np.float64), points.shape[1]
    inside = np.repeat(np.eye(len(widths)), widths, axis=1)
    points, counted = points.astype(np.float64), weights[:, None] * is_present
    masses = counted.sum(axis=0)
    means = inside * (weights @ points) * reciprocal(masses)[:, None]

    def scatter(vectors: np.ndarray) -> np.ndarray:
        """The scatter matrix times some columns, without forming the centred rows, which are dense."""
        vectors = vectors.reshape(width, -1)
        images = weights[:, None] * (points @ vectors - is_present @ (means @ vectors))
        product: np.ndarray = points.T @ images - means.T @ (is_present.T @ images)
        return product

    squares = weights @ points.power(2).sum(axis=1)
    total = squares - masses @ (means**2).sum(axis=1)
    energies, axes = np.zeros(2), np.zeros((width, 2))
    if total > 1e-12 * squares:
        found, vectors = _strongest_two(scatter, width)
        energies[: len(found)], axes[:, : len(found)] = found.clip(min=0) / total, vectors
    return Plane(measure, as_rows(axes), as_rows(means @ axes), energies)


def _strongest_two(scatter: Callable[[np.ndarray], np.ndarray], width: int) -> tuple[np.ndarray, np.ndarray]:
    if width <= _WIDEST_IN_FULL:
        energies, axes = np.linalg.eigh(scatter(np.eye(width)))
    else:
        from scipy.sparse.linalg import LinearOperator, eigsh

        start = np.random.default_rng(0).standard_normal(width)
        energies, axes = eigsh(LinearOperator((width, width), scatter, dtype=float), 2, v0=start, tol=1e-7)
    strongest = np.argsort(energies)[:-3:-1]
    axes = axes[:, strongest]
    return energies[strongest], axes * np.sign(axes[abs(axes).argmax(axis=0), np.arange(len(strongest))])
