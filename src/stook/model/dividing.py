"""Dividing some documents among new components, for a split or for a fit that came out short of clusters."""

import numpy as np

from stook.algorithms.discriminant import Linear, discriminant
from stook.algorithms.graph import cluster_points
from stook.algorithms.kmeans import kmeans
from stook.algorithms.measures import Cosine
from stook.compute.collection import Block, Collection
from stook.compute.rows import as_rows, unit
from stook.compute.runner import Runner


def divide(runner: Runner, block: Block, parts: int, random: np.random.Generator) -> Linear:
    """A scorer with up to `parts` columns, each of which wins some of the rows. Rows that are alike allow fewer."""
    parts = min(parts, len(block.keys))
    scorer = _winning(discriminant(block.rows, cluster_points(runner, block, parts, random).labels), block)
    if len(scorer.biases) == parts:
        return scorer
    # Smoothing can blur a handful of documents into one. The nearest of k-means' centres cannot.
    centres = unit(kmeans(Collection.of(runner, block), parts, Cosine(), random).scorer.centres)
    return _winning(Linear(as_rows(centres.T), np.zeros(parts, np.float32)), block)


def _winning(scorer: Linear, block: Block) -> Linear:
    return scorer.only(np.unique(scorer.scores(block).argmax(axis=1)))
