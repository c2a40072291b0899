"""What search keeps of one shard of texts. A part stands alone, so an update adds parts and changes none."""

import numpy as np
from msgspec import Struct

from stook.compute.packed import offsets_of
from stook.compute.products import sums_by_label
from stook.compute.rows import reciprocal, scaled, squared_norms, unit
from stook.features.corpus import Corpus
from stook.features.views import FUNCTIONAL, TEXT, TYPE_NAMES
from stook.features.vocabulary import Indexed
from stook.search.names import Names
from stook.search.postings import Postings

_CELL_SIZE = 64


class Directions(Struct, frozen=True):
    """Unit vectors at a byte a dimension. `scales` has what gives each row of `codes` the length 1."""

    codes: np.ndarray
    scales: np.ndarray

    @staticmethod
    def of(vectors: np.ndarray) -> "Directions":
        codes = np.rint(scaled(vectors, 127 * reciprocal(np.abs(vectors).max(axis=1, initial=0))))
        return Directions(codes.astype(np.int8), reciprocal(np.sqrt(squared_norms(codes))))

    def at(self, positions: np.ndarray | slice) -> np.ndarray:
        rows: np.ndarray = self.codes[positions] * self.scales[positions, None]
        return rows


class Cells(Struct, frozen=True):
    """Clusters, cut into pieces so small that a piece's centre speaks for its members."""

    centres: Directions
    starts: np.ndarray
    members: np.ndarray

    @staticmethod
    def of(vectors: np.ndarray, components: np.ndarray) -> "Cells":
        cells = components.astype(np.int64) << 32
        for component in np.flatnonzero(np.bincount(components) >= 2 * _CELL_SIZE):
            members = np.flatnonzero(components == component)
            cells[members] += _divided(vectors[members])
        _, cells, sizes = np.unique(cells, return_inverse=True, return_counts=True)
        centres = Directions.of(sums_by_label(vectors, cells, np.ones(len(cells)), len(sizes)))
        return Cells(centres, offsets_of(sizes), np.argsort(cells, kind="stable").astype(np.uint32))


class IndexPart(Struct, frozen=True):
    """Attributes:
    words: Of the prose, with the names of a service's types. In a matrix, its terms.
    types: Of a service's parameters, each with the types that it is a case of.
    topics: The roots of P(z|d) under a topic model, so that a dot product is Bhattacharyya's coefficient.
    """

    words: Postings
    types: Postings | None
    names: Names | None
    latent: Directions
    topics: Directions | None
    cells: Cells

    def __len__(self) -> int:
        return len(self.latent.scales)

    def vectors(self, positions: np.ndarray | slice) -> np.ndarray:
        """Some texts' latent vectors: float32 rows of length 1."""
        return self.latent.at(positions)


def index_part(corpus: Corpus, vectors: np.ndarray, components: np.ndarray, factors: np.ndarray | None) -> IndexPart:
    """Index a corpus of one shard, given its texts' latent vectors, their clusters, and P(z|d) if there are topics."""
    [texts] = corpus.texts.values()
    has_prose, has_types = TEXT in corpus.views, TYPE_NAMES in corpus.views and FUNCTIONAL in corpus.views
    return IndexPart(
        words=Postings.of(word_views(corpus)),
        types=Postings.of([corpus.views[FUNCTIONAL]]) if has_types else None,
        names=Names.of(texts.views[TEXT], every_line=has_types) if has_prose else None,
        latent=Directions.of(vectors),
        topics=None if factors is None else Directions.of(topic_roots(factors)),
        cells=Cells.of(vectors, components),
    )


def word_views(corpus: Corpus) -> list[Indexed]:
    """The views in which the words of a query are looked for."""
    return [corpus.views[view] for view in (TEXT, TYPE_NAMES) if view in corpus.views] or [corpus.views[FUNCTIONAL]]


def topic_roots(factors: np.ndarray) -> np.ndarray:
    roots: np.ndarray = unit(np.sqrt(factors.clip(min=0), dtype=np.float32, order="C"))
    return roots


def _divided(vectors: np.ndarray) -> np.ndarray:
    """A cell for each vector, by two rounds of k-means. Texts come in hash order, so the first are a fair start."""
    centres = vectors[: len(vectors) // _CELL_SIZE]
    nearest = (vectors @ centres.T).argmax(axis=1)
    centres = unit(sums_by_label(vectors, nearest, np.ones(len(vectors)), len(centres)))
    cells: np.ndarray = (vectors @ centres.T).argmax(axis=1)
    return cells
