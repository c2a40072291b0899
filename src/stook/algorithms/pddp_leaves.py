"""Splitting leaves across their principal directions: the driver's side of the passes over the shards."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from stook.algorithms import pddp_passes as passes
from stook.algorithms.lanczos import Lanczos
from stook.algorithms.pddp_passes import Places, Plan, Survey
from stook.compute.collection import Collection
from stook.compute.kernel import kernel
from stook.compute.packed import offsets_of
from stook.compute.shards import Shards

_WORTH_A_THREAD = 1 << 16  # entries in a leaf's partials; with fewer, threads would mostly wait for the interpreter
_ROUNDING = 1e-13  # of a sum of squares: any less scatter than this is no sign that the rows differ
_HINT = 2  # against 1 for the noise in a start, which keeps Lanczos from settling on a lesser direction
_NUDGE = 1e-4  # standard deviations, so that rounding does not pick the side of a row that is exactly at the mean


class Leaf(NamedTuple):
    node: int
    size: int
    mass: float
    scatter: float  # the weighted sum of squared distances from the mean
    columns: np.ndarray  # those that its rows use; its vectors have an entry for each
    mean: np.ndarray
    start: np.ndarray  # for Lanczos
    places: list[np.ndarray]  # for each shard, where its piece's columns are among the leaf's


class Split(NamedTuple):
    columns: np.ndarray
    normal: np.ndarray
    threshold: float
    below: Leaf
    above: Leaf


class Splitter:
    """Keeps track of each row's node. A leaf splits in the same way whichever others are split with it."""

    def __init__(self, collection: Collection, tolerance: float, random: np.random.Generator) -> None:
        self._collection, self._tolerance = collection, tolerance
        self._noise = random.standard_normal(collection.width, np.float32)
        self._wide = np.zeros(collection.width, np.float32)
        self.parents: list[int] = []
        self.nodes, surveys = collection.shards.advance(passes.survey_root)
        [self.root] = self._leaves(surveys, [0])

    def split(self, leaves: Sequence[Leaf]) -> list[Split]:
        shards, starts = self._collection.shards, offsets_of([len(leaf.columns) for leaf in leaves])
        slots = np.full(len(self.parents), -1)
        slots[[leaf.node for leaf in leaves]] = range(len(leaves))
        places = [_places(pieces, starts) for pieces in zip(*(leaf.places for leaf in leaves), strict=True)]
        columns = np.concatenate([leaf.columns for leaf in leaves])
        plans = self.nodes.map(passes.plan, slots, Shards.of(shards.runner, places), columns)

        solvers = self._solved(leaves, starts, places, plans)
        normals = [solver.eigenvector() for solver in solvers]
        thresholds = [
            leaf.mean @ normal + _NUDGE * np.sqrt(max(0, solver.eigenvalue) * leaf.scatter / leaf.mass)
            for leaf, normal, solver in zip(leaves, normals, solvers, strict=True)
        ]
        self.nodes, surveys = shards.advance(
            passes.divide, self.nodes, plans, np.concatenate(normals), np.array(thresholds), len(self.parents)
        )
        children = self._leaves(surveys, [leaf.node for leaf in leaves for _ in range(2)])
        for at, (leaf, solver) in enumerate(zip(leaves, solvers, strict=True)):
            self._hint(leaf, solver.runner_up(), children[2 * at : 2 * at + 2])
        return list(map(Split, (leaf.columns for leaf in leaves), normals, thresholds, children[::2], children[1::2]))

    def _hint(self, parent: Leaf, direction: np.ndarray, children: Sequence[Leaf]) -> None:
        """A child's principal direction is often its parent's second. Starting near that saves a fifth of the steps."""
        self._wide[parent.columns] = direction
        for child in children:
            child.start[:] += _HINT * np.linalg.norm(child.start) * self._wide[child.columns]

    def _solved(
        self, leaves: Sequence[Leaf], starts: np.ndarray, places: list[Places], plans: Shards[Plan]
    ) -> list[Lanczos]:
        """Find each leaf's principal direction. Its covariance is scaled to a trace of 1, to stay within float32."""
        solvers = [Lanczos(leaf.start, self._tolerance) for leaf in leaves]
        means = [leaf.mean.astype(np.float32) for leaf in leaves]
        scales = np.array([1 / leaf.scatter for leaf in leaves])
        entries = sum(len(each.places) for each in places) // len(leaves)

        def advance(slots: np.ndarray) -> None:
            for (partial, _), each in zip(partials, places, strict=True):
                _add_pieces(products, partial, *each, slots)
            for slot in slots.tolist():
                # The factors would sum to 0 but for rounding, which a mean far from the origin magnifies.
                solvers[slot].advance(products[starts[slot] : starts[slot + 1]] - factors[slot] * means[slot])

        while active := [slot for slot, solver in enumerate(solvers) if not solver.done]:
            vector, shifts = np.concatenate([solver.vector for solver in solvers]), np.zeros(len(leaves))
            shifts[active] = [means[slot] @ solvers[slot].vector for slot in active]
            partials = self._collection.shards.collect(passes.spread, plans, np.array(active), vector, shifts, scales)
            products, factors = np.zeros_like(vector), np.sum([each for _, each in partials], axis=0).tolist()
            self._share(advance, active, entries)
        return solvers

    def _leaves(self, surveys: list[Survey], parents: list[int]) -> list[Leaf]:
        """Add up each new leaf's pieces, in shard order."""
        first, leaves = len(self.parents), {}
        self.parents += parents
        masses = np.sum([survey.masses for survey in surveys], axis=0).tolist()
        sizes = np.sum([survey.sizes for survey in surveys], axis=0).tolist()

        def add_up(slots: np.ndarray) -> None:
            ranks = np.zeros(self._collection.width, np.uint32)
            for slot in slots.tolist():
                spans = [(survey, slice(*survey.bounds[slot : slot + 2])) for survey in surveys]
                pieces = [survey.columns[span] for survey, span in spans]
                moments = np.concatenate([survey.moments[span] for survey, span in spans])
                places, scatter, columns, mean, start = _united(
                    np.concatenate(pieces), moments, masses[slot], ranks, self._noise
                )
                shares = np.split(places, offsets_of(list(map(len, pieces)))[1:-1])
                leaves[slot] = Leaf(first + slot, sizes[slot], masses[slot], scatter, columns, mean, start, shares)

        self._share(add_up, range(len(parents)), 4 * sum(len(survey.columns) for survey in surveys) // len(parents))
        return [leaves[slot] for slot in range(len(parents))]

    def _share(self, job: Callable[[np.ndarray], None], slots: Sequence[int], entries_a_leaf: int) -> None:
        runner = self._collection.runner
        hands = min(len(slots), runner.threads) if entries_a_leaf >= _WORTH_A_THREAD else 1
        runner.each(job, [np.array(slots[hand::hands]) for hand in range(hands)])


def _places(pieces: Sequence[np.ndarray], starts: np.ndarray) -> Places:
    shifted = [piece + start for piece, start in zip(pieces, starts.tolist(), strict=False)]
    return Places(offsets_of(list(map(len, pieces))), np.concatenate(shifted))


@kernel
def _add_pieces(total: np.ndarray, part: np.ndarray, bounds: np.ndarray, places: np.ndarray, slots: np.ndarray) -> None:
    for slot in slots:
        for at in range(np.uint64(bounds[slot]), np.uint64(bounds[slot + 1])):
            total[places[at]] += part[at]


@kernel
def _united(
    columns: np.ndarray, moments: np.ndarray, mass: float, ranks: np.ndarray, noise: np.ndarray
) -> tuple[np.ndarray, float, np.ndarray, np.ndarray, np.ndarray]:
    """Each column's place among the distinct ones, and the leaf's scatter, columns, mean and start. `ranks` stays 0.

    The start is noise scaled by each column's variance: the principal direction leans on those that vary most.
    """
    places, distinct, count = np.empty(len(columns), np.uint32), np.empty(len(columns) + 1, np.uint32), 0
    for at in range(len(columns)):
        column = distinct[count] = columns[at]
        is_new = ranks[column] == 0
        count += is_new
        ranks[column] += is_new * count
        places[at] = ranks[column] - 1
    mean, start = np.zeros(count), np.zeros(count)
    for at in range(len(columns)):
        mean[places[at]] += moments[at, 0]
        start[places[at]] += moments[at, 1]
    scatter = 0.0
    for at in range(count):
        mean[at] /= mass
        variation = start[at] - mass * mean[at] * mean[at]
        variation *= variation > max(_ROUNDING * start[at], 1e-200)
        scatter += variation
        start[at], ranks[distinct[at]] = variation * noise[distinct[at]], 0
    return places, scatter, distinct[:count], mean, start
