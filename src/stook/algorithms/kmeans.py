"""K-means under any measure: Lloyd's rounds, in which a shard reports only the rows that changed cluster."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from stook.algorithms.measures import Measure, Table
from stook.compute.collection import Block, Collection
from stook.compute.products import multiply, multiply_batch, sums_by_label
from stook.compute.rows import Rows, as_rows, densified
from stook.compute.shards import add_up
from stook.errors import StookError

ROUNDS = 100
_SMALL_GAIN = 1e-4
_SCORES_AT_A_TIME = 1 << 19


class NearestCentre(Struct, frozen=True, tag="centres"):
    measure: Measure
    centres: np.ndarray

    def scores(self, block: Block) -> np.ndarray:
        return self.measure.scores(self.measure.points(block.rows), self.measure.table(self.centres), multiply)

    def direction(self, component: int) -> np.ndarray:
        matrix = self.measure.table(self.centres).matrix
        direction: np.ndarray = matrix[:, component] - matrix.mean(axis=1)
        return direction


class KMeansFit(NamedTuple):
    scorer: NearestCentre
    labels: np.ndarray
    inertia: float


def kmeans(
    collection: Collection,
    k: int,
    measure: Measure,
    random: np.random.Generator,
    start: np.ndarray | None = None,
    rounds: int = ROUNDS,
) -> KMeansFit:
    if not 1 <= k <= len(collection):
        raise StookError(f"Cannot make {k} clusters of {len(collection)} distinct rows. Ask for fewer.")
    centres = collection.take(np.sort(random.choice(len(collection), k, replace=False))).rows if start is None else as_rows(start)
    points = collection.shards.map(_points, measure)
    for _ in range(min(rounds, 15) + 1):
        used = centres
        labels, distances = map(np.concatenate, zip(*points.collect(_nearest, measure, measure.table(centres))))
        sizes = np.bincount(labels, minlength=k)
        farthest = iter(np.argsort(-distances)) if not sizes.all() else None
        for empty in np.flatnonzero(sizes == 0):
            row = next(row for row in farthest if sizes[labels[row]] > 1)
            sizes[labels[row]] -= 1
            labels[row] = empty
        sums, masses, inertia = points.sum(_sums, measure, collection.split(labels), collection.split(distances), k)
        centres = measure.centres(sums, masses)
    return KMeansFit(NearestCentre(measure, densified(used)), labels, float(inertia))


def _points(block, measure):
    return block._replace(rows=measure.points(block.rows))


def _nearest(block, measure, table):
    scores = measure.scores(block.rows, table, multiply_batch)
    return scores.argmax(axis=1), measure.perfect - scores.max(axis=1)


def _sums(block, measure, labels, distances, k):
    return sums_by_label(measure.tally(block.rows), labels, block.weights, k), np.bincount(labels, block.weights, k), distances @ block.weights
