"""From queries to hits: ranking works on distinct texts, and this knows their documents and clusters."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from stook.document import Document, Operation
from stook.errors import StookError
from stook.features.corpus import Corpus
from stook.features.spaces import LatentSpace
from stook.features.texts import each_text
from stook.features.views import FUNCTIONAL, TEXT, TYPE_NAMES
from stook.model.queries import Query, Request, request_of
from stook.model.scorers import gives_topic_shares
from stook.model.state import State
from stook.search.evidence import Passages, Word, passages_of, spelled_words
from stook.search.index import word_views
from stook.search.names import name_keys
from stook.search.postings import keyed_counts
from stook.search.ranking import Asked, Ranker
from stook.search.signatures import Fit, Types

__all__ = ["Hit", "Query", "search"]

_BATCH = 256  # queries
_SMALL_TEXTS, _SMALL_BYTES = 5000, 1 << 21  # a collection within both is read again, to match paraphrases
_SIGNATURES_CHECKED = 200
_SIGNATURE_SHARE = 0.6  # of the score
_EXACT_NAME = 1.0  # added to scores that are otherwise below 1


class Hit(Struct, frozen=True, gc=False):
    """A document that a query found.

    Attributes:
        score: Between 0 and 1, and 1 more for an exact name. It compares the hits of one query only.
        why: Phrases that say what matched.
        operation: For a service, the name of the operation that fits best.
    """

    id: str
    score: float
    cluster: int
    label: str
    snippet: str = ""
    why: tuple[str, ...] = ()
    operation: str | None = None


class _Found(Struct, frozen=True, gc=False):  # Untracked, or the collector would cost more than the ranking.
    row: int
    score: float
    cluster: int
    is_named: bool
    fit: Fit | None = None


def search(
    state: State, queries: Sequence[Query], top: int = 10, *, explain: bool = True, exhaustive: bool = False
) -> list[list[Hit]]:
    """The best documents for each query.

    Args:
        explain: Without it, hits have no snippet, reasons or operation.
        exhaustive: Score every text even in a large collection, to see what the usual search misses.
    """
    if top < 1:
        raise StookError(f"--top must be at least 1, not {top}.")
    # A state never changes, so its searcher can last as long as it does.
    searcher: _Searcher = vars(state).get("searcher") or vars(state).setdefault("searcher", _Searcher(state))
    batches = (queries[start : start + _BATCH] for start in range(0, len(queries), _BATCH))
    return [hits for batch in batches for hits in searcher.answer(batch, top, explain=explain, exhaustive=exhaustive)]


class _Searcher:
    def __init__(self, state: State) -> None:
        self._catalogue, self._features, self._rule = state.catalogue, state.features, state.rule
        self._labels = {cluster: naming.label for cluster, naming in state.names.items()}
        self._keys = np.concatenate([each.keys for each in state.segments])
        self._copies = np.concatenate([each.copies for each in state.segments])
        self._components = np.concatenate([each.placement.components for each in state.segments])
        small = (self._corpus(self._documents()), state.features.word_vectors) if self._is_small() else None
        living = [each.copies > 0 for each in state.segments]
        self._ranker = Ranker([each.index for each in state.segments], living, small)

    def answer(self, queries: Sequence[Query], top: int, *, explain: bool, exhaustive: bool) -> list[list[Hit]]:
        requests = [request_of(query, self._catalogue, self._features, lambda: self._types) for query in queries]
        asked, names = self._asked(requests), name_keys([request.name for request in requests])
        named = self._named(names)
        count = max(top + 1, _SIGNATURES_CHECKED * any(request.signature for request in requests))
        best = self._ranker.best(asked, count, dict.fromkeys(named, _EXACT_NAME), exhaustive=exhaustive)
        rows = best.texts.copy()
        rows[rows >= 0] = self._catalogue.first_rows(self._keys[rows[rows >= 0]])
        clusters = self._rule.cluster_of[self._components[best.texts]]
        columns = best.texts, rows, best.scores.astype(float), clusters, self._copies[best.texts]
        found = []
        for number, (request, *ranked) in enumerate(zip(requests, *(each.tolist() for each in columns), strict=True)):
            candidates = [
                _Found(row, score, cluster, (number, text) in named)
                for text, first, score, cluster, copies in zip(*ranked, strict=True)
                if text >= 0
                for row in ([first] if copies == 1 else self._rows_of(text)[: top + 1].tolist())
                if row != request.own_row
            ]
            found.append((self._by_signature(request.signature, candidates) if request.signature else candidates)[:top])

        if explain and any(found):
            return list(self._explained(found, asked, names))
        documents = iter(self._catalogue.documents(one.row for each in found for one in each))
        return [list(map(self._hit, each, documents)) for each in found]

    def _hit(self, found: _Found, document: Document) -> Hit:
        return Hit(str(document.id), round(found.score, 6), found.cluster, self._labels[found.cluster])

    def _asked(self, requests: Sequence[Request]) -> Asked:
        corpus = self._corpus(self._features.encoded([request.document for request in requests]))
        is_example = np.array([request.is_example for request in requests])
        if not gives_topic_shares(self._rule.scorer):
            return Asked(corpus, self._features.latent.rows(corpus).joined(), None, is_example)
        seen = self._features.see(corpus)
        return Asked(corpus, seen.vectors, self._rule.scorer.scores(seen.block), is_example)

    def _named(self, names: np.ndarray) -> set[tuple[int, int]]:
        """Pairs of a query and a text of that name. The index cannot tell a service's names from its other lines."""
        pairs = [(query, text) for query, text in self._ranker.named(names) if self._copies[text]]
        if TYPE_NAMES not in self._features.vocabularies:
            return set(pairs)
        documents = self._catalogue.documents(self._rows_of(text)[0] for _, text in pairs)
        return {
            pair
            for pair, each in zip(pairs, documents, strict=True)
            if names[pair[0]] in name_keys([next(iter(each.fields.values())), *(one.name for one in each.operations)])
        }

    def _by_signature(self, signature: Operation, candidates: list[_Found]) -> list[_Found]:
        """The same documents, scored also by their operation that fits best."""
        fitted = []
        for found, document in zip(candidates, self._catalogue.documents(each.row for each in candidates), strict=True):
            fit = self._types.best_fit(signature, document.operations)
            bonus = _EXACT_NAME * found.is_named
            score = (1 - _SIGNATURE_SHARE) * (found.score - bonus) + _SIGNATURE_SHARE * (fit.score if fit else 0)
            fitted.append(replace(found, score=score + bonus, fit=fit if fit and fit.score else None))
        return sorted(fitted, key=lambda found: -found.score)

    def _explained(self, found: list[list[_Found]], asked: Asked, names: np.ndarray) -> Iterator[list[Hit]]:
        rows = sorted({one.row for each in found for one in each})
        documents = dict(zip(rows, self._catalogue.documents(rows), strict=True))
        pieces = [passages_of(document) for document in documents.values()]
        has_choice = any(len(document.operations) > 1 for document in documents.values())
        corpus = self._corpus([passage.document for each in pieces for passage in each])
        passages = Passages(pieces, corpus, self._features.latent.rows(corpus).joined() if has_choice else None)
        places = {row: place for place, row in enumerate(documents)}
        keys, counts = keyed_counts(word_views(asked.corpus))
        shares = self._ranker.words.seek(keys, counts).shares

        def explained(query: int, words: dict[int, Word], found: _Found) -> Hit:
            hit = self._hit(found, documents[found.row])
            operations, chosen = documents[found.row].operations, found.fit.operation if found.fit else None
            if found.is_named:
                keys = name_keys([each.name for each in operations])
                chosen = next((each for each, key in zip(operations, keys, strict=True) if key == names[query]), chosen)
            snippet, operation, matched = passages.best(places[found.row], words, asked.vectors[query], chosen)
            why = ["exact name"] * found.is_named + list(found.fit.reasons if found.fit else ())
            why += [f"has the word{'s' * (len(matched) > 1)} {', '.join(matched)}"] if matched else []
            return replace(hit, snippet=snippet, why=tuple(why or ["similar meaning"]), operation=operation)

        for query, spellings in enumerate(spelled_words(asked.corpus)):
            span = slice(*shares.indptr[query : query + 2])
            weights = zip(keys[shares.indices[span]].tolist(), shares.data[span].tolist(), strict=True)
            words = {key: Word(spellings[key], weight) for key, weight in weights}
            yield [explained(query, words, each) for each in found[query]]

    @cached_property
    def _types(self) -> Types:
        used = (word.partition(" ")[2] for word in self._features.vocabularies[FUNCTIONAL].words)
        return Types(used, self._features.views.broader)

    def _corpus(self, documents: Sequence[Document]) -> Corpus:
        return self._features.corpus(each_text(self._features.views, documents))

    def _is_small(self) -> bool:
        is_learnt = isinstance(self._features.latent, LatentSpace) and TEXT in self._features.vocabularies
        return is_learnt and len(self._keys) <= _SMALL_TEXTS and self._catalogue.size_in_bytes() <= _SMALL_BYTES

    def _documents(self) -> list[Document]:
        """A document for each text: an empty one if no row has that text any more."""
        living = iter(self._catalogue.documents(self._catalogue.first_rows(self._keys[self._copies > 0])))
        return [next(living) if copies else Document(None) for copies in self._copies.tolist()]

    def _rows_of(self, text: int) -> np.ndarray:
        return self._catalogue.rows_with(self._keys[text])
