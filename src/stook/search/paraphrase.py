"""Matching by the full static word vectors, for collections too small to teach a latent space their language.

Such a collection has most words once or never, and a query says "reimburse" where the text says "refund".
"""

from typing import NamedTuple

import numpy as np

from stook.compute.kernel import kernel
from stook.compute.products import multiply
from stook.compute.rows import Sparse, arrays_of, as_rows, reciprocal, scaled, side_by_side, unit, with_values
from stook.compute.weighting import term_weights, weigh
from stook.features.corpus import Corpus
from stook.features.word_vectors import WordVectors
from stook.search.index import word_views

# Shares of the score: for each word of the query, the text's nearest word and the whole text; then the whole query.
_WORD_TO_WORD, _WORD_TO_TEXT, _QUERY_TO_TEXT = 0.19, 0.55, 0.26
_USUAL_LENGTH = 8.0  # of a word's vector; numbers have none


class Wording(NamedTuple):
    """Some texts as damped counts of words, and each word's stem key, vector and rarity in the collection."""

    counts: Sparse
    keys: np.ndarray
    vectors: np.ndarray
    rarities: np.ndarray

    @staticmethod
    def of(corpus: Corpus, word_vectors: WordVectors) -> "Wording":
        views = word_views(corpus)
        counts = side_by_side(*(view.word_counts().values()[0] for view in views))
        rarities = []
        for view in views:
            vocabulary = view.vocabulary
            users = np.append(vocabulary.frequencies, [0, 0, vocabulary.documents])[view.term_of_word]
            rarities.append(term_weights("sublinear", users, vocabulary.documents))
        return Wording(
            weigh(counts, "sublinear", np.ones(counts.shape[1], np.float32)),
            np.concatenate([view.stem_keys for view in views]),
            as_rows(word_vectors.of([word for view in views for word in view.words])),
            np.concatenate(rarities),
        )

    def directions(self, power: float) -> np.ndarray:
        directions: np.ndarray = unit(multiply(self.counts, scaled(self.vectors, self.rarities**power)))
        return directions

    def importance(self, keys: np.ndarray) -> np.ndarray:
        """How much each of some stems says in general, which so few texts cannot show: its vector's length does."""
        lengths = dict(zip(self.keys.tolist(), np.linalg.norm(self.vectors, axis=1).tolist(), strict=True))
        return np.sqrt([lengths.get(key, _USUAL_LENGTH) for key in keys.tolist()])


class Paraphrases:
    def __init__(self, texts: Wording) -> None:
        content = np.flatnonzero(texts.keys)
        self._keys, self._uses = texts.keys[content], as_rows(texts.counts[:, content])
        self._words, self._texts = as_rows(unit(texts.vectors[content]).T), as_rows(texts.directions(1).T)

    def scores(self, queries: Wording) -> np.ndarray:
        """A row for each query and a column for each text, at most 1."""
        words = unit(queries.vectors)
        cosines = words @ self._words
        cosines[queries.keys[:, None] == self._keys] = 1
        nearest = _nearest_words(*arrays_of(self._uses)[:2], as_rows(cosines.T))
        weights = np.sqrt(queries.rarities) * np.linalg.norm(queries.vectors, axis=1) * (queries.keys != 0)
        shares = with_values(queries.counts, weights[queries.counts.indices])
        # The square favours a text that is much about one of the words over one that is a little about them all.
        by_word = _WORD_TO_WORD * nearest.T + _WORD_TO_TEXT * (words @ self._texts).clip(min=0) ** 2
        scores: np.ndarray = multiply(scaled(shares, reciprocal(shares.sum(axis=1))), by_word)
        scores += _QUERY_TO_TEXT * queries.directions(0.5) @ self._texts
        return scores


@kernel
def _nearest_words(offsets: np.ndarray, words: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """For each text and each word of the queries, the highest cosine that any word of the text has with it."""
    nearest = np.zeros((len(offsets) - 1, cosines.shape[1]), np.float32)
    for text in range(len(nearest)):
        for word in words[offsets[text] : offsets[text + 1]]:
            for column in range(cosines.shape[1]):
                nearest[text, column] = max(nearest[text, column], cosines[word, column])
    return nearest
