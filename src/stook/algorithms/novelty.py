"""Which of some new points are about subjects that the old points lack.

A subject is new if its points have far fewer old neighbours than chance would give them, there are enough of them, and
they stand apart from the old clusters. More of the same fails the first test, and a surge in one subject the last.
"""

import numpy as np

from stook.algorithms.discriminant import Linear, discriminant
from stook.algorithms.graph import cluster_points, neighbour_graph
from stook.algorithms.linkage import cut, link
from stook.compute.collection import Block
from stook.compute.products import sums_by_label
from stook.compute.rows import squared_norms, unit
from stook.compute.runner import Runner

NEW = -1  # in place of a point's cluster
KNOWN = -1  # in place of a point's new subject

_LINKS = 6
_SMOOTHING_ROUNDS = 4
_MOST_OLD_NEIGHBOURS = 0.3  # of their share among all the points
_LIKENESS = 0.8  # the cosine above which two new groups are one subject
_SAME_CENTRE = 0.95
_CORNER = 0.4  # of the arrivals near an old cluster
_POOR_FIT = 0.75  # of the fit of a cluster's own members
_FEWEST_TESTED = 50
_FEWEST_MEMBERS = 5
_SMALLEST_SHARE = 0.1  # of a usual cluster's size
_ALWAYS_ENOUGH = 50
_WORTH_OF_A_MEMBER = 4.0  # against an old point that the subject would take


def new_subjects(runner: Runner, block: Block, clusters: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each unit row's new subject, numbered from 0, or KNOWN. `clusters` has the old rows' clusters, and else NEW."""
    is_old, subjects = clusters != NEW, np.full(len(clusters), KNOWN)
    # Among far more new points than old, many would have no old neighbour by chance.
    tested = np.flatnonzero(is_old | (np.cumsum(~is_old) <= max(is_old.sum(), _FEWEST_TESTED)))
    share = _old_share(runner, block.rows[tested], is_old[tested])
    strangers = tested[~is_old[tested] & (share < _MOST_OLD_NEIGHBOURS * is_old[tested].mean())]
    if len(strangers) < _FEWEST_MEMBERS:
        return subjects
    _, old_labels, old_sizes = np.unique(clusters[is_old], return_inverse=True, return_counts=True)
    known, points = _centres(block.rows[is_old], old_labels), block.rows[strangers]
    groups = cluster_points(runner, block.take(strangers), None, random).labels
    groups = _as_coarse_as(known, points, groups)
    enough = np.clip(_SMALLEST_SHARE * np.median(old_sizes), _FEWEST_MEMBERS, _ALWAYS_ENOUGH)
    arrivals = block.rows[tested[~is_old[tested]]]
    is_subject = (np.bincount(groups) >= enough) & _stand_apart(
        points, groups, block.rows[is_old], old_labels, arrivals
    )
    subjects[strangers] = np.where(is_subject, np.cumsum(is_subject) - 1, KNOWN)[groups]
    if not is_subject.any():
        return subjects
    # The strangers are only each subject's core.
    scorer, rivals = subject_scorer(block.rows, clusters, subjects)
    return np.where(is_old, KNOWN, (scorer.of(block.rows).argmax(axis=1) - rivals).clip(min=KNOWN))


def subject_scorer(points: np.ndarray, clusters: np.ndarray, subjects: np.ndarray) -> tuple[Linear, int]:
    """A scorer with a column for each old cluster and then one for each subject, and how many the former are."""
    is_old, is_member = clusters != NEW, subjects != KNOWN
    rivals, labels = np.unique(clusters[is_old], return_inverse=True)
    classes = np.full(len(points), -1)
    classes[is_old], classes[is_member] = labels, len(rivals) + np.unique(subjects[is_member], return_inverse=True)[1]
    points, classes = points[classes >= 0], classes[classes >= 0]
    scorer = discriminant(points, classes)
    scores, biases = scorer.of(points), scorer.biases.copy()
    # A new subject is more diffuse than the clusters that the space was made for, so its border is found by counting.
    for column in range(len(rivals), len(biases)):
        leads = scores[:, column] - scores[:, : len(rivals)].max(axis=1)
        gains = np.where(classes == column, _WORTH_OF_A_MEMBER, -1.0 * (classes < len(rivals)))
        order = np.argsort(-leads, kind="stable")
        last = int(np.cumsum(gains[order]).argmax())
        biases[column] -= min(0, leads[order[last : last + 2]].mean())
    return Linear(scorer.weights, biases), len(rivals)


def _stand_apart(
    points: np.ndarray, groups: np.ndarray, old: np.ndarray, old_labels: np.ndarray, arrivals: np.ndarray
) -> np.ndarray:
    """Whether each group of points is more than one corner of an old cluster that has had a surge."""
    known = _centres(old, old_labels)
    fits, nearest = (_means(points, groups) @ known.T).max(axis=1), (_centres(points, groups) @ known.T).argmax(axis=1)
    fits_poorly = fits < _POOR_FIT * _fit_of_members(_means(old, old_labels), np.bincount(old_labels))[nearest]
    surges = np.bincount((arrivals @ known.T).argmax(axis=1), minlength=len(known))
    is_unlike = (_centres(points, groups) * known[nearest]).sum(axis=1) < _SAME_CENTRE
    apart: np.ndarray = fits_poorly | (is_unlike & (np.bincount(groups) > _CORNER * surges[nearest]))
    return apart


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


def _fit_of_members(means: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each cluster, the mean cosine between a member and the centre of the others."""
    squared = squared_norms(means) * sizes**2
    pairwise = np.where(sizes > 1, (squared - sizes) / (sizes * (sizes - 1)).clip(min=1), 1)
    fits: np.ndarray = pairwise * sizes / np.sqrt(squared)
    return fits


def _means(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    means: np.ndarray = sums_by_label(points, labels, 1 / np.bincount(labels)[labels], labels.max() + 1)
    return means


def _centres(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    centres: np.ndarray = unit(_means(points, labels))
    return centres
