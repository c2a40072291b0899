"""What to show of a document that was found: its best passage or operation, and the query's words that it has."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from stook.compute.packed import offsets_of
from stook.document import Document, Operation
from stook.features.corpus import Corpus
from stook.features.views import display_text
from stook.search.index import word_views
from stook.search.postings import form_keys

_SNIPPET = 160  # characters
_WORDS_SHOWN = 6
# As many whole sentences as fit, or else as many words, or else a cut anywhere.
_PASSAGE = re.compile(
    rf"\S.{{0,{_SNIPPET}}}$|\S.{{40,{_SNIPPET}}}(?:[.!?](?= )|[。！？])|\S.{{0,{_SNIPPET}}}(?= )|\S.{{0,{_SNIPPET}}}"
)


class Passage(NamedTuple):
    """A piece of a document. `text` is what is shown, and `document` what is matched."""

    text: str
    document: Document
    operation: Operation | None = None


class Word(NamedTuple):
    spelling: str
    weight: float


class Evidence(NamedTuple):
    snippet: str
    operation: str | None
    words: tuple[str, ...]  # the weightiest of the query's words that are anywhere in the document


def passages_of(document: Document) -> list[Passage]:
    """A service's description and then its operations; any other document's text in pieces."""
    fields = document.fields
    if document.kind == "matrix":
        return [Passage(_pieces(display_text(document))[0], document)]
    if document.kind == "service":
        about = fields.get("description", "")
        return [Passage(_pieces(about)[0], Document(None, fields, kind="service"))] + [
            Passage(_pieces(each.description or about)[0], Document(None, kind="service", operations=(each,)), each)
            for each in document.operations
        ]
    texts = [fields["title"], fields["main"]] if document.kind == "page" else fields.values()
    return [Passage(piece, Document(None, {"text": piece})) for piece in _pieces(" · ".join(filter(None, texts)))]


def spelled_words(corpus: Corpus) -> list[dict[int, str]]:
    """For each text of a one-shard corpus, the key of each of its words, and how the text first spells it."""
    texts: list[dict[int, str]] = [{} for _ in range(len(corpus))]
    for view in word_views(corpus):
        [tokens] = view.tokens.values()
        key_of_form = dict(zip(*(each.tolist() for each in form_keys(view)), strict=True))
        for words, forms in zip(texts, np.split(tokens.forms, tokens.offsets[1:-1]), strict=True):
            for form in forms.tolist():
                if key := key_of_form[form]:
                    words.setdefault(key, view.forms[form])
    return texts


class Passages:
    """The passages of some documents, to be held against queries."""

    def __init__(self, passages: Sequence[Sequence[Passage]], corpus: Corpus, vectors: np.ndarray | None) -> None:
        """`corpus` has a text for each passage, in order. Their latent `vectors`, if given, help to choose."""
        self._passages, self._starts = passages, offsets_of([len(each) for each in passages]).tolist()
        self._words, self._vectors = spelled_words(corpus), vectors

    def best(self, document: int, words: Mapping[int, Word], vector: np.ndarray, chosen: Operation | None) -> Evidence:
        """How a document fits a query. The operation is the one that fits best, unless one is already `chosen`."""
        span = slice(self._starts[document], self._starts[document + 1])
        found = [words.keys() & each.keys() for each in self._words[span]]
        scores = np.array([sum(words[key].weight for key in sorted(keys)) for keys in found], float)
        if self._vectors is not None:
            scores += self._vectors[span] @ vector / 2
        anywhere = set().union(*found)
        shown = sorted((word for key, word in words.items() if key in anywhere), key=lambda word: -word.weight)
        ranked = [self._passages[document][place] for place in np.argsort(-scores, kind="stable").tolist()]
        ranked = [each for each in ranked if each.operation == chosen] if chosen else ranked
        operation = next((each.operation.name for each in ranked if each.operation), None)
        snippet = next((each.text for each in ranked if each.text), "")
        return Evidence(snippet, operation, tuple(word.spelling for word in shown[:_WORDS_SHOWN]))


def _pieces(text: str) -> list[str]:
    return _PASSAGE.findall(" ".join(text.split())) or [""]
