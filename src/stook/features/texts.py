"""The one shuffle: from documents in input order to distinct texts, sorted by content hash, in shards."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from stook.compute.packed import Packed
from stook.compute.runner import Runner
from stook.compute.shards import Shards, shard_bounds
from stook.compute.spill import release
from stook.document import Document
from stook.features.views import Views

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

    def size(self) -> int:
        return len(self.keys)

    def size_in_bytes(self) -> int:
        return sum(len(texts.data) for texts in self.views.values())


def texts_of(views: Views, documents: Sequence[Document]) -> tuple[np.ndarray, Texts]:
    """Each document's key, and the distinct texts among them."""
    seen = {name: views.texts(name, documents) for name in views.names}
    keys = np.zeros(len(documents), np.uint64)
    for name, texts in seen.items():
        if any(texts):
            seed = xxh3_64_intdigest(name.encode())
            keys += np.array([xxh3_64_intdigest(text, seed) if text else NO_TEXT for text in texts], np.uint64)
    if views.deciding and set(views.deciding) != set(views.names):
        keys[[not any(texts) for texts in zip(*(seen[name] for name in views.deciding), strict=True)]] = NO_TEXT
    distinct, firsts = np.unique(keys, return_index=True)
    chosen = firsts[distinct != NO_TEXT].tolist()
    packed = {name: Packed.of([texts[index] for index in chosen]) for name, texts in seen.items()}
    return keys, Texts(keys[chosen], packed)


def shuffle(runner: Runner, batches: Sequence[Texts]) -> Shards[Texts]:
    """Deal batches of texts into shards, keeping one of each text."""
    keys, firsts = np.unique(np.concatenate([batch.keys for batch in batches]), return_index=True)
    sizes = [sum(np.diff(texts.offsets) for texts in batch.views.values()) for batch in batches]
    bounds = shard_bounds(keys, int(np.concatenate(sizes)[firsts].sum()))

    def bucket(lowest: np.uint64, highest: np.uint64) -> Texts:
        spans = [(batch.keys.searchsorted(lowest), batch.keys.searchsorted(highest, "right")) for batch in batches]
        texts = runner.parked(merged([batch.between(*span) for batch, span in zip(batches, spans, strict=True)]))
        release()
        return texts

    return Shards.of(runner, (bucket(keys[start], keys[stop - 1]) for start, stop in pairwise(bounds)))


def merged(pieces: Sequence[Texts]) -> Texts:
    if len(pieces) == 1:
        return pieces[0]
    views = {name: Packed.concatenate([piece.views[name] for piece in pieces]) for name in pieces[0].views}
    joined = Texts(np.concatenate([piece.keys for piece in pieces]), views)
    return joined.take(np.unique(joined.keys, return_index=True)[1])
