"""Which of some new points are about subjects that the old points lack.

A subject is new if its points have far fewer old neighbours than chance would give them, there are enough of them, and
no old cluster lies in their direction. More of the same fails the first test, and a surge in one subject the last.
"""

import numpy as np

from stook.algorithms.graph import cluster_points, neighbour_graph
from stook.algorithms.linkage import cut, link
from stook.compute.collection import Block
from stook.compute.products import sums_by_label
from stook.compute.rows import unit
from stook.compute.runner import Runner

NEW = -1  # in place of a point's cluster
KNOWN = -1  # in place of a point's new subject

_LINKS = 6
_SMOOTHING_ROUNDS = 4
_MOST_OLD_NEIGHBOURS = 0.25  # of their share among all the points
_LIKENESS = 0.8  # the cosine above which two centres are one subject
_FEWEST_MEMBERS = 5
_SMALLEST_SHARE = 0.1  # of a usual cluster's size
_ALWAYS_ENOUGH = 50


def new_subjects(runner: Runner, block: Block, clusters: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each unit row's new subject, numbered from 0, or KNOWN. `clusters` has the old rows' clusters, and else NEW."""
    is_old, subjects = clusters != NEW, np.full(len(clusters), KNOWN)
    strangers = np.flatnonzero(
        ~is_old & (_old_share(runner, block.rows, is_old) < _MOST_OLD_NEIGHBOURS * is_old.mean())
    )
    if len(strangers) < _FEWEST_MEMBERS:
        return subjects
    _, old_labels, old_sizes = np.unique(clusters[is_old], return_inverse=True, return_counts=True)
    known, points = _centres(block.rows[is_old], old_labels), block.rows[strangers]
    groups = cluster_points(runner, block.take(strangers), None, random).labels
    groups = _as_coarse_as(known, points, groups)
    enough = np.clip(_SMALLEST_SHARE * np.median(old_sizes), _FEWEST_MEMBERS, _ALWAYS_ENOUGH)
    is_subject = (np.bincount(groups) >= enough) & ((_centres(points, groups) @ known.T).max(axis=1) < _LIKENESS)
    subjects[strangers] = np.where(is_subject, np.cumsum(is_subject) - 1, KNOWN)[groups]
    return subjects


def _old_share(runner: Runner, points: np.ndarray, is_old: np.ndarray) -> np.ndarray:
    """How much of each point's neighbourhood is old."""
    graph, share = neighbour_graph(runner, points, _LINKS), is_old.astype(np.float32)
    for _ in range(_SMOOTHING_ROUNDS):
        share = graph @ share / graph.sum(axis=1)
    return share


def _as_coarse_as(known: np.ndarray, points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Merge groups until no two are more alike than neighbouring known clusters usually are."""
    most_alike = min(_LIKENESS, float(np.median(_nearest_other(known))))
    centres = _centres(points, groups)
    merges = link(centres, np.bincount(groups).astype(np.float32), "average")
    for count in range(len(centres), 1, -1):
        merged: np.ndarray = cut(merges, count)[groups]
        if _nearest_other(_centres(points, merged)).max() <= most_alike:
            return merged
    return np.zeros_like(groups)


def _nearest_other(centres: np.ndarray) -> np.ndarray:
    cosines = centres @ centres.T
    np.fill_diagonal(cosines, 0)
    nearest: np.ndarray = cosines.max(axis=1)
    return nearest


def _centres(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    centres: np.ndarray = unit(sums_by_label(points, labels, np.ones(len(labels)), labels.max() + 1))
    return centres
