"""How good a clustering is: against true classes, or by itself. Labels can be anything hashable."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from stook.errors import StookError

__all__ = [
    "Contingency",
    "adjusted_rand",
    "cluster_purities",
    "contingency",
    "entropy",
    "mutual_information",
    "nmi",
    "npmi_coherence",
    "purity",
    "rand",
    "silhouette",
    "strehl_mutual_information",
]

Labels = Iterable[Hashable]

_DISTANCES_AT_A_TIME = 1 << 22


class Contingency(NamedTuple):
    """How many items each class (a row) shares with each cluster (a column). Both are in the order first met."""

    counts: np.ndarray
    classes: list[Hashable]
    clusters: list[Hashable]


def contingency(truth: Labels, clusters: Labels) -> Contingency:
    cells = _cells(truth, clusters)
    counts = np.zeros((len(cells.classes), len(cells.clusters)), np.int64)
    counts[cells.rows, cells.columns] = cells.counts
    return Contingency(counts, cells.classes, cells.clusters)


def purity(truth: Labels, clusters: Labels) -> float:
    """The share of items that belong to their cluster's commonest class: Cassar's equation 15."""
    cells = _cells(truth, clusters)
    return float(_majorities(cells).sum() / cells.total)


def cluster_purities(truth: Labels, clusters: Labels) -> dict[Hashable, float]:
    cells = _cells(truth, clusters)
    return dict(zip(cells.clusters, (_majorities(cells) / cells.cluster_sizes).tolist(), strict=True))


def entropy(truth: Labels, clusters: Labels) -> float:
    """The entropy of a cluster's classes, averaged by size: 0 for pure clusters, 1 for an even mix of all classes."""
    cells = _cells(truth, clusters)
    within = cells.counts @ np.log(cells.cluster_sizes[cells.columns] / cells.counts) / cells.total
    return float(within / np.log(max(2, len(cells.classes))))


def rand(truth: Labels, clusters: Labels) -> float:
    """The share of pairs that both labellings put together, or both apart."""
    both, in_class, in_cluster, every = _pairs(_cells(truth, clusters))
    return 1 - (in_class + in_cluster - 2 * both) / every if every else 1.0


def adjusted_rand(truth: Labels, clusters: Labels) -> float:
    """The Rand index rescaled so that chance scores 0 (Hubert and Arabie)."""
    both, in_class, in_cluster, every = _pairs(_cells(truth, clusters))
    room = (in_class + in_cluster) * every - 2 * in_class * in_cluster
    return 2 * (both * every - in_class * in_cluster) / room if room else 1.0


def mutual_information(truth: Labels, clusters: Labels) -> float:
    """In nats."""
    return _information(_cells(truth, clusters))


def strehl_mutual_information(truth: Labels, clusters: Labels) -> float:
    """Mutual information over log(classes × clusters), the form of Strehl, Ghosh and Mooney. It is at most 0.5."""
    cells = _cells(truth, clusters)
    return _information(cells) / float(np.log(max(2, len(cells.classes) * len(cells.clusters))))


def nmi(truth: Labels, clusters: Labels) -> float:
    """Mutual information over the arithmetic mean of the two labellings' entropies."""
    cells = _cells(truth, clusters)
    mean = sum(sizes @ np.log(cells.total / sizes) for sizes in (cells.class_sizes, cells.cluster_sizes)) / 2
    return min(1.0, float(_information(cells) * cells.total / mean)) if mean else 1.0


