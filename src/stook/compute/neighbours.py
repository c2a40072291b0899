"""Nearest neighbours among unit vectors: exact for a few thousand, and from the nearest cells beyond that."""

from typing import NamedTuple

import numpy as np

from stook.compute.kernel import kernel
from stook.compute.products import sums_by_label
from stook.compute.rows import unit
from stook.compute.runner import Runner
from stook.compute.svd import multiply_in_parallel

_EXACT_UP_TO = 3000
_CELL_SIZE = 160
_CELLS_SEARCHED = 8
_QUERIES_A_JOB = 2500


class Neighbours(NamedTuple):
    """For each point, the nearest others, nearest first. A place that nobody fills holds the point itself, at -2."""

    indices: np.ndarray
    similarities: np.ndarray


def nearest_neighbours(runner: Runner, points: np.ndarray, count: int) -> Neighbours:
    size = len(points)
    everyone = np.arange(size)
    centres = points[: size // _CELL_SIZE if size > _EXACT_UP_TO else 1]
    for _ in range(3):
        homes = multiply_in_parallel(runner, points, centres.T).argmax(axis=1)
        centres = unit(sums_by_label(points, homes, np.ones(size), len(centres)))
    members = [np.flatnonzero(homes == cell) for cell in range(len(centres))]
    cells = [points[indices] for indices in members]
    found = _nobody(everyone, count)

    def search(queries: np.ndarray) -> None:
        nearest = _nobody(queries, min(_CELLS_SEARCHED, len(centres)))
        _offer(points[queries] @ centres.T, everyone[: len(queries)], everyone[: len(centres)], *nearest, False)
        visits = np.argsort(nearest.indices, axis=None, kind="stable") // nearest.indices.shape[1]
        visitors = np.split(queries[visits], np.cumsum(np.bincount(nearest.indices.ravel()))[:-1])
        for asking, indices, cell in zip(visitors, members, cells, strict=False):
            _offer(points[asking] @ cell.T, asking, indices, *found, True)

    # Queries from one cell visit much the same cells, so jobs that keep them together make larger products.
    runner.each(search, np.array_split(np.concatenate(members), 2 * -(-size // (2 * _QUERIES_A_JOB))))
    return found


def _nobody(points: np.ndarray, count: int) -> Neighbours:
    return Neighbours(np.repeat(points[:, None], count, axis=1), np.full((len(points), count), -2, np.float32))


@kernel
def _offer(
    scores: np.ndarray,
    queries: np.ndarray,
    candidates: np.ndarray,
    indices: np.ndarray,
    similarities: np.ndarray,
    skip_self: bool,
) -> None:
    """Insert each candidate into the sorted list of each query that it is near enough to."""
    last = indices.shape[1] - 1
    for row in range(len(queries)):
        query = queries[row]
        worst = similarities[query, last]
        for column in range(len(candidates)):
            score = scores[row, column]
            if score > worst and not (skip_self and candidates[column] == query):
                place = last
                while place > 0 and similarities[query, place - 1] < score:
                    similarities[query, place] = similarities[query, place - 1]
                    indices[query, place] = indices[query, place - 1]
                    place -= 1
                similarities[query, place], indices[query, place] = score, candidates[column]
                worst = similarities[query, last]
