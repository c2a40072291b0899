"""The bounded part of a corpus that labels are drawn from: the openings of some typical texts of each cluster."""

from typing import NamedTuple

import numpy as np

from stook.compute.packed import offsets_of
from stook.compute.shards import Shards
from stook.features.tokens import NEW_PASSAGE, Tokens
from stook.features.vocabulary import Indexed

_TOKENS_IN_ALL = 240_000
_TOKENS_A_CLUSTER = (3_000, 40_000)
_SHORTEST_OPENING = 120  # tokens
_TEXTS_A_CLUSTER = 250
_LONG_TEXT = 60  # tokens. In a shorter one, a line that recurs may be all that it says.
_FREE_REPEATS = 2
_HALLMARK = 0.6  # A line that this share of a cluster repeats is what its texts have in common.
_TYPICAL_SHARE = 0.8  # A narrower core would name a broad cluster after its densest story.


class Excerpt(NamedTuple):
    forms: np.ndarray
    links: np.ndarray
    weights: np.ndarray  # of each token's passage
    texts: np.ndarray  # the text of each token
    clusters: np.ndarray  # the cluster of each text; the background comes after the last one
    sizes: np.ndarray  # of the whole clusters, and then of the background

    @property
    def shares(self) -> np.ndarray:
        """How much of its cluster each text stands for."""
        shares: np.ndarray = 1 / np.bincount(self.clusters)[self.clusters]
        return shares


def excerpt(indexed: Indexed, clusters: np.ndarray, typicality: np.ndarray, count: int) -> Excerpt:
    lengths_by_shard = indexed.tokens.collect(_lengths)
    lengths = np.concatenate(lengths_by_shard)
    clusters = np.where(clusters < 0, count, clusters)
    sizes = np.bincount(clusters[lengths > 0], minlength=count + 1)
    budget = int(np.clip(_TOKENS_IN_ALL / max(count, 1), *_TOKENS_A_CLUSTER))
    # A list's first terms say no more than its last, so it is cut only if it would fill the budget.
    shortest = budget // 2 if indexed.vocabulary.listed else _SHORTEST_OPENING

    wanted = np.zeros_like(lengths)
    present = np.flatnonzero(lengths)
    for members in np.split(present[np.argsort(clusters[present], kind="stable")], np.cumsum(sizes)[:-1]):
        if len(members):
            typical = np.argsort(-typicality[members], kind="stable")[: int(_TYPICAL_SHARE * len(members)) + 2]
            chosen = members[np.sort(typical)[:_TEXTS_A_CLUSTER]]  # Texts are in hash order, so this is a fair sample.
            openings = lengths[chosen].clip(max=max(shortest, budget // len(chosen)))
            wanted[chosen] = np.where(np.cumsum(openings) <= budget, openings, 0)

    by_shard = np.split(wanted, np.cumsum([len(each) for each in lengths_by_shard])[:-1])
    parts = indexed.tokens.collect(_openings, Shards.of(indexed.tokens.runner, by_shard))
    forms, links, weights, keys = (np.concatenate(each) for each in zip(*parts, strict=True))
    read = np.flatnonzero(wanted)
    texts = np.repeat(np.arange(len(read)), wanted[read])
    if not indexed.vocabulary.listed:
        weights = weights * _freshness(keys, links, texts, clusters[read])
    return Excerpt(forms.astype(np.intp), links, weights, texts, clusters[read], sizes)


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The positions in some ranges, one range after another."""
    offsets = offsets_of(lengths)
    positions: np.ndarray = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)
    return positions


def _freshness(keys: np.ndarray, links: np.ndarray, texts: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """For each token, below 1 if long texts of its cluster repeat its line: a signature, or a thread's subject."""
    opens = links == NEW_PASSAGE
    texts_of_lines = texts[opens]
    homes = clusters[texts_of_lines]
    _, lines, counts = np.unique(keys + homes.astype(np.uint64), return_inverse=True, return_counts=True)
    repeats = counts[lines]
    is_hallmark = repeats >= _HALLMARK * np.bincount(clusters)[homes]
    is_aside = (np.bincount(texts)[texts_of_lines] >= _LONG_TEXT) & ~is_hallmark
    by_line = np.where(is_aside, (_FREE_REPEATS / repeats).clip(max=1), 1).astype(np.float32)
    freshness: np.ndarray = by_line[np.cumsum(opens) - 1]
    return freshness


def _lengths(tokens: Tokens) -> np.ndarray:
    return np.diff(tokens.offsets)


def _openings(tokens: Tokens, lengths: np.ndarray) -> tuple[np.ndarray, ...]:
    starts = tokens.offsets[:-1]
    positions = spans(starts, lengths)
    links = tokens.links[positions]
    passage_starts = np.flatnonzero(tokens.links == NEW_PASSAGE)
    passages = passage_starts.searchsorted(positions[links == NEW_PASSAGE])
    weights = tokens.passage_weights[passages][np.cumsum(links == NEW_PASSAGE) - 1]
    return tokens.forms[positions], links, weights, tokens.passage_keys[passages]
