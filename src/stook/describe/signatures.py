"""Labels from listed terms: "Book → Price" for services, and the strongest columns for the rows of a matrix."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from stook.describe.excerpts import Excerpt
from stook.describe.spelling import joined
from stook.features.vocabulary import Indexed


class Signatures:
    def __init__(self, excerpt: Excerpt, indexed: Indexed) -> None:
        self.forms = indexed.forms
        cells = excerpt.clusters[excerpt.texts], excerpt.forms
        self.counts = sparse.csr_array((excerpt.weights, cells), shape=(len(excerpt.sizes), len(self.forms)))

    def suggest(self, group: Sequence[int]) -> tuple[Iterator[str], tuple[str, ...]]:
        counts = self.counts[list(group)].sum(axis=0)
        terms = [self.forms[each] for each in np.argsort(-counts, kind="stable")[:10] if counts[each]]
        return (joined(terms[: n + 1]) for n in range(len(terms))), tuple(terms)
