"""Principal direction divisive partitioning (Boley), in the parallel form of Li, Gao and Yu.

Li's processors each hold some of the terms; here each shard holds some of the documents. Li does not say which leaf to
split or when to stop. The leaf of largest scatter is Boley's rule, and the stopping rule is our own.
"""

import heapq
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from stook.algorithms.kmeans import KMeansFit, NearestCentre, check_cluster_count
from stook.algorithms.kmeans_rounds import recoded, settle
from stook.algorithms.linkage import linkage_of
from stook.algorithms.measures import Cosine, Euclidean
from stook.algorithms.pddp_leaves import Leaf, Split, Splitter
from stook.compute.collection import Block, Collection
from stook.compute.packed import offsets_of
from stook.compute.products import multiply
from stook.compute.rows import densified, is_dense, sparse_rows, squared_norms
from stook.progress import stage

TOLERANCE = 0.003
_HELD_OUT_ROUNDS = 5
_LEAST_GAIN = 0.03  # of the scatter that earlier splits removed
_LIKELY_NEXT = 0.6  # of the scatter of the leaf whose turn it is


class Hyperplanes(Struct, frozen=True, tag="hyperplanes"):
    """A tree of splits, the root last. As in a linkage matrix, nodes below k are leaves and node k + i is split i."""

    normals: np.ndarray  # a column for each split
    thresholds: np.ndarray
    children: np.ndarray  # for each split, the node below its hyperplane and the node above

    def scores(self, block: Block) -> np.ndarray:
        """The least signed distance to a hyperplane on the way to each leaf. Only a row's own leaf scores above 0."""
        k = len(self.children) + 1
        margins = (multiply(block.rows, self.normals) - self.thresholds).T.copy()
        least = np.full((2 * k - 1, margins.shape[1]), np.inf if k > 1 else 0, np.float32)
        for split, (below, above) in reversed(list(enumerate(self.children.tolist()))):
            np.minimum(least[k + split], -margins[split], out=least[below])
            np.minimum(least[k + split], margins[split], out=least[above])
        return least[:k].T.copy()

    def direction(self, component: int) -> np.ndarray:
        signs, node = np.zeros(len(self.children), np.float32), component
        for split, pair in enumerate(self.children.tolist()):
            if node in pair:
                signs[split], node = 2 * pair.index(node) - 1, len(self.children) + 1 + split
        direction: np.ndarray = self.normals @ signs
        return direction


class PDDPFit(NamedTuple):
    scorer: Hyperplanes | NearestCentre
    labels: np.ndarray
    merges: np.ndarray  # a linkage matrix over the clusters; a node's height is its scatter before any refinement


class _Taken(NamedTuple):
    """What outlasts a split. Its leaves are much larger."""

    nodes: tuple[int, int, int]  # the parent, and the children below and above
    scatter: float
    columns: np.ndarray
    normal: np.ndarray
    threshold: float


def pddp(
    collection: Collection,
    k: int | None,
    random: np.random.Generator,
    refine: bool = False,
    tolerance: float = TOLERANCE,
) -> PDDPFit:
    """Split the leaf of largest scatter until there are `k` leaves, or none has rows that differ.

    Args:
        k: Without it, a split stands only if it removes a fair share of the scatter that those before it removed.
        random: Only starts Lanczos, so it matters less the lower the `tolerance` is.
        refine: Whether k-means goes on from the leaves: by cosine if the rows have length 1, or else by distance.
        tolerance: The residual at which an eigenvector is accepted, relative to its eigenvalue.
    """
    check_cluster_count(collection, 1 if k is None else k)
    splitter = Splitter(collection, tolerance, random)
    leaves, splits = _grow(splitter, k)
    splits.reverse()
    numbers = {node: at for at, node in enumerate([leaf.node for leaf in leaves] + [each.nodes[0] for each in splits])}
    children = np.array([[numbers[node] for node in each.nodes[1:]] for each in splits], np.int64).reshape(-1, 2)
    merges = linkage_of(children, np.maximum.accumulate([each.scatter for each in splits]))

    if refine:
        refined = _refined(collection, leaves)
        return PDDPFit(refined.scorer, refined.labels, merges)

    normals = np.zeros((collection.width, len(splits)), np.float32)
    for at, split in enumerate(splits):
        normals[split.columns, at] = split.normal
    thresholds = np.array([split.threshold for split in splits], np.float32)
    labels: list[int] = []
    for node, parent in enumerate(splitter.parents):  # A split that did not stand gives its rows back.
        labels.append(numbers[node] if node in numbers else labels[parent])
    return PDDPFit(Hyperplanes(normals, thresholds, children), np.array(labels)[splitter.nodes.joined()], merges)


def _grow(splitter: Splitter, k: int | None) -> tuple[list[Leaf], list[_Taken]]:
    """Take splits one at a time, in Boley's order. They are worked out ahead, so that they can share passes."""
    waiting = [(-splitter.root.scatter, 0, splitter.root)]
    closed: list[Leaf] = []
    taken: list[_Taken] = []
    ready: dict[int, Split] = {}
    removed = 0.0
    with stage("Splitting", k and k - 1) as advance:
        while waiting and len(taken) + 1 != k and waiting[0][2].scatter > 0:
            leaf = waiting[0][2]
            if leaf.node not in ready:
                next_up = heapq.nsmallest((k - len(taken)) // 2 if k else len(waiting), waiting)
                batch = [
                    each
                    for *_, each in next_up
                    if each.scatter >= _LIKELY_NEXT * leaf.scatter and each.node not in ready
                ]
                ready.update(zip((each.node for each in batch), splitter.split(batch), strict=True))
            heapq.heappop(waiting)
            columns, normal, threshold, below, above = ready.pop(leaf.node)
            gain = leaf.scatter - below.scatter - above.scatter
            if not (below.size and above.size) or (k is None and gain < _LEAST_GAIN * removed):
                closed.append(leaf)
                continue
            removed += gain
            taken.append(_Taken((leaf.node, below.node, above.node), leaf.scatter, columns, normal, threshold))
            for child in (below, above):
                heapq.heappush(waiting, (-child.scatter, len(taken) * 2 + (child is above), child))
            advance(1)
    return closed + [leaf for *_, leaf in sorted(waiting)], taken


def _refined(collection: Collection, leaves: list[Leaf]) -> KMeansFit:
    means, columns = [leaf.mean for leaf in leaves], [leaf.columns for leaf in leaves]
    offsets = offsets_of(list(map(len, columns)))
    centres = sparse_rows(np.concatenate(means), np.concatenate(columns), offsets, collection.width)
    measure = Cosine() if all(collection.shards.collect(_has_unit_rows)) else Euclidean()
    centres = measure.points(densified(centres) if is_dense(collection.sample(1).rows) else centres)
    with stage("Running k-means"):
        points = recoded(collection, measure)
        return KMeansFit.of(measure, settle(points, measure, centres, held_out_rounds=_HELD_OUT_ROUNDS))


def _has_unit_rows(block: Block) -> bool:
    squares = squared_norms(block.rows)
    return bool(((abs(squares - 1) < 1e-3) | (squares == 0)).all())
