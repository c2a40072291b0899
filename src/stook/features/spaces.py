"""A space turns a corpus into the rows that a method clusters. It is frozen in the model."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from stook.compute.kernel import kernel
from stook.compute.products import multiply
from stook.compute.rows import (
    Sparse,
    reciprocal,
    row_of_each_value,
    scaled,
    side_by_side,
    squared_norms,
    stacked,
    with_values,
)
from stook.compute.shards import Shards
from stook.compute.weighting import weigh
from stook.features.bags import Bag, TermBag, VectorBag
from stook.features.corpus import Corpus


class Section(Struct, frozen=True):
    """One view's terms, as some of the columns of a sparse space.

    Attributes:
        scale: `unit` makes the section's length the root of its weight, so that a dot product is the weighted sum of
            the sections' cosines. `histogram` makes it sum to its weight. `raw` leaves it alone.
    """

    bag: TermBag
    scale: Literal["unit", "histogram", "raw"]
    weight: float = 1.0

    def factors(self, rows: Sparse) -> np.ndarray:
        if self.scale == "raw":
            return np.ones(rows.shape[0], np.float32)
        if self.scale == "unit":
            return reciprocal(np.sqrt(squared_norms(rows) / self.weight))
        return reciprocal(multiply(rows, np.ones((rows.shape[1], 1)))[:, 0] / self.weight)

    def part(self, rows: Sparse) -> Sparse:
        return scaled(rows, self.factors(rows))


class TermSpace(Struct, frozen=True, tag="terms"):
    """A column for each term of each view."""

    parts: tuple[Section, ...]

    @property
    def widths(self) -> tuple[int, ...]:
        return tuple(section.bag.width for section in self.parts)

    def rows(self, corpus: Corpus) -> Shards[Sparse]:
        first, *others = (section.bag.rows(corpus).lazily(section.part) for section in self.parts)
        return first.lazily(side_by_side, *others)

    def pulls(self, directions: np.ndarray) -> list[np.ndarray]:
        return np.split(directions, np.cumsum(self.widths)[:-1])


class Projection(Struct, frozen=True):
    """One share of a latent vector: the sum of a bag's vectors, centred and scaled to a fixed length."""

    bag: Bag
    table: np.ndarray
    mean: np.ndarray
    weight: float

    def factors(self, rows: Sparse) -> np.ndarray:
        return reciprocal(np.sqrt(squared_norms(multiply(rows, self.table))) / self.weight)

    def part(self, rows: Sparse) -> np.ndarray:
        return centred(multiply(rows, self.table), self.mean, self.weight)


class LatentSpace(Struct, frozen=True, tag="latent"):
    """A short dense vector of length 1 for each document."""

    parts: tuple[Projection, ...]

    def rows(self, corpus: Corpus) -> Shards[np.ndarray]:
        first, *others = (projection.bag.rows(corpus).lazily(projection.part) for projection in self.parts)
        return first.lazily(unit_sum, *others)

    def pulls(self, directions: np.ndarray) -> list[np.ndarray]:
        return [projection.table @ directions for projection in self.parts]


Space = TermSpace | LatentSpace


def mean_direction(vectors: np.ndarray) -> np.ndarray:
    """What the vectors have in common. It stops a little short, so that even a lone one keeps a direction."""
    factors = reciprocal(np.sqrt(squared_norms(vectors)))
    mean: np.ndarray = factors @ vectors / np.float32(np.count_nonzero(factors) + 1)
    return mean


def centred(vectors: np.ndarray, mean: np.ndarray, length: float) -> np.ndarray:
    """Turn vectors, in place, to point away from the mean direction. A zero vector says nothing, and stays zero."""
    _centre(vectors, mean, np.float32(length))
    return vectors


def unit_sum(*parts: np.ndarray) -> np.ndarray:
    total = parts[0] + parts[1] if len(parts) > 1 else parts[0].copy()
    for part in parts[2:]:
        total += part
    return centred(total, np.zeros(total.shape[1], np.float32), 1)


@kernel
def _centre(vectors: np.ndarray, mean: np.ndarray, length: np.float32) -> None:
    for row in range(len(vectors)):
        vector, before, after = vectors[row], np.float32(0), np.float32(0)
        for at in range(len(vector)):
            before += vector[at] * vector[at]
        before = np.sqrt(before)
        for at in range(len(vector)):
            vector[at] -= before * mean[at]
            after += vector[at] * vector[at]
        factor = length / np.sqrt(after) if after > 0 else np.float32(0)
        for at in range(len(vector)):
            vector[at] *= factor


def word_pulls(space: Space, corpus: Corpus, directions: np.ndarray, toward: np.ndarray) -> dict[str, Sparse]:
    """For each view, how far each word of each text moves that text along the column of `directions` named for it."""
    pulls: dict[str, Sparse] = {}
    parts: Sequence[Section | Projection] = space.parts
    for part, column_pulls in zip(parts, space.pulls(directions), strict=True):
        if isinstance(bag := part.bag, VectorBag):
            continue
        counts = stacked(corpus.views[bag.view].word_counts().values())
        uses = weigh(counts, bag.weighting, np.ones(counts.shape[1], np.float32))
        uses = scaled(uses, bag.rows(corpus).lazily(part.factors).joined())
        of_one_use = multiply(bag.of_each_word(corpus), column_pulls)
        pull = with_values(uses, uses.data * of_one_use[uses.indices, toward[row_of_each_value(uses)]])
        pulls[bag.view] = pulls[bag.view] + pull if bag.view in pulls else pull
    return pulls
