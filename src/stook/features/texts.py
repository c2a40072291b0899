"""The one shuffle: from documents in input order to distinct texts, sorted by content hash, in shards."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from stook.compute.packed import Packed
from stook.compute.shards import Shards, shard_bounds
from stook.document import Document
from stook.features.views import VECTOR, Views

NO_TEXT = 0  # the key of a document that has no words in any view


class Texts(NamedTuple):
    """Distinct texts in the order of their keys, as each view sees them."""

    keys: np.ndarray
    views: dict[str, Packed]

    def between(self, start: int, stop: int) -> "Texts":
        return Texts(self.keys[start:stop], {name: texts.between(start, stop) for name, texts in self.views.items()})

    def take(self, indices: np.ndarray) -> "Texts":
        return Texts(self.keys[indices], {name: texts.take(indices) for name, texts in self.views.items()})

    def with_keys(self, keys: np.ndarray) -> "Texts":
        return self.take(np.flatnonzero(np.isin(self.keys, keys)))

    def without_keys(self, keys: np.ndarray) -> "Texts":
        return self.take(np.flatnonzero(~np.isin(self.keys, keys)))

    def seen_in(self, views: Collection[str]) -> "Texts":
        return Texts(self.keys, {name: texts for name, texts in self.views.items() if name in views})

    def views_in_use(self) -> set[str]:
        return {name for name, texts in self.views.items() if len(texts.data)}

    def size(self) -> int:
        return len(self.keys)

    def size_in_bytes(self) -> int:
        return sum(len(texts.data) for texts in self.views.values())


def texts_of(views: Views, documents: Sequence[Document]) -> tuple[np.ndarray, Texts]:
    """Each document's key, and the distinct texts among them."""
    return distinct_texts(views, _seen(views, documents))


def distinct_texts(views: Views, seen: dict[str, list[bytes]]) -> tuple[np.ndarray, Texts]:
    """The same, from what the documents say in each view."""
    keys = np.zeros(len(seen[views.names[0]]), np.uint64)
    for name, texts in seen.items():
        # An encoder's vector says nothing that the text does not, and its last bits vary with the processor.
        if any(texts) and not (name == VECTOR and views.encoder):
            seed = xxh3_64_intdigest(name.encode())
            keys += np.array([xxh3_64_intdigest(text, seed) if text else NO_TEXT for text in texts], np.uint64)
    if views.deciding and set(views.deciding) != set(seen):
        keys[[not any(texts) for texts in zip(*(seen[name] for name in views.deciding), strict=True)]] = NO_TEXT
    distinct, firsts = np.unique(keys, return_index=True)
    chosen = firsts[distinct != NO_TEXT].tolist()
    packed = {name: Packed.of(list(map(texts.__getitem__, chosen))) for name, texts in seen.items()}
    return keys, Texts(keys[chosen], packed)


def each_text(views: Views, documents: Sequence[Document]) -> Texts:
    """A text for each document, in their order and without keys, even for those that are empty or repeated."""
    packed = {name: Packed.of(texts) for name, texts in _seen(views, documents).items()}
    return Texts(np.zeros(len(documents), np.uint64), packed)


def _seen(views: Views, documents: Sequence[Document]) -> dict[str, list[bytes]]:
    seen = {name: views.texts(name, documents) for name in views.names}
    return seen | {VECTOR: [each.vector for each in documents]} if views.vector_width else seen


def shuffle(batches: Shards[Texts]) -> Shards[Texts]:
    """Deal batches of texts into shards, keeping one of each text."""
    every_key, sizes = map(np.concatenate, zip(*batches.collect(_keys_and_sizes), strict=True))
    keys, firsts = np.unique(every_key, return_index=True)
    bounds = shard_bounds(keys, int(sizes[firsts].sum()))
    return batches.dealt(_within, _merged, [(keys[start], keys[stop - 1]) for start, stop in pairwise(bounds)])


def _merged(*pieces: Texts) -> Texts:
    if len(pieces) == 1:
        return pieces[0]
    views = {name: Packed.concatenate([piece.views[name] for piece in pieces]) for name in pieces[0].views}
    joined = Texts(np.concatenate([piece.keys for piece in pieces]), views)
    return joined.take(np.unique(joined.keys, return_index=True)[1])


def _keys_and_sizes(texts: Texts) -> tuple[np.ndarray, np.ndarray]:
    return texts.keys, np.sum([np.diff(each.offsets) for each in texts.views.values()], axis=0)


def _within(texts: Texts, span: tuple[np.uint64, np.uint64]) -> Texts:
    return texts.between(int(texts.keys.searchsorted(span[0])), int(texts.keys.searchsorted(span[1], "right")))
