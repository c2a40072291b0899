"""Diday's strong forms: the groups of rows that k-means keeps together from every start."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from stook.algorithms.kmeans import KMeansFit, NearestCentre, kmeans
from stook.algorithms.kmeans_rounds import ROUNDS, TOLERANCE
from stook.algorithms.measures import Measure
from stook.compute.collection import Block, Collection
from stook.compute.rows import reciprocal
from stook.errors import StookError
from stook.progress import stage

RESTARTS = 10

_CANDIDATES_A_SEED = 6  # enough to reach every clear cluster, and so few that the starts differ


class StrongForms(NamedTuple):
    """The run with the least inertia, and what the others say of it."""

    scorer: NearestCentre
    labels: np.ndarray
    inertia: float
    passes: int
    forms: np.ndarray  # each row's strong form, numbered from the heaviest down
    stability: np.ndarray  # for each cluster of the fit


def strong_forms(
    collection: Collection,
    k: int,
    measure: Measure,
    random: np.random.Generator,
    restarts: int = RESTARTS,
    rounds: int = ROUNDS,
    *,
    tolerance: float = TOLERANCE,
    candidates: int | None = None,
) -> StrongForms:
    """Run k-means from several starts, and keep the best run and what the runs agree on.

    Diday starts every run at random, as `candidates=k` does here. Such runs disagree even on clusters that are quite
    clear, so by default the first has the usual start, and the others choose theirs among a few random rows.
    """
    runs: list[np.ndarray] = []
    best: KMeansFit | None = None
    with stage("Restarting k-means", restarts) as advance:
        for run in range(restarts):
            pool = candidates or (_CANDIDATES_A_SEED * k if run else None)
            fit = kmeans(collection, k, measure, random, rounds=rounds, tolerance=tolerance, candidates=pool)
            if best is None or fit.inertia < best.inertia:
                best = fit
            runs.append(fit.labels)
            advance(1)
    if best is None:
        raise StookError(f"Strong forms need at least one run of k-means, not {restarts}.")
    weights = np.concatenate(collection.shards.collect(_weights))
    others = [labels for labels in runs if labels is not best.labels] or runs
    return StrongForms(*best, always_together(runs, weights), stability(best.labels, others, weights))


def always_together(runs: Sequence[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """Number the groups of rows that share a cluster in every run, from the heaviest down."""
    forms = np.zeros(len(weights), np.int64)
    for labels in runs:
        forms = np.unique(forms * (labels.max() + 1) + labels, return_inverse=True)[1]
    ranks: np.ndarray = np.argsort(np.argsort(-np.bincount(forms, weights), kind="stable"))[forms]
    return ranks


def stability(labels: np.ndarray, runs: Sequence[np.ndarray], weights: np.ndarray | None = None) -> np.ndarray:
    """For each cluster of any labelling, the mean over some other labellings of its best Jaccard match there.

    This is Hennig's figure. It is 1 for a cluster that every run finds, and about 0.5 for one that they halve.
    """
    weights = np.ones(len(labels)) if weights is None else weights.astype(np.float64)
    masses = np.bincount(labels, weights)
    matches = np.zeros((len(runs), len(masses)))
    for best, others in zip(matches, runs, strict=True):
        shared = sparse.csr_array((weights, (labels, others))).tocoo()
        either = masses[shared.row] + np.bincount(others, weights)[shared.col] - shared.data
        np.maximum.at(best, shared.row, shared.data * reciprocal(either))
    mean: np.ndarray = matches.mean(axis=0)
    return mean


def _weights(block: Block) -> np.ndarray:
    return block.weights
