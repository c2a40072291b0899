"""Meneses's symbolic clustering: k-means over rows whose sections are histograms.

The paper does not say how its sections are weighted. Here the weights come from the data, unless they are given.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from stook.algorithms.global_kmeans import global_kmeans
from stook.algorithms.kmeans import KMeansFit, NearestCentre, kmeans
from stook.algorithms.measures import L1, Affinity, JensenShannon, SectionedMeasure, WeightedJaccard
from stook.algorithms.measures.base import as_sparse
from stook.algorithms.measures.sections import Sections
from stook.algorithms.section_quality import section_quality
from stook.algorithms.strong_forms import RESTARTS, StrongForms, strong_forms
from stook.compute.collection import Block, Collection
from stook.errors import StookError

Distance = Literal["affinity", "jensen-shannon", "l1", "jaccard"]
Algorithm = Literal["kmeans", "global", "strong-forms"]
Weights = Sequence[float] | Literal["auto", "learned"]

DISTANCES: dict[str, type[SectionedMeasure]] = {
    "affinity": Affinity,
    "jensen-shannon": JensenShannon,
    "l1": L1,
    "jaccard": WeightedJaccard,
}


class SymbolicFit(NamedTuple):
    scorer: NearestCentre
    labels: np.ndarray
    inertia: float
    passes: int
    weights: np.ndarray  # each section's share of the distance
    qualities: np.ndarray
    strong: StrongForms | None


def symbolic_kmeans(
    collection: Collection,
    k: int,
    widths: Sequence[int],
    random: np.random.Generator,
    *,
    distance: Distance = "affinity",
    algorithm: Algorithm = "kmeans",
    weights: Weights = "auto",
    restarts: int = RESTARTS,
) -> SymbolicFit:
    """Cluster rows of counts, in sections of some `widths`.

    `learned` weights are the `auto` ones times each section's quality in a first partition. That is done once: a
    section that gains weight gains quality, so repeating it would end with one section deciding everything.
    """
    if sum(widths) != collection.width:
        raise StookError(f"The sections' widths add up to {sum(widths)}, but there are {collection.width} columns.")
    widths = tuple(map(int, widths))

    def measure_with(shares: Sequence[float] | np.ndarray) -> SectionedMeasure:
        return DISTANCES[distance](widths, tuple(map(float, shares)))

    def partition(measure: SectionedMeasure) -> KMeansFit:
        return (
            global_kmeans(collection, k, measure) if algorithm == "global" else kmeans(collection, k, measure, random)
        )

    measure = measure_with(weights_by_richness(collection, widths) if isinstance(weights, str) else weights)
    if isinstance(weights, str) and weights == "learned":
        learned = measure.sections.shares * section_quality(collection, partition(measure).labels, measure)
        measure = measure_with(learned) if learned.any() else measure
    strong = strong_forms(collection, k, measure, random, restarts) if algorithm == "strong-forms" else None
    fit = strong or partition(measure)
    qualities = section_quality(collection, fit.labels, measure)
    return SymbolicFit(fit.scorer, fit.labels, fit.inertia, fit.passes, measure.sections.shares, qualities, strong)


def weights_by_richness(collection: Collection, widths: tuple[int, ...]) -> np.ndarray:
    """The root of how many categories a row uses in each section, on average.

    A histogram's noise falls with that root. With equal weights, a title's three words outvote a page of text.
    """
    used = collection.shards.sum(_categories_used, widths)
    return np.sqrt(used / used.sum()) if used.any() else np.ones(len(widths))


def _categories_used(block: Block, widths: tuple[int, ...]) -> np.ndarray:
    rows = as_sparse(block.rows)
    used: np.ndarray = block.weights.astype(float) @ Sections(widths, (1,) * len(widths)).totals(rows, rows.data != 0)
    return used
