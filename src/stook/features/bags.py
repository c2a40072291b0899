"""The ways that a view becomes a row: as weighted terms, as the pieces of its words, or as a ready-made vector."""

from typing import ClassVar

import numpy as np
from msgspec import Struct

from stook.compute.rows import Sparse, as_rows, scaled, sparse_rows
from stook.compute.shards import Shards
from stook.compute.weighting import Weighting, term_weights, weigh
from stook.features.corpus import Corpus
from stook.features.document_vectors import as_matrix
from stook.features.views import VECTOR
from stook.features.vocabulary import Vocabulary
from stook.features.word_vectors import Pieces

_SMALL_COLLECTION = 100  # documents; so few cannot spare their rarest terms


class TermBag(Struct, frozen=True, tag="terms"):
    view: str
    weighting: Weighting
    weights: np.ndarray  # for the commonest terms of the view; the others are left out

    @staticmethod
    def of(view: str, vocabulary: Vocabulary, weighting: Weighting, width: int | None = None) -> "TermBag":
        frequencies = vocabulary.frequencies[: shared_terms(vocabulary) if width is None else width]
        return TermBag(view, weighting, term_weights(weighting, frequencies, vocabulary.documents))

    @property
    def width(self) -> int:
        return len(self.weights)

    def rows(self, corpus: Corpus) -> Shards[Sparse]:
        return corpus.views[self.view].term_counts(self.width).lazily(weigh, self.weighting, self.weights)

    def of_each_word(self, corpus: Corpus) -> Sparse:
        """The row that one use of each word would make."""
        terms = corpus.views[self.view].term_of_word
        is_kept = (terms >= 0) & (terms < self.width)
        return sparse_rows(self.weights[terms[is_kept]], terms[is_kept], np.cumsum([0, *is_kept]), self.width)


class PieceBag(Struct, frozen=True, tag="pieces"):
    """Every word counts, known to the collection or not, and stop words too: they say what a short text asks for."""

    view: str
    pieces: Pieces

    weighting: ClassVar[Weighting] = "sublinear"

    def rows(self, corpus: Corpus) -> Shards[Sparse]:
        return corpus.views[self.view].word_counts().lazily(_pieces_of_counts, self.of_each_word(corpus))

    def of_each_word(self, corpus: Corpus) -> Sparse:
        """The row that one use of each word would make."""
        indexed = corpus.views[self.view]
        vocabulary, terms = indexed.vocabulary, indexed.term_of_word
        # The vectors' lengths already reflect how much a word says in general, so its rarity here counts by its root.
        frequencies = np.append(vocabulary.frequencies, [0, 0, vocabulary.documents])
        rarity = term_weights("sublinear", frequencies[terms], vocabulary.documents)
        return scaled(indexed.pieces(self.pieces), np.sqrt(rarity))


class VectorBag(Struct, frozen=True, tag="vector"):
    width: int

    view = VECTOR

    def rows(self, corpus: Corpus) -> Shards[np.ndarray]:
        return corpus.view(VECTOR).lazily(as_matrix, self.width)


Bag = TermBag | PieceBag | VectorBag


def shared_terms(vocabulary: Vocabulary) -> int:
    """How many terms link one document to another."""
    return vocabulary.used_by_at_least(1 if vocabulary.documents < _SMALL_COLLECTION else 2)


def _pieces_of_counts(counts: Sparse, pieces: Sparse) -> Sparse:
    return as_rows(weigh(counts, "sublinear", np.ones(counts.shape[1], np.float32)) @ pieces)
