"""Lloyd's rounds under any measure. A shard reports only the rows that changed cluster, so late rounds cost less."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from stook.algorithms.measures import Cosine, Measure, Table
from stook.compute.collection import Block, Collection
from stook.compute.products import multiply_batch
from stook.compute.rows import Rows, as_rows, squared_norms
from stook.compute.shards import Shards, add

ROUNDS = 100
HELD_OUT_ROUNDS = 5
TOLERANCE = 0.004  # the share of the rows that may still be moving when the rounds stop

_NOWHERE = -1
_SCORES_AT_A_TIME = 1 << 18  # They stay in the cache until the best of each row has been found.


class Places(NamedTuple):
    """Each row's cluster, and its score against that cluster's centre."""

    labels: np.ndarray
    scores: np.ndarray


class Totals(NamedTuple):
    """For each cluster, what its members add up to, or the change in that. In float64, so that changes cancel."""

    sums: Rows
    masses: np.ndarray
    sizes: np.ndarray

    def centres(self, measure: Measure) -> Rows:
        return measure.centres(as_rows(self.sums), self.masses)


class Settled(NamedTuple):
    centres: Rows
    places: Places
    inertia: float
    passes: int


def recoded(collection: Collection, measure: Measure) -> Collection:
    """The measure's points, which is what everything else in this file takes."""
    return replace(collection, shards=collection.shards.lazily(_recoded, measure).kept())


def settle(
    points: Collection,
    measure: Measure,
    centres: Rows,
    rounds: int = ROUNDS,
    tolerance: float = TOLERANCE,
    held_out_rounds: int = 0,
) -> Settled:
    """Move the centres up to `rounds` times, and leave each row with its nearest.

    A long text is so much of its own centre that it never leaves. So under the cosine, in the first `held_out_rounds`,
    a row is compared with the rest of its cluster.
    """
    last_inertia = np.inf
    held_out_rounds = min(held_out_rounds, rounds - 2) if isinstance(measure, Cosine) else 0
    places: Shards[Places] | None = None
    totals: Totals | None = None
    lengths = None
    for done in range(rounds + 1):
        table = measure.table(centres)
        places, report = points.shards.advance_summing(_reassign, places, measure, table, lengths)
        changes, moved, inertia = report
        totals = Totals(*(add(changes, totals) if totals else changes))
        is_full = totals.sizes.all()
        if not is_full:
            places, totals = _refilled(points, measure, places, totals)
        is_calm = is_full and done > 0 and moved <= tolerance * len(points)
        if lengths is None and (is_calm or inertia >= last_inertia or done == rounds):
            break
        last_inertia = inertia if lengths is None else np.inf
        centres = totals.centres(measure)
        held_out_rounds *= not is_calm
        lengths = np.sqrt(squared_norms(as_rows(totals.sums))) if done < held_out_rounds else None
    assert places
    assert totals
    return Settled(centres if is_full else totals.centres(measure), _joined(places), float(inertia), done + 1)


def centres_of(points: Collection, measure: Measure, labels: np.ndarray, k: int) -> Rows:
    nowhere = points.split(np.full(len(points), _NOWHERE))
    return Totals(*points.shards.sum(_changes, nowhere, points.split(labels), measure, k)).centres(measure)


def _recoded(block: Block, measure: Measure) -> Block:
    return block._replace(rows=measure.points(block.rows))


def _reassign(
    block: Block, old: Places | None, measure: Measure, table: Table, lengths: np.ndarray | None
) -> tuple[Places, tuple[Totals, int, float]]:
    count, k = len(block.weights), table.matrix.shape[1]
    before = old.labels if old else np.full(count, _NOWHERE)
    new = Places(np.empty(count, np.intp), np.empty(count, np.float32))
    step = max(256, _SCORES_AT_A_TIME // k)
    for start in range(0, count, step):
        span = slice(start, start + step)
        scores = measure.scores(block.rows[span] if count > step else block.rows, table, multiply_batch)
        cells, firsts = scores.reshape(-1), np.arange(0, scores.size, k)
        if lengths is not None:
            own = firsts + before[span]
            cells[own] = _cosines_with_the_rest(cells[own], block.weights[span], lengths[before[span]])
        new.labels[span] = scores.argmax(axis=1)
        new.scores[span] = cells[firsts + new.labels[span]]
    inertia = (block.weights * (measure.perfect - new.scores).clip(min=0)).sum(dtype=np.float64)
    return new, (_changes(block, before, new.labels, measure, k), int((before != new.labels).sum()), inertia)


def _cosines_with_the_rest(cosines: np.ndarray, weights: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """From a unit row's cosine with a sum of some length, that with the sum less the row. A lone row keeps its own."""
    rest = lengths**2 - 2 * cosines * lengths * weights + weights**2
    is_alone = rest <= 1e-3 * lengths**2
    return np.where(is_alone, cosines, (cosines * lengths - weights) / np.sqrt(np.where(is_alone, 1, rest)))


def _changes(block: Block, before: np.ndarray, after: np.ndarray, measure: Measure, k: int) -> Totals:
    moved = np.flatnonzero(before != after)
    # Each row that moved counts for the cluster that it joined, and against the one that it left, if any.
    clusters = np.column_stack([after[moved], before[moved]]).ravel()
    signs = np.tile([1.0, -1.0], len(moved)) * (clusters != _NOWHERE)
    clusters, weights = clusters.clip(min=0), signs * block.weights[moved].repeat(2)
    offsets = np.arange(0, len(clusters) + 1, 2, dtype=np.int32)
    flows = sparse.csc_array((weights, clusters.astype(np.int32), offsets), shape=(k, len(moved))).tocsr()
    flows.eliminate_zeros()
    rows = block.rows if len(moved) == len(after) else block.rows[moved]
    return Totals(flows @ measure.tally(rows), np.bincount(clusters, weights, k), np.bincount(clusters, signs, k))


def _refilled(
    points: Collection, measure: Measure, places: Shards[Places], totals: Totals
) -> tuple[Shards[Places], Totals]:
    """Give each empty cluster the worst-placed row that another can spare."""
    before, scores = _joined(places)
    labels, sizes = before.copy(), totals.sizes.copy()
    is_blank = np.concatenate(points.shards.collect(_blank_rows))  # As a centre, a row of zeros would attract nothing.
    worst_first = iter(np.lexsort((scores, is_blank)))
    for empty in np.flatnonzero(sizes == 0):
        row = next(row for row in worst_first if sizes[labels[row]] > 1)
        sizes[labels[row]] -= 1
        labels[row] = empty
    changes = points.shards.sum(_changes, points.split(before), points.split(labels), measure, len(sizes))
    return points.split(labels).map(Places, points.split(scores)), Totals(*add(totals, changes))


def _blank_rows(block: Block) -> np.ndarray:
    is_blank: np.ndarray = squared_norms(block.rows) == 0
    return is_blank


def _joined(places: Shards[Places]) -> Places:
    return Places(*map(np.concatenate, zip(*places.values(), strict=True)))
