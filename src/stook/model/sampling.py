"""The sample that a model learns from. A text's place in a shard depends on its hash alone, so any prefix is fair."""

import numpy as np

from stook.compute.packed import offsets_of
from stook.compute.shards import Shards
from stook.features.texts import NO_TEXT, Texts, shuffle

_SMALLEST_SAMPLE = 30_000
_SAMPLED_A_CLUSTER = 600
_LARGEST_SAMPLE = 200_000
_LARGEST_SAMPLE_BYTES = 1 << 26

_STOCK_COPIES = 20
_STOCK_SHARE = 0.2


def sample_of(texts: Shards[Texts], k: int | None, also: np.ndarray) -> Shards[Texts]:
    """Enough texts for k clusters, and those with the keys `also`, on this machine. A usual collection is its own."""
    local = texts.runner.local
    counts, sizes = np.array(texts.collect(_measure)).T
    wanted = int(np.clip(_SAMPLED_A_CLUSTER * (k or 0), _SMALLEST_SAMPLE, _LARGEST_SAMPLE))
    affordable = int(_LARGEST_SAMPLE_BYTES * counts.sum() / sizes.sum())
    wanted = max(min(wanted, affordable), 10 * (k or 100))
    if wanted >= counts.sum():
        return texts if texts.runner is local else Shards.of(local, texts.values())
    shares = Shards.of(texts.runner, (wanted - offsets_of(counts)[:-1]).clip(0, counts).tolist())
    return shuffle(Shards.of(local, texts.collect(_leading, shares, also)))


def stock_phrases(row_keys: np.ndarray, k: int | None) -> np.ndarray:
    """The keys of the texts that make up so much of a collection that each deserves a cluster, leaving one over."""
    keys, copies = np.unique(row_keys[row_keys != NO_TEXT], return_counts=True)
    heavy = np.flatnonzero(copies >= max(_STOCK_COPIES, _STOCK_SHARE * copies.sum()))
    heaviest: np.ndarray = keys[heavy[np.argsort(-copies[heavy], kind="stable")]]
    return heaviest[: min(k or len(keys), len(keys)) - 1]


def _measure(texts: Texts) -> tuple[int, int]:
    return len(texts.keys), texts.size_in_bytes()


def _leading(texts: Texts, count: int, also: np.ndarray) -> Texts:
    return texts.take(np.union1d(np.arange(count), np.flatnonzero(np.isin(texts.keys, also))))
