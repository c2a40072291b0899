"""K-means under any measure. It departs from the papers in its start, and never leaves a cluster empty."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from stook.algorithms.kmeans_rounds import HELD_OUT_ROUNDS, ROUNDS, TOLERANCE, Settled, recoded, settle
from stook.algorithms.kmeans_seeds import seeds
from stook.algorithms.measures import Measure
from stook.compute.collection import Block, Collection
from stook.compute.products import multiply
from stook.compute.rows import as_rows, densified
from stook.errors import StookError
from stook.progress import stage

_SMALLEST_REHEARSAL = 25_000
_REHEARSAL_A_CLUSTER = 200


class NearestCentre(Struct, frozen=True, tag="centres"):
    measure: Measure
    centres: np.ndarray

    def scores(self, block: Block) -> np.ndarray:
        return self.measure.scores(self.measure.points(block.rows), self.measure.table(self.centres), multiply)

    def direction(self, component: int) -> np.ndarray:
        matrix = densified(self.measure.table(self.centres).matrix)
        direction: np.ndarray = matrix[:, component] - matrix.mean(axis=1)
        return direction


class KMeansFit(NamedTuple):
    scorer: NearestCentre
    labels: np.ndarray
    inertia: float  # the weighted sum of the rows' distances to their centres
    passes: int  # how often the last run went over the rows

    @staticmethod
    def of(measure: Measure, settled: Settled) -> "KMeansFit":
        scorer = NearestCentre(measure, densified(settled.centres))
        return KMeansFit(scorer, settled.places.labels, settled.inertia, settled.passes)


def kmeans(
    collection: Collection,
    k: int,
    measure: Measure,
    random: np.random.Generator,
    start: np.ndarray | None = None,
    rounds: int = ROUNDS,
    *,
    tolerance: float = TOLERANCE,
    candidates: int | None = None,
) -> KMeansFit:
    """Cluster from the centres in `start`, or else from the best k of some random `candidates`.

    With `candidates=k` this is the papers' method: k random rows, then plain rounds.
    """
    check_cluster_count(collection, k)
    with stage("Running k-means"):
        points = recoded(collection, measure)
        if start is not None:
            return KMeansFit.of(measure, settle(points, measure, as_rows(start), rounds, tolerance))
        centres = seeds(points, measure, k, random, candidates)
        held_out_rounds = 0 if candidates == k else HELD_OUT_ROUNDS
        rehearsal = max(_SMALLEST_REHEARSAL, _REHEARSAL_A_CLUSTER * k)
        if len(points) > 3 * rehearsal and candidates != k:  # A sample takes the centres most of the way.
            sample = Collection.of(points.runner, points.sample(rehearsal))
            centres, held_out_rounds = settle(sample, measure, centres, rounds, tolerance, held_out_rounds).centres, 0
        return KMeansFit.of(measure, settle(points, measure, centres, rounds, tolerance, held_out_rounds))


def check_cluster_count(collection: Collection, k: int) -> None:
    if not 1 <= k <= len(collection):
        raise StookError(
            f"Cannot make {k} clusters of {len(collection)} distinct rows. Ask for 1 to {len(collection)}."
        )
