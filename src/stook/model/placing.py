"""Running the rule over texts, a shard at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from stook.compute.shards import Shards
from stook.features.corpus import Corpus
from stook.features.texts import Texts, shuffle
from stook.model.features import Features
from stook.model.rule import Placement, Rule, Seen
from stook.model.scorers import AnyScorer, gives_topic_shares
from stook.model.state import Placed, Segment, State
from stook.progress import stage
from stook.search.index import index_part


class Scored(NamedTuple):
    """One shard, as far as the method's scorer takes it."""

    corpus: Corpus
    seen: Seen
    scores: np.ndarray

    def placement(self, rule: Rule) -> Placement:
        return rule.judge(rule.choose(self.scores, self.seen.vectors, self.seen.block.keys), self.seen)

    def segment(self, rule: Rule) -> Segment:
        """With no copies yet: `counted` fills them in."""
        keys, placement = self.seen.block.keys, self.placement(rule)
        shares = self.scores if gives_topic_shares(rule.scorer) else None
        index = index_part(self.corpus, self.seen.vectors, placement.components, shares)
        return Segment(keys, np.zeros(len(keys), np.int32), placement, index)


def scored(corpus: Corpus, features: Features, scorer: AnyScorer, later_stems: np.ndarray | None = None) -> Scored:
    seen = features.see(corpus, later_stems)
    return Scored(corpus, seen, scorer.scores(seen.block))


def scored_by(texts: Texts, features: Features, rule: Rule) -> Scored:
    return scored(features.corpus(texts), features, rule.scorer, rule.later_stems)


def segments_of(texts: Shards[Texts], features: Features, rule: Rule) -> list[Segment]:
    segments = []
    with stage("Placing documents", len(texts)) as advance:
        for segment in texts.stream(_segment, features, rule):
            segments.append(texts.runner.parked(segment))
            advance(1)
    return segments


def placed(state: State, batches: Shards[Texts], keys: np.ndarray) -> Placed:
    """Where some texts belong. One that the model holds stays where it is, even if an update would now take it."""
    held = state.placed.at(np.unique(keys[state.placed.has(keys)]))
    texts = shuffle(batches.lazily(Texts.without_keys, held.keys))
    return Placed.of(texts.collect(_placement, state.features, state.rule), state.rule).together_with(held)


def counted(segments: Sequence[Segment], row_keys: np.ndarray) -> Iterator[Segment]:
    """The segments, with how many rows have each of their texts."""
    row_keys = np.sort(row_keys)
    for segment in segments:
        copies = row_keys.searchsorted(segment.keys, "right") - row_keys.searchsorted(segment.keys)
        yield segment if np.array_equal(copies, segment.copies) else replace(segment, copies=copies.astype(np.int32))


def relocated(segments: Sequence[Segment], keys: np.ndarray, placement: Placement) -> Iterator[Segment]:
    """The segments, with a new placement for the texts that have some sorted keys."""
    for segment in segments:
        _, here, there = np.intersect1d(segment.keys, keys, assume_unique=True, return_indices=True)
        if len(here):
            own = segment.placement.take(np.arange(len(segment.keys)))
            for name in Placement.__struct_fields__:
                getattr(own, name)[here] = getattr(placement, name)[there]
            segment = replace(segment, placement=own)
        yield segment


def _segment(texts: Texts, features: Features, rule: Rule) -> Segment:
    return scored_by(texts, features, rule).segment(rule)


def _placement(texts: Texts, features: Features, rule: Rule) -> tuple[np.ndarray, Placement]:
    return texts.keys, scored_by(texts, features, rule).placement(rule)
