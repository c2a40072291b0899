"""Okapi BM25 over all parts of an index, with the whole collection's statistics and a best possible score of 1."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stook.compute.rows import Sparse, reciprocal, row_of_each_value, with_values
from stook.search.postings import Postings, add_bm25

_K1, _B = 1.2, 0.75


class Sought(NamedTuple):
    """The words of some queries.

    Attributes:
        shares: A row for each query, which sums to 1 over its words.
        spans: For each part, where the entries of each column's word are.
        coverage: For each query, the share that falls to words that some text has.
    """

    shares: Sparse
    spans: list[np.ndarray]
    coverage: np.ndarray


class BM25:
    def __init__(self, parts: Sequence[Postings]) -> None:
        self._parts = parts
        self._size = sum(len(part.lengths) for part in parts)
        self.mean_length = sum(float(part.lengths.sum()) for part in parts) / self._size or 1.0
        self._halves = [_K1 * (1 - _B + _B / self.mean_length * part.lengths) for part in parts]

    def seek(self, keys: np.ndarray, counts: Sparse, importance: np.ndarray | float = 1.0) -> Sought:
        """Look up the words of queries that `counts` has a row for, with a column for each key."""
        spans = [part.spans(keys) for part in self._parts]
        users = np.sum([span[:, 1] - span[:, 0] for span in spans], axis=0)
        rarity = importance * np.log1p((self._size - users + 0.5) / (users + 0.5))
        queries, count, users = row_of_each_value(counts), counts.shape[0], users[counts.indices]
        weights = rarity[counts.indices] * np.minimum(counts.data, np.sqrt(counts.data))
        weights = weights * reciprocal(np.bincount(queries, weights, count).astype(float))[queries]
        coverage = np.bincount(queries, weights * (users > 0), count)
        return Sought(with_values(counts, weights), spans, coverage)

    def add(self, scores: np.ndarray, part: int, sought: Sought, weights: np.ndarray) -> None:
        """Add one part's scores, times a weight for each query."""
        shares = sought.shares
        weighted = shares.data * weights.repeat(np.diff(shares.indptr))
        spans = sought.spans[part][shares.indices]
        add_bm25(scores, self._parts[part].entries, spans, weighted, shares.indptr.astype(np.int64), self._halves[part])
