"""Global k-means (Likas, Vlassis and Verbeek): add one centre at a time, at the best row, with nothing left to chance.

The exact form runs k-means from every row. The fast form runs it from the candidate that is sure to gain most, and
departs from the paper twice. On a large collection, one sample of the rows stand as candidates and a larger one judges
them. And a single text is nearer than a centre to little but its copies, so the centres of small `groups` stand too,
and each run starts with held-out rounds.
"""

from collections.abc import Iterable, Iterator
from operator import attrgetter

import numpy as np

from stook.algorithms.kmeans import KMeansFit, check_cluster_count
from stook.algorithms.kmeans_rounds import HELD_OUT_ROUNDS, TOLERANCE, Settled, centres_of, recoded, settle
from stook.algorithms.kmeans_seeds import JUDGES, Audition, as_centres, seeds
from stook.algorithms.measures import Measure
from stook.compute.collection import Block, Collection
from stook.compute.rows import Rows, stacked
from stook.errors import StookError
from stook.progress import Advance, stage

_CANDIDATES = 2000
_GROUPS_A_CLUSTER = 2
_COST_OF_A_ROUND = 2e6  # in multiplications, however few the rows
_MOST_EXACT_WORK = 4e11  # multiplications, counting one round a run: about an hour


def global_kmeans(
    collection: Collection, k: int, measure: Measure, exact: bool = False, *, groups: bool = True
) -> KMeansFit:
    check_cluster_count(collection, k)
    if exact:
        _check_size(collection, k)
    points = recoded(collection, measure)
    candidates = as_centres(points, measure, np.arange(len(points) if exact else min(len(points), _CANDIDATES)))
    groups = groups and not exact
    if groups:
        candidates = stacked([candidates, _group_centres(points, measure, k)])
    audition = None if exact else Audition.of(points, measure, candidates)

    def runs(centres: Rows, rows: Iterable[int], advance: Advance) -> Iterator[Settled]:
        for row in rows:
            start = stacked([centres, candidates[row : row + 1]])
            yield settle(
                points, measure, start, tolerance=0 if exact else TOLERANCE, held_out_rounds=HELD_OUT_ROUNDS * groups
            )
            advance(1)

    best = settle(points, measure, centres_of(points, measure, np.zeros(len(points), np.intp), 1), rounds=0)
    with stage("Adding centres", (k - 1) * (len(points) if exact else 1)) as advance:
        for _ in range(1, k):
            rows = audition.best(1, best.places.scores).tolist() if audition else range(len(points))
            best = min(runs(best.centres, rows, advance), key=attrgetter("inertia"))
    return KMeansFit.of(measure, best)


def _group_centres(points: Collection, measure: Measure, k: int) -> Rows:
    sample = Collection.of(points.runner, points.sample(JUDGES))
    start = seeds(sample, measure, min(_GROUPS_A_CLUSTER * k, len(sample)), np.random.default_rng(0))
    return settle(sample, measure, start, held_out_rounds=HELD_OUT_ROUNDS).centres


def _check_size(collection: Collection, k: int) -> None:
    runs = len(collection) * (k - 1)
    if runs * (_COST_OF_A_ROUND + collection.shards.sum(_stored_values) * k) > _MOST_EXACT_WORK:
        raise StookError(
            f"Exact global k-means would run k-means {runs:,} times on {len(collection):,} rows, which takes hours. "
            "Use the fast form, fewer rows or fewer clusters."
        )


def _stored_values(block: Block) -> int:
    return int(block.rows.size)
