"""Agglomerative clustering by centroid, as Cassar describes it, and by average and Ward linkage.

Cassar's "mean of the two merged clusters" is taken as the mean of all their members. Where the pairs would not fit in
memory, the members are k-means micro-clusters rather than rows.
"""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from scipy import sparse

from stook.algorithms.kmeans import kmeans
from stook.algorithms.linkage import Method, Metric, above_cut, cut, link
from stook.algorithms.measures import Cosine, Euclidean
from stook.compute.collection import Block, Collection
from stook.compute.products import multiply
from stook.compute.rows import Rows, as_rows, densified, is_dense, sparse_rows, squared_norms, unit
from stook.errors import StookError
from stook.progress import stage

MOST_MEMBERS = 20_000  # Their pairs take 800 MB. It is fixed so that the answer does not depend on the machine.
_MICRO_CLUSTERS = 2000
_CELLS_OF_CENTRES = 1 << 26  # K-means keeps its centres dense, so wide rows get fewer.
_MICRO_ROUNDS = 5
_SCORES_AT_A_TIME = 1 << 22
_MEMBERS_A_PANEL = 256  # A panel of dense members stays in the cache while the rows go by.


class DenseMembers(Struct, frozen=True, tag="dense"):
    points: np.ndarray  # less the origin
    origin: np.ndarray  # Distances come from dot products, which cancel badly far from it.

    def rows(self) -> Rows:
        return self.points

    def alike(self, rows: Rows) -> Rows:
        return densified(rows) - self.origin

    def products(self, rows: Rows) -> np.ndarray:
        panels = np.split(self.points, range(_MEMBERS_A_PANEL, len(self.points), _MEMBERS_A_PANEL))
        return np.hstack([multiply(rows, panel.T) for panel in panels])


class SparseMembers(Struct, frozen=True, tag="sparse"):
    """An inverted index: for each column, the members that use it."""

    values: np.ndarray
    members: np.ndarray
    offsets: np.ndarray
    count: int

    def rows(self) -> Rows:
        return sparse_rows(self.values, self.members, self.offsets, self.count).T

    def alike(self, rows: Rows) -> Rows:
        return as_rows(sparse.csr_array(rows))

    def products(self, rows: Rows) -> np.ndarray:
        return densified(rows @ self.rows().T)


class NearestMember(Struct, frozen=True, tag="members"):
    """A cluster scores what its nearest member does: the cosine, or minus the squared distance."""

    members: DenseMembers | SparseMembers
    squares: np.ndarray  # the members' squared lengths
    clusters: np.ndarray  # each member's
    metric: Metric

    @staticmethod
    def of(points: Rows, clusters: np.ndarray, metric: Metric) -> "NearestMember":
        points = unit(points) if metric == "cosine" else points
        if is_dense(points):
            origin = points.mean(axis=0) * (metric == "euclidean")
            dense = DenseMembers(points - origin, origin)
            return NearestMember(dense, squared_norms(dense.points), clusters, metric)
        index = as_rows(points.T)
        members = SparseMembers(index.data, index.indices, index.indptr, len(clusters))
        return NearestMember(members, squared_norms(points), clusters, metric)

    def scores(self, block: Block) -> np.ndarray:
        order = np.argsort(self.clusters, kind="stable")
        starts = np.flatnonzero(np.diff(self.clusters[order], prepend=-1))
        step = max(1, _SCORES_AT_A_TIME // len(order))
        scores = np.empty((block.rows.shape[0], len(starts)), np.float32)
        for start in range(0, len(scores), step):
            similarities = self._similarities(self.members.alike(block.rows[start : start + step]))
            scores[start : start + step] = np.maximum.reduceat(similarities.take(order, axis=1), starts, axis=1)
        return scores

    def direction(self, component: int) -> np.ndarray:
        shares = (self.clusters == component) / np.count_nonzero(self.clusters == component) - 1 / len(self.clusters)
        direction: np.ndarray = shares.astype(np.float32) @ self.members.rows()
        return direction

    def _similarities(self, rows: Rows) -> np.ndarray:
        squares = squared_norms(rows)
        if self.metric == "cosine":
            similarities = self.members.products(unit(rows))
            similarities[np.ix_(squares == 0, self.squares == 0)] = 1
        else:
            similarities = 2 * self.members.products(rows) - self.squares - squares[:, None]
        return similarities


class AgglomerativeFit(NamedTuple):
    scorer: NearestMember
    labels: np.ndarray
    merges: np.ndarray  # a linkage matrix over the clusters
    tree: np.ndarray  # a linkage matrix over the members
    members: np.ndarray  # each row's member: itself, or its micro-cluster
    micro_clusters: int  # how many were merged in place of the rows, or 0

    @property
    def notice(self) -> str | None:
        """What the user should be told."""
        if not self.micro_clusters:
            return None
        return (
            f"{len(self.labels):,} distinct rows have too many pairs to compare, "
            f"so {self.micro_clusters:,} k-means micro-clusters were merged in their place."
        )


def agglomerate(
    collection: Collection,
    k: int | None,
    random: np.random.Generator,
    linkage: Method = "ward",
    threshold: float | None = None,
    metric: Metric = "cosine",
    most_members: int = MOST_MEMBERS,
) -> AgglomerativeFit:
    """Merge until `k` clusters are left or the nearest two are further apart than `threshold`, whichever comes first.

    With neither, the tree is cut where its heights turn upward.
    """
    if k is not None and not 1 <= k <= min(len(collection), most_members):
        raise StookError(
            f"Cannot make {k:,} clusters by merging {min(len(collection), most_members):,} members. Ask for fewer."
        )
    micro = len(collection) > most_members
    if micro:
        count = min(most_members, max(2 * (k or 1), min(_MICRO_CLUSTERS, _CELLS_OF_CENTRES // collection.width)))
        points, weights, members = _micro_clusters(collection, count, metric, random)
    else:
        (points, weights, _), members = collection.sample(len(collection)), np.arange(len(collection))
    with stage("Merging"):
        tree = link(points, weights, linkage, metric, collection.runner)
    if threshold is not None:
        k = max(k or 1, 1 + int(np.count_nonzero(np.maximum.accumulate(tree[:, 2]) > threshold)))
    k = k or _elbow(tree[:, 2])
    clusters = cut(tree, k)
    scorer = NearestMember.of(points, clusters, metric)
    return AgglomerativeFit(scorer, clusters[members], above_cut(tree, k), tree, members, len(weights) * micro)


def _micro_clusters(
    collection: Collection, count: int, metric: Metric, random: np.random.Generator
) -> tuple[Rows, np.ndarray, np.ndarray]:
    """Their centres and weights, and each row's micro-cluster."""
    fit = kmeans(collection, count, Cosine() if metric == "cosine" else Euclidean(), random, rounds=_MICRO_ROUNDS)
    used, members = np.unique(fit.labels, return_inverse=True)
    centres = fit.scorer.centres if is_dense(collection.sample(1).rows) else sparse.csr_array(fit.scorer.centres)
    return as_rows(centres[used]), np.bincount(members, np.concatenate(collection.shards.collect(_weights))), members


def _weights(block: Block) -> np.ndarray:
    return block.weights


def _elbow(heights: np.ndarray) -> int:
    """The count of clusters at which the last 2√n heights sag furthest below a straight line."""
    last = np.maximum.accumulate(heights)[::-1][: 2 * round(np.sqrt(len(heights))) + 1]
    if len(last) < 3:
        return min(2, len(last) + 1)
    return 2 + int((np.linspace(last[0], last[-1], len(last)) - last)[1:].argmax())
