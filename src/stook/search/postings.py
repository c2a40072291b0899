"""Which texts use each word. Words go by a hash of their stem, so that no vocabulary is needed to look one up."""

from collections.abc import Sequence
from functools import reduce
from operator import add

import numpy as np
from msgspec import Struct

from stook.compute.kernel import kernel
from stook.compute.rows import Sparse
from stook.features.counts import count
from stook.features.lexicon import keys_of
from stook.features.vocabulary import Indexed

# An entry is a text's position, followed by a byte that counts the word's uses there in eighths.
_COUNT_BITS, _COUNT_MASK, _STEPS_A_USE = 8, 0xFF, 8


class Postings(Struct, frozen=True):
    """Attributes:
    keys: The words, sorted.
    starts: Where each word's entries start, and where the last one's end.
    lengths: How many words each text has.
    """

    keys: np.ndarray
    starts: np.ndarray
    entries: np.ndarray
    lengths: np.ndarray

    @staticmethod
    def of(views: Sequence[Indexed]) -> "Postings":
        keys, counts = keyed_counts(views)
        by_word = counts.tocsc()
        steps = np.ceil(by_word.data * _STEPS_A_USE).clip(1, _COUNT_MASK).astype(np.uint32)
        entries = by_word.indices.astype(np.uint32) << _COUNT_BITS | steps
        return Postings(keys, by_word.indptr.astype(np.uint32), entries, counts @ np.ones(len(keys), np.float32))

    def spans(self, keys: np.ndarray) -> np.ndarray:
        """A row for each key: where its entries start and stop."""
        return np.stack([self.starts[self.keys.searchsorted(keys, side)] for side in ("left", "right")], axis=1)


def keyed_counts(views: Sequence[Indexed]) -> tuple[np.ndarray, Sparse]:
    """The sorted keys of the words in one shard, and how often each text uses each, over all of some views."""
    keyed = [form_keys(view) for view in views]
    keys, columns = np.unique(np.concatenate([[np.uint64(0)], *(keys for _, keys in keyed)]), return_inverse=True)
    counts, start = [], 1
    for view, (forms, _) in zip(views, keyed, strict=True):
        column_of_form = np.full(len(view.forms), -1, np.int32)
        column_of_form[forms] = columns[start : start + len(forms)] - 1  # which leaves out the key 0
        counts.append(count(view.tokens.values()[0], column_of_form, len(keys) - 1))
        start += len(forms)
    return keys[1:], reduce(add, counts)


def form_keys(view: Indexed) -> tuple[np.ndarray, np.ndarray]:
    """The forms that one shard uses, and the key of each: 0 for a stop word.

    Numbers and whole camelCase names say nothing about clusters, but people do search for them.
    """
    is_used = np.zeros(len(view.forms), bool)
    is_used[view.tokens.values()[0].forms] = True
    forms = np.flatnonzero(is_used)
    words = view.word_of_form[forms]
    keys = np.append(view.stem_keys, np.uint64(0))[words]
    keys[words < 0] = keys_of([view.forms[form].casefold() for form in forms[words < 0].tolist()])
    return forms, keys


@kernel
def add_bm25(
    scores: np.ndarray,
    entries: np.ndarray,
    spans: np.ndarray,
    weights: np.ndarray,
    bounds: np.ndarray,
    halves: np.ndarray,
) -> None:
    """Add each word's weight to the texts that use it, saturating: `halves` has the count that earns a text half."""
    for query in range(len(scores)):
        row = scores[query]
        for word in range(bounds[query], bounds[query + 1]):
            weight = weights[word]
            for entry in entries[spans[word, 0] : spans[word, 1]]:
                position, uses = (
                    np.uint32(entry >> _COUNT_BITS),
                    np.float32(entry & _COUNT_MASK) * np.float32(1 / _STEPS_A_USE),
                )
                row[position] += weight * uses / (uses + halves[position])
