"""How much each section has to do with a partition (Verde, Lechevallier and Chavent)."""

from dataclasses import replace

import numpy as np

from stook.algorithms.kmeans_rounds import centres_of, recoded
from stook.algorithms.measures import SectionedMeasure, Table
from stook.compute.collection import Block, Collection
from stook.compute.products import multiply_batch
from stook.compute.rows import as_rows, squared_norms


def section_quality(collection: Collection, labels: np.ndarray, measure: SectionedMeasure) -> np.ndarray:
    """For each section, the share of the rows' distance to one common centre that their clusters' centres save.

    Any labelling will do. A row is left out of the sections in which it is empty.
    """
    qualities = np.zeros(len(measure.widths))
    for at, (start, stop) in enumerate(measure.sections.spans):
        if start < stop:
            alone = type(measure)((stop - start,), (1.0,))
            section = replace(collection, shards=collection.shards.lazily(_columns, start, stop), width=stop - start)
            points = recoded(section, alone)
            within, total = _inertia(points, alone, labels), _inertia(points, alone, np.zeros_like(labels))
            qualities[at] = max(0, 1 - within / total) if total > 1e-5 * len(labels) else 0
    return qualities


def _columns(block: Block, start: int, stop: int) -> Block:
    return block._replace(rows=as_rows(block.rows[:, start:stop]))


def _inertia(points: Collection, measure: SectionedMeasure, labels: np.ndarray) -> float:
    table = measure.table(centres_of(points, measure, labels, int(labels.max()) + 1))
    return points.shards.sum(_distance_to_own, points.split(labels), measure, table)


def _distance_to_own(block: Block, labels: np.ndarray, measure: SectionedMeasure, table: Table) -> float:
    scores = measure.scores(block.rows, table, multiply_batch)[np.arange(len(labels)), labels]
    return float((block.weights * (1 - scores) * (squared_norms(block.rows) > 0)).sum(dtype=np.float64))
