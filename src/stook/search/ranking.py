"""Ranking texts by a blend of their words and their meaning, in proportions that each query settles for itself."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from stook.compute.packed import offsets_of
from stook.compute.rows import scaled
from stook.features.corpus import Corpus
from stook.features.views import FUNCTIONAL
from stook.features.word_vectors import WordVectors
from stook.search.bm25 import BM25, Sought
from stook.search.index import IndexPart, topic_roots, word_views
from stook.search.paraphrase import Paraphrases, Wording
from stook.search.postings import keyed_counts
from stook.search.scan import Best, keep_best

_EXHAUSTIVE_UP_TO = 5000  # texts
_MARGIN = 0.5  # how much nearer to a query than its cell's centre a text is taken to be at most

# Weights, against 1 for the latent space.
_WORDS = 1.2
_WORDS_BY_LENGTH = 0.8
_SHORT_QUERY, _MOST_STRETCH = 8, 4  # words; and how many times a longer query can raise their weight
_PARAPHRASES = 3.8
_LEAST_LATENT = 0.1
_TOPICS = 0.25
_TYPES = 1.0


class Asked(NamedTuple):
    """Some queries: a corpus of one shard, their latent vectors, and P(z|q) under a topic model.

    Attributes:
        is_example: Which of them ask for texts on the subject of a document, and not for its very words.
    """

    corpus: Corpus
    vectors: np.ndarray
    factors: np.ndarray | None = None
    is_example: np.ndarray | bool = False


class Blend(NamedTuple):
    """What each signal counts for in each query. They sum to 1."""

    words: np.ndarray
    types: np.ndarray
    latent: np.ndarray
    topics: np.ndarray
    paraphrases: np.ndarray


class Ranker:
    """Texts are numbered across the parts, in order. Those that `living` marks False are never returned.

    A small collection may also give its texts as a corpus, in that order, to be matched by static word vectors.
    """

    def __init__(
        self, parts: Sequence[IndexPart], living: Sequence[np.ndarray], small: tuple[Corpus, WordVectors] | None = None
    ) -> None:
        self.parts, self.starts = parts, offsets_of([len(part) for part in parts])
        self._dead = [np.flatnonzero(~alive) for alive in living]
        self._centres = [part.cells.centres.at(slice(None)) for part in parts]
        self.words = BM25([part.words for part in parts])
        types = [part.types for part in parts if part.types]
        self._types = BM25(types) if types else None
        self._small = (Paraphrases(Wording.of(*small)), small[1]) if small else None

    def named(self, keys: np.ndarray) -> list[tuple[int, int]]:
        """Each pair of a name's position among some keys and a text that may have that name."""
        pairs = []
        for start, part in zip(self.starts.tolist(), self.parts, strict=False):
            if names := part.names:
                lows, highs = names.keys.searchsorted(keys), names.keys.searchsorted(keys, "right")
                for at in np.flatnonzero(highs > lows).tolist():
                    pairs += [(at, start + position) for position in names.positions[lows[at] : highs[at]].tolist()]
        return pairs

    def best(
        self, asked: Asked, count: int, bonuses: Mapping[tuple[int, int], float] = {}, *, exhaustive: bool = False
    ) -> Best:
        """The texts that score highest, and above 0. `bonuses` are added for some pairs of a query and a text."""
        corpus, queries = asked.corpus, len(asked.vectors)
        keys, counts = keyed_counts(word_views(corpus))
        importance, paraphrases = np.ones(len(keys)), None
        if self._small:
            wording = Wording.of(corpus, self._small[1])
            importance, paraphrases = wording.importance(keys), self._small[0].scores(wording)
        words = self.words.seek(keys, counts, importance)
        types = self._types.seek(*keyed_counts([corpus.views[FUNCTIONAL]])) if self._types else None
        blend = self._blend(asked, words, types)

        vectors = scaled(asked.vectors, blend.latent)
        topics = np.zeros((queries, 0), np.float32)
        if asked.factors is not None:
            topics = scaled(topic_roots(asked.factors), blend.topics)
        margin = 2 if exhaustive or self.starts[-1] <= _EXHAUSTIVE_UP_TO else _MARGIN
        best = Best.empty(queries, min(count, int(self.starts[-1])))
        for number, (start, part) in enumerate(zip(self.starts.tolist(), self.parts, strict=False)):
            scores = np.zeros((queries, len(part)), np.float32)
            self.words.add(scores, number, words, blend.words)
            if self._types and types:
                self._types.add(scores, number, types, blend.types)
            if paraphrases is not None:
                scores += scaled(paraphrases[:, start : start + len(part)], blend.paraphrases)
            for (query, text), bonus in bonuses.items():
                if 0 <= text - start < len(part):
                    scores[query, text - start] += bonus
            scores[:, self._dead[number]] = -np.inf
            hopes = scaled(asked.vectors @ self._centres[number].T + np.float32(margin), blend.latent + blend.topics)
            keep_best(best, scores, part, start, vectors, topics, hopes)
        return best

    def _blend(self, asked: Asked, words: Sought, types: Sought | None) -> Blend:
        """Each signal counts for as much as it can know about the query.

        If the collection has all of a query's words, the asker speaks its language, and the words themselves are the
        best guide, the more so as long texts have blurred vectors. The latent space, too, knows only those words.
        Static vectors know the others, as long as they are in the Latin script. No text has more than a small share of
        a long query's words, so that share is stretched.
        """
        known = words.coverage**4
        general = _latin_shares(asked.corpus) ** 2 if self._small else np.zeros_like(known)
        lengths = np.where(asked.is_example, 0, np.diff(words.shares.indptr))
        stretch = np.clip(lengths / _SHORT_QUERY, 1, _MOST_STRETCH) * (words.coverage > 0)
        weights = np.array(
            [
                (_WORDS + _WORDS_BY_LENGTH * np.sqrt(self.words.mean_length) * known) * stretch,
                _TYPES * (types.coverage if types else np.zeros_like(known)),
                np.maximum(known, _LEAST_LATENT * (1 - general) if self._small else 1),
                _TOPICS * known * (asked.factors is not None),
                _PARAPHRASES * general,
            ]
        )
        return Blend(*(weights / weights.sum(axis=0)).astype(np.float32))


def _latin_shares(corpus: Corpus) -> np.ndarray:
    """For each text, the share of its words that start with a Latin letter."""
    view = word_views(corpus)[0]
    [counts] = view.word_counts().values()
    is_latin = np.array([word < "\u0250" for word in view.words], np.float32)
    shares: np.ndarray = (counts @ is_latin + 1e-3) / (counts.sum(axis=1) + 1e-3)
    return shares
