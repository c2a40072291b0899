"""A label and keywords for each cluster, and for each group of clusters."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from stook.describe.excerpts import excerpt
from stook.describe.keywords import Prose
from stook.describe.signatures import Signatures
from stook.features.corpus import Corpus
from stook.features.views import FUNCTIONAL, TEXT, TYPE_NAMES
from stook.features.word_vectors import WordVectors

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
    views = sorted(corpus.views, key=lambda view: {TEXT: 0, FUNCTIONAL: 2, TYPE_NAMES: 3}.get(view, 1))

    @cache
    def source(view: str) -> Prose | Signatures:
        indexed = corpus.views[view]
        read = excerpt(indexed, clusters, typicality, cluster_count)
        return Signatures(read, indexed) if indexed.vocabulary.listed else Prose(read, indexed, vectors)

    def options(group: Sequence[int]) -> Iterator[Description]:
        for view in views:
            labels, keywords = source(view).suggest(group)
            yield from (Description(label, keywords) for label in labels)
        yield from (Description(f"{_NO_SUBJECT} {number}", ()) for number in count(1))

    used, descriptions = {_gist(label) for label in taken}, []
    for group in groups:
        descriptions.append(next(each for each in options(group) if _gist(each.label) not in used))
        used.add(_gist(descriptions[-1].label))
    return descriptions


def _gist(label: str) -> tuple[frozenset[str], ...]:
    return tuple(
        frozenset(word.removesuffix("s") for word in re.split("[ ,&-]+", side)) for side in label.casefold().split("→")
    )
