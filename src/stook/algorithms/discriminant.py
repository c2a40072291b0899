"""Linear scorers that reproduce a labelling of dense rows, and extend it to rows never seen."""

import numpy as np
from msgspec import Struct

from stook.compute.collection import Block
from stook.compute.products import multiply, sums_by_label
from stook.compute.rows import as_rows

_RIDGE = 0.3  # of the mean variance within clusters
_REFITS = 2
_MOST_REFITTED = 32  # clusters; among more, refitting undoes what the graph knew of their borders


class Linear(Struct, frozen=True, tag="linear"):
    weights: np.ndarray  # a column for each component
    biases: np.ndarray

    def scores(self, block: Block) -> np.ndarray:
        return self.of(block.rows)

    def of(self, points: np.ndarray) -> np.ndarray:
        scores = multiply(points, self.weights)
        scores += self.biases
        return scores

    def direction(self, component: int) -> np.ndarray:
        direction: np.ndarray = self.weights[:, component] - self.weights.mean(axis=1)
        return direction

    def only(self, components: np.ndarray) -> "Linear":
        return Linear(as_rows(self.weights[:, components]), self.biases[components])


def settled_discriminant(points: np.ndarray, labels: np.ndarray) -> Linear:
    """The discriminant, fitted again to its own verdicts for as long as they leave no label unused."""
    for _ in range(_REFITS if labels.max() < _MOST_REFITTED else 0):
        scorer = discriminant(points, labels)
        labels = (points @ scorer.weights + scorer.biases).argmax(axis=1)
        if len(np.unique(labels)) < len(scorer.biases):
            return scorer
    return discriminant(points, labels)


def discriminant(points: np.ndarray, labels: np.ndarray) -> Linear:
    """Fisher's linear discriminant with equal priors, so that a small cluster is not swallowed by a large neighbour.

    It is the nearest centre once the directions in which clusters vary inside (style, length) are scaled down.
    """
    sizes = np.bincount(labels)
    means = sums_by_label(points, labels, np.ones(len(labels)), len(sizes)) / np.maximum(sizes, 1)[:, None]
    within = (points.T @ points - (means.T * sizes) @ means) / len(points)
    ridge = _RIDGE * np.trace(within) / len(within) + 1e-4 / len(within)
    weights = np.linalg.solve(within + ridge * np.eye(len(within)), means.T)
    return Linear(as_rows(weights), (-0.5 * (means.T * weights).sum(axis=0)).astype(np.float32))
