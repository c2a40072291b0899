"""Rows that would make good centres, judged by how much nearer they would bring a sample of the others."""

from typing import NamedTuple

import numpy as np

from stook.algorithms.measures import Measure
from stook.compute.collection import Collection
from stook.compute.kernel import kernel
from stook.compute.products import multiply_batch
from stook.compute.rows import Rows, as_rows

JUDGES = 4000

_FEWEST_CANDIDATES = 400
_CANDIDATES_A_SEED = 3
_CANDIDATES_A_JOB = 200


class Audition(NamedTuple):
    """How the first rows of a collection, which are a fair sample, score against some candidates."""

    scores: np.ndarray  # a row for each candidate
    weights: np.ndarray

    @staticmethod
    def of(points: Collection, measure: Measure, candidates: Rows) -> "Audition":
        judges = points.sample(JUDGES)
        scores = np.empty((candidates.shape[0], len(judges.weights)), np.float32)

        def judge(start: int) -> None:
            span = slice(start, start + _CANDIDATES_A_JOB)
            scores[span] = measure.scores(judges.rows, measure.table(candidates[span]), multiply_batch).T

        points.runner.each(judge, range(0, len(scores), _CANDIDATES_A_JOB))
        return Audition(scores, judges.weights)

    def best(self, count: int, present: np.ndarray) -> np.ndarray:
        """The candidates that add most to the rows' present scores, each given those before it."""
        return _greedy(self.scores, self.weights, present[: len(self.weights)].copy(), count)


def as_centres(points: Collection, measure: Measure, indices: np.ndarray) -> Rows:
    """The centres of clusters of one row each."""
    return measure.centres(as_rows(measure.tally(points.take(indices).rows)), np.ones(len(indices)))


def seeds(
    points: Collection, measure: Measure, k: int, random: np.random.Generator, candidates: int | None = None
) -> Rows:
    """The best k of some random rows. With only k `candidates`, this is the random start of the papers.

    K-means++ favours rows far from the seeds so far. Nearly all texts are, so it is little better than chance.
    """
    candidates = candidates or max(_FEWEST_CANDIDATES, _CANDIDATES_A_SEED * k)
    candidates = max(k, min(candidates, JUDGES, len(points)))
    centres = as_centres(points, measure, np.sort(random.choice(len(points), candidates, replace=False)))
    if candidates == k:
        return centres
    audition = Audition.of(points, measure, centres)
    return centres[audition.best(k, audition.scores.min(axis=0))]


@kernel
def _greedy(scores: np.ndarray, weights: np.ndarray, present: np.ndarray, count: int) -> np.ndarray:
    """Minoux's lazy greedy choice: gains only fall, so an old gain is a bound, and only the highest needs renewing."""
    chosen = np.empty(count, np.int64)
    bounds = np.empty(len(scores), np.float32)
    for candidate in range(len(bounds)):
        bounds[candidate] = np.inf
    found, renewed = 0, -1
    while found < count:
        top, highest = 0, bounds[0]
        for candidate in range(len(bounds)):
            if bounds[candidate] > highest:
                top, highest = candidate, bounds[candidate]
        offered = scores[top]
        if top == renewed:
            for judge in range(len(present)):
                present[judge] = max(present[judge], offered[judge])
            chosen[found], bounds[top] = top, -1
            found += 1
        else:
            gain = np.float32(0)
            for judge in range(len(present)):
                gain += weights[judge] * max(offered[judge] - present[judge], np.float32(0))
            bounds[top] = gain
        renewed = top
    return chosen
