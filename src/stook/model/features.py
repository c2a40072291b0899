"""Everything that turns a document into numbers, frozen when the model is built."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from stook.compute.collection import Block
from stook.compute.rows import row_of_each_value, stacked
from stook.compute.runner import Runner
from stook.compute.shards import Shards
from stook.document import Document
from stook.features.bags import shared_terms
from stook.features.corpus import Corpus
from stook.features.document_vectors import encoded
from stook.features.spaces import LatentSpace, TermSpace
from stook.features.texts import Texts, texts_of
from stook.features.views import FUNCTIONAL, TEXT, TYPE_NAMES, Views
from stook.features.vocabulary import STOP, Indexed, Vocabulary
from stook.features.word_vectors import WordVectors
from stook.model.rule import Seen
from stook.model.settings import View

# What each view counts for in the latent space.
_VIEW_WEIGHTS: dict[View, dict[str, float]] = {
    "all": {TEXT: 1.0, FUNCTIONAL: 0.3, TYPE_NAMES: 0.5},
    "text": {TEXT: 1.0},
    "functional": {FUNCTIONAL: 1.0, TYPE_NAMES: 1.0},
}
_ENOUGH_KNOWN = 0.5  # of a text's words
_LEAST_EVIDENCE = 0.1  # static vectors say a little even about words that the collection never used


class Features(Struct, frozen=True):
    """Attributes:
    view_weights: The views that decide clusters, and what each counts for. The others serve search alone.
    latent: The space of confidence, search, the map, edits and updates, whatever the method.
    terms: The method's own space, unless it works in the latent one.
    """

    views: Views
    view_weights: dict[str, float]
    vocabularies: dict[str, Vocabulary]
    word_vectors: WordVectors
    latent: LatentSpace
    terms: TermSpace | None

    def corpus(self, texts: Texts) -> Corpus:
        self.word_vectors.pieces.prepare()
        return Corpus.alone(texts, self.vocabularies)

    def encoded(self, documents: Sequence[Document]) -> Sequence[Document]:
        return encoded(Runner(1), self.views.encoder, documents)

    def corpus_of(self, documents: Sequence[Document]) -> tuple[np.ndarray, Corpus]:
        """Each document's key, and the distinct texts among them in the order of their keys."""
        keys, texts = texts_of(self.views, self.encoded(documents))
        return keys, self.corpus(texts)

    def fresh_corpus(self, documents: Sequence[Document]) -> Corpus:
        """Some documents' distinct texts under a vocabulary of their own, which has the words that came later too."""
        return Corpus.learn(Shards.of(Runner(1), [texts_of(self.views, documents)[1]]), self.views.names)

    def see(self, corpus: Corpus, later_stems: np.ndarray | None = None) -> Seen:
        """`later_stems` are the keys of the stems that updates have added to the vocabulary."""
        keys, vectors = corpus.keys.joined(), self.latent.rows(corpus).joined()
        rows = stacked(self.terms.rows(corpus).values()) if self.terms else vectors
        known, words = np.sum([_known_words(corpus.views[view], later_stems) for view in self.view_weights], axis=0)
        evidence = (known / (_ENOUGH_KNOWN * words.clip(min=1))).clip(_LEAST_EVIDENCE, 1)
        return Seen(Block(rows, np.ones(len(keys), np.float32), keys), vectors, evidence)

    def unshared_stems(self, corpus: Corpus) -> np.ndarray:
        """The key of each stem that the vocabulary does not share, once for each use of a word by a text."""
        stems = [
            each.stem_keys[used[~_is_shared(each)[used]]]
            for each in corpus.seen_in(self.view_weights).views.values()
            for used in [stacked(each.word_counts().values()).indices]
        ]
        return np.concatenate([each[each != 0] for each in stems])

    def for_labels(self, corpus: Corpus) -> Corpus:
        return corpus.seen_in(view for view in self.view_weights if view != TYPE_NAMES)


def view_weights(view: View, present: Iterable[str]) -> dict[str, float]:
    """The weights of the views that a user asks for, among those in which some document has words."""
    return {name: weight for name, weight in _VIEW_WEIGHTS[view].items() if name in present}


def deciding_views(view: View) -> tuple[str, ...]:
    return tuple(_VIEW_WEIGHTS[view])


def _is_shared(indexed: Indexed) -> np.ndarray:
    return (indexed.term_of_word >= 0) & (indexed.term_of_word < shared_terms(indexed.vocabulary))


def _known_words(indexed: Indexed, later_stems: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """For each text, how many of its distinct words the collection shares, and how many are not stop words."""
    counts, terms = stacked(indexed.word_counts().values()), indexed.term_of_word
    rows, is_known = row_of_each_value(counts), _is_shared(indexed)
    if later_stems is not None and len(later_stems):
        is_known |= np.isin(indexed.stem_keys, later_stems)
    known, words = (np.bincount(rows, each[counts.indices], counts.shape[0]) for each in (is_known, terms != STOP))
    return known, words