def silhouette(rows: Any, clusters: Labels, metric: Literal["cosine", "euclidean"] = "cosine") -> float:
    """The mean of Rousseeuw's silhouette over sparse or dense rows. A row alone in its cluster scores 0.

    Both forms are exact. Mean cosines come from each cluster's sum, in linear time. Distances need every pair.
    """
    from scipy import sparse

    if metric not in ("cosine", "euclidean"):
        raise StookError(f"The silhouette's metric is 'cosine' or 'euclidean', not {metric!r}.")
    rows = sparse.csr_array(rows, dtype=np.float64) if sparse.issparse(rows) else np.asarray(rows, np.float64)
    labels = _numbered(clusters)[1]
    count, sizes = len(labels), np.bincount(labels)
    if rows.shape[0] != count:
        raise StookError(f"There are {rows.shape[0]:,} rows but {count:,} cluster labels. Give one label a row.")
    if len(sizes) < 2:
        raise StookError("A silhouette needs at least two clusters.")
    members = sparse.csr_array((np.ones(count), (np.arange(count), labels)))
    squares = (rows * rows).sum(axis=1)
    if metric == "cosine":
        rows = sparse.diags_array(np.where(squares > 0, squares, 1) ** -0.5) @ rows
    others = rows.T @ members if metric == "cosine" else rows.T
    others = others.tocsr() if sparse.issparse(others) else others

    total, step = 0.0, max(1, _DISTANCES_AT_A_TIME // others.shape[1])
    for start in range(0, count, step):
        batch = slice(start, start + step)
        products = rows[batch] @ others
        products = products.toarray() if sparse.issparse(products) else products
        own = np.arange(len(products)), labels[batch]
        if metric == "cosine":
            sums = sizes - products
            sums[own] -= squares[batch] == 0  # A row of zeros is at distance 1 from every row but itself.
        else:
            products = squares[batch, None] + squares - 2 * products
            products[own[0], start + own[0]] = 0
            sums = np.sqrt(products.clip(min=0)) @ members
        sums[sums < 1e-12 * sizes * (metric == "cosine")] = 0  # All that rounding leaves between equal directions.
        inside = sums[own] / np.maximum(sizes[own[1]] - 1, 1)
        sums[own] = np.inf
        outside = (sums / sizes).min(axis=1)
        larger = np.maximum(inside, outside)
        counted = (sizes[own[1]] > 1) & (larger > 0)
        total += ((outside - inside)[counted] / larger[counted]).sum()
    return float(total / count)


def npmi_coherence(counts: Any, top_terms: Iterable[Sequence[int] | np.ndarray]) -> float:
    """How much each topic's top terms, given as columns of `counts`, share documents: from -1 (never) to 1 (always).

    It is the normalised pointwise mutual information of each pair, averaged within a topic and then over topics.
    """
    from scipy import sparse

    present = sparse.csc_array(counts if sparse.issparse(counts) else np.asarray(counts)) > 0
    documents, means = present.shape[0], []
    for terms in top_terms:
        if len(terms) < 2:
            continue
        chosen = present[:, np.asarray(terms)].astype(np.float64)
        shares = (chosen.T @ chosen).toarray() / documents
        first, second = np.triu_indices(len(terms), 1)
        together, by_chance = shares[first, second], shares[first, first] * shares[second, second]
        scores, sometimes = np.where(together > 0, 1.0, -1.0), (together > 0) & (together < 1)
        scores[sometimes] = np.log(by_chance[sometimes] / together[sometimes]) / np.log(together[sometimes])
        means.append(scores.mean())
    if not means:
        raise StookError("Coherence needs a topic with at least two terms.")
    return float(np.mean(means))


class _Cells(NamedTuple):
    """The cells of a contingency table that are not empty. With many labels on each side, the whole would not fit."""

    classes: list[Hashable]
    clusters: list[Hashable]
    rows: np.ndarray
    columns: np.ndarray
    counts: np.ndarray
    class_sizes: np.ndarray
    cluster_sizes: np.ndarray
    total: int


def _cells(truth: Labels, clusters: Labels) -> _Cells:
    (classes, rows), (names, columns) = _numbered(truth), _numbered(clusters)
    if len(rows) != len(columns) or not len(rows):
        raise StookError(
            f"There are {len(rows):,} true labels and {len(columns):,} cluster labels. Give one of each for every item."
        )
    cells, counts = np.unique(rows * len(names) + columns, return_counts=True)
    sizes = np.bincount(rows), np.bincount(columns)
    return _Cells(classes, names, cells // len(names), cells % len(names), counts, *sizes, len(rows))


def _numbered(labels: Labels) -> tuple[list[Hashable], np.ndarray]:
    numbers: dict[Hashable, int] = {}
    plain = labels.tolist() if isinstance(labels, np.ndarray) else labels
    # NaN marks a missing label in a data frame, and equals nothing, not even another NaN.
    named = (None if isinstance(label, float) and label != label else label for label in plain)
    numbered = np.array([numbers.setdefault(label, len(numbers)) for label in named], np.int64)
    return list(numbers), numbered


def _majorities(cells: _Cells) -> np.ndarray:
    largest = np.zeros(len(cells.clusters), np.int64)
    np.maximum.at(largest, cells.columns, cells.counts)
    return largest


def _pairs(cells: _Cells) -> list[int]:
    """How many pairs share a cell, a class, a cluster, and how many there are. Their products outgrow 64 bits."""
    groups = cells.counts, cells.class_sizes, cells.cluster_sizes, np.array([cells.total])
    return [int(sizes @ (sizes - 1)) // 2 for sizes in groups]


def _information(cells: _Cells) -> float:
    expected = cells.class_sizes[cells.rows] * cells.cluster_sizes[cells.columns] / cells.total
    return max(0.0, float(cells.counts @ np.log(cells.counts / expected) / cells.total))
