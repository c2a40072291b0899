"""How many clusters there are: the cut of a tree that the neighbour graph and the distances agree on best."""

import numpy as np

from stook.algorithms.linkage import cut
from stook.compute.products import sums_by_label
from stook.compute.rows import Sparse, row_of_each_value, unit

_RESOLUTION = 0.5  # below Newman's 1, which finds the stories within a subject rather than the subjects
_SILHOUETTE_WEIGHT = 0.15
_CUTS_TRIED = 48


def best_cut(merges: np.ndarray, graph: Sparse, micro: np.ndarray, sums: np.ndarray) -> int:
    """Choose among the cuts of a tree over micro-clusters, given each point's micro-cluster and their vector sums."""
    count, sizes = len(sums), np.bincount(micro)
    pairs = micro[row_of_each_value(graph)] * count + micro[graph.indices]
    between = np.bincount(pairs, graph.data, count * count).reshape(count, count) / graph.data.sum()
    most = max(1, min(count, len(micro) // 2))
    choices = np.unique(np.geomspace(min(2, most), most, _CUTS_TRIED).round().astype(int)).tolist()

    def merit(k: int) -> float:
        labels = cut(merges, k)
        return _modularity(between, labels) + _SILHOUETTE_WEIGHT * _silhouette(sums, sizes, labels, k)

    return int(max(choices, key=merit))


def _modularity(between: np.ndarray, labels: np.ndarray) -> float:
    inside = between[labels[:, None] == labels].sum()
    return float(inside - _RESOLUTION * (np.bincount(labels, between.sum(axis=1)) ** 2).sum())


def _silhouette(sums: np.ndarray, sizes: np.ndarray, labels: np.ndarray, k: int) -> float:
    """The simplified silhouette, by distances to centres, with each micro-cluster's members taken together."""
    distances = 1 - sums @ unit(sums_by_label(sums, labels, np.ones(len(labels)), k)).T / sizes[:, None]
    own = distances[np.arange(len(labels)), labels]
    distances[np.arange(len(labels)), labels] = 2
    other = distances.min(axis=1)
    return float(np.average((other - own) / np.maximum(own, other).clip(min=1e-6), weights=sizes))
