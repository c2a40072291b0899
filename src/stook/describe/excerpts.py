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
    forms, links, weights = (np.concatenate(each) for each in zip(*parts, strict=True))
    read = np.flatnonzero(wanted)
    texts = np.repeat(np.arange(len(read)), wanted[read])
    return Excerpt(forms.astype(np.intp), links, weights, texts, clusters[read], sizes)


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The positions in some ranges, one range after another."""
    offsets = offsets_of(lengths)
    positions: np.ndarray = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)
    return positions


def _lengths(tokens: Tokens) -> np.ndarray:
    return np.diff(tokens.offsets)


def _openings(tokens: Tokens, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    starts = tokens.offsets[:-1]
    positions = spans(starts, lengths)
    links = tokens.links[positions]
    passage_starts = np.flatnonzero(tokens.links == NEW_PASSAGE)
    passages = passage_starts.searchsorted(positions[links == NEW_PASSAGE])
    return tokens.forms[positions], links, tokens.passage_weights[passages][np.cumsum(links == NEW_PASSAGE) - 1]
