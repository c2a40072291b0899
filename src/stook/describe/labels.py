"""A label and keywords for each cluster, and a label for each group of clusters."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from stook.describe.excerpts import excerpt
from stook.describe.prose import Prose
from stook.describe.signatures import ARROW, Signatures
from stook.describe.spelling import ELLIPSIS
from stook.features.corpus import Corpus
from stook.features.views import FUNCTIONAL, TEXT, TYPE_NAMES
from stook.features.word_vectors import WordVectors

_KEYWORDS = 10
_NO_SUBJECT = "Miscellaneous"


class Description(NamedTuple):
    label: str
    keywords: tuple[str, ...]


def describe(
    corpus: Corpus,
    clusters: np.ndarray,
    typicality: np.ndarray,
    groups: Sequence[Sequence[int]],
    vectors: WordVectors,
    taken: Collection[str] = (),
) -> list[Description]:
    """Describe each group of clusters. The labels differ from each other and from those already taken."""
    cluster_count = 1 + max([int(clusters.max(initial=-1)), *(max(group) for group in groups)])
    views = sorted(corpus.views, key=lambda view: _rank(corpus, view))

    @cache
    def source(view: str) -> Prose | Signatures | None:
        indexed = corpus.views[view]
        read = excerpt(indexed, clusters, typicality, cluster_count)
        if not len(read.forms):
            return None
        return Signatures(read, indexed) if indexed.vocabulary.listed else Prose(read, indexed, vectors)

    def options(group: Sequence[int]) -> Iterator[Description]:
        for each in filter(None, map(source, views)):  # A later view is read only if an earlier one has nothing to say.
            labels, ranked = each.suggest(group)
            keywords = tuple(islice(ranked, _KEYWORDS if len(group) == 1 else 0))
            yield from (Description(label, keywords) for label in labels)
        yield Description(_NO_SUBJECT, ())
        yield from (Description(f"{_NO_SUBJECT} {number}", ()) for number in count(2))

    firsts = [next(options(group)) for group in groups]
    claims = Counter(_gist(first.label) for first, group in zip(firsts, groups, strict=True) if len(group) == 1)
    used, descriptions = {_gist(label) for label in taken}, []
    for choice, group in zip(firsts, groups, strict=True):
        if claims[_gist(choice.label)] > 1 and choice.label != _NO_SUBJECT:
            # A label that suits two clusters tells neither apart, so each takes a longer one if it can.
            second = next(islice(options(group), 1, None))
            choice = second if _gist(choice.label)[0] <= _gist(second.label)[0] else choice
        choice = next(each for each in chain([choice], options(group)) if _gist(each.label) not in used)
        used.add(_gist(choice.label))
        descriptions.append(choice)
    return descriptions


def _rank(corpus: Corpus, view: str) -> tuple[int, int]:
    """Prose comes first, and of a document's fields the one with the most to say."""
    return {TEXT: 0, FUNCTIONAL: 2, TYPE_NAMES: 3}.get(view, 1), -len(corpus.views[view].words)


def _gist(label: str) -> tuple[frozenset[str], ...]:
    """What labels have in common if they differ only in case, plurals or the order of their words."""
    sides = label.casefold().removesuffix(ELLIPSIS).split(ARROW)
    return tuple(frozenset(word.removesuffix("s") for word in re.findall("[^ ,&、-]+", side)) for side in sides)
