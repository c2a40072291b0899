"""Guided clustering: topics that the user names claim their documents before the method finds the rest.

Every vector is near something, so nearness alone would give "Knitting" a cluster in any collection. A hint counts only
where documents really use its words, and the latent space then extends it to their neighbours that do not.
Such a place in the latent space is a *site*.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stook.algorithms.graph import cluster_points
from stook.compute.collection import Block
from stook.compute.products import dots_with_own, sums_by_label
from stook.compute.rows import Sparse, stacked, unit, with_values
from stook.document import Document
from stook.errors import StookError
from stook.features.corpus import Corpus
from stook.features.texts import NO_TEXT
from stook.features.views import TEXT
from stook.features.vocabulary import UNKNOWN
from stook.model.features import Features
from stook.model.fitting import UNCLAIMED
from stook.model.topics import Topics

_SHARE_OF_A_HINT = 0.45  # a text that has this much of a hint uses it
_SHORT_HINT = 4  # terms; of a longer example, a text can be expected to have less and less
_CONTEXT = 0.6  # what the topic's hints together add to the meaning of each
_MOST_ANCHORS = 25
_LEAST_SUPPORT = 0.25  # the share of the texts around a site that must use some hint of the topic
_LEAST_COSINE = 0.55  # between a hint and its best site
_FURTHER_SITES = 0.8  # of that cosine, for the hint's other sites
_COMMON = 0.15  # the share of a cluster that must use a hint for the whole cluster to be a site
_WHOLE_CLUSTERS = 0.65  # of the best site's cosine, for such a cluster's centre
_LEAST_AGREEMENT = 0.2  # in cosine, of a site with the topic's other hints
_HEAD_START = 0.15  # in cosine, of a topic over the cluster that a text would have joined unguided


class _Sample(NamedTuple):
    terms: Sparse  # 1 where a text has a term
    vectors: np.ndarray
    smoothed: np.ndarray
    unguided: np.ndarray  # each text's cluster, had there been no topics
    centres: np.ndarray  # of those clusters

    @property
    def anchors(self) -> int:
        """How many texts stand for a hint: well under a cluster's worth."""
        return int(np.clip(len(self.unguided) // (3 * (self.unguided.max() + 1)), 1, _MOST_ANCHORS))


def claim(
    features: Features,
    topics: Topics,
    corpus: Corpus,
    vectors: Block,
    is_stock: np.ndarray,
    k: int | None,
    random: np.random.Generator,
) -> tuple[list[str], np.ndarray]:
    """The topics that match something, and which of them claims each text of the sample."""
    claims = np.full(len(is_stock), UNCLAIMED)
    if not topics:
        return [], claims
    if TEXT not in features.view_weights:
        raise StookError("--topics needs prose to match, so it does not go with a matrix or with --view functional.")
    block, indexed = vectors.take(~is_stock), corpus.views[TEXT]
    labels, points = cluster_points(corpus.runner, block, k, random)
    counts = stacked(indexed.term_counts(len(indexed.vocabulary.terms)).values())[np.flatnonzero(~is_stock)]
    centres = unit(sums_by_label(points, labels, block.weights, labels.max() + 1))
    sample = _Sample(with_values(counts, np.ones(counts.nnz)), block.rows, points, labels, centres)
    pulls = [_pull(features, hints, sample) for hints in topics.values()]

    winners = np.argmax([dots_with_own(points, centres, labels) - _HEAD_START, *pulls], axis=0) - 1
    matched = np.unique(winners[winners != UNCLAIMED])
    if len(matched) and k and k <= len(matched) + is_stock.sum():  # No cluster is left for the rest.
        winners = matched[np.argmax([pulls[each] for each in matched], axis=0)]
    claims[~is_stock] = np.where(winners == UNCLAIMED, UNCLAIMED, matched.searchsorted(winners))
    return [list(topics)[each] for each in matched.tolist()], claims


def _pull(features: Features, hints: Sequence[str], sample: _Sample) -> np.ndarray:
    """Each text's cosine with the nearest site of a topic."""
    pull = np.full(len(sample.vectors), -np.inf, np.float32)
    keys, corpus = features.corpus_of([Document(None, {"text": hint}) for hint in hints])
    if (keys == NO_TEXT).all():
        return pull
    vectors, users = features.latent.rows(corpus).joined(), _users(corpus, sample.terms)
    whole, uses_any = vectors.sum(axis=0, keepdims=True), np.any(users, axis=0)
    # A lone word is ambiguous, so each hint is read in the light of the others.
    meanings = unit(vectors + _CONTEXT * unit(whole))
    found = [_sites(meaning, uses, uses_any, sample) for meaning, uses in zip(meanings, users, strict=True)]
    # If most hints find nothing, one that does may be a pun: "roses", where shares rose.
    is_doubtful = 2 * sum(map(bool, found)) < len(found)
    for sites, others in zip(found, unit(whole - vectors), strict=True):
        for site in sites:
            if not is_doubtful or site @ others >= _LEAST_AGREEMENT:
                pull = np.maximum(pull, sample.smoothed @ site)
    return pull


def _sites(meaning: np.ndarray, uses: np.ndarray, uses_any: np.ndarray, sample: _Sample) -> list[np.ndarray]:
    """Where a hint is at home: in any unguided cluster, the centre of the texts that use it as it is meant."""
    users = np.flatnonzero(uses)
    users = users[np.argsort(-(sample.vectors[users] @ meaning), kind="stable")]
    groups = (users[sample.unguided[users] == cluster] for cluster in np.unique(sample.unguided[users]))
    anchors = (group[: min(sample.anchors, (len(group) + 1) // 2)] for group in groups)
    sites = [unit(sample.smoothed[each].sum(axis=0, keepdims=True))[0] for each in anchors]
    if (best := max((float(site @ meaning) for site in sites), default=0.0)) < _LEAST_COSINE:
        return []

    def support(site: np.ndarray) -> float:
        return float(uses_any[np.argsort(-(sample.smoothed @ site), kind="stable")[: 2 * sample.anchors]].mean())

    sites = [site for site in sites if site @ meaning >= _FURTHER_SITES * best and support(site) >= _LEAST_SUPPORT]
    # A broad word is at home all over a cluster, and not only where it is used most.
    is_common = np.bincount(sample.unguided, uses) >= _COMMON * np.bincount(sample.unguided)
    return [*sites, *sample.centres[is_common & (sample.centres @ meaning >= _WHOLE_CLUSTERS * best)]]


def _users(hints: Corpus, terms: Sparse) -> list[np.ndarray]:
    """For each hint, which texts have enough of its terms. Rare terms count more, and unknown ones most."""
    indexed = hints.views[TEXT]
    vocabulary, words = indexed.vocabulary, stacked(indexed.word_counts().values())
    rarity = np.log((vocabulary.documents + 2) / (np.append(vocabulary.frequencies, 0) + 1))
    users = []
    for row in np.split(indexed.term_of_word[words.indices], words.indptr[1:-1]):
        known, unknown = np.unique(row[row >= 0]), np.count_nonzero(row == UNKNOWN)
        whole = rarity[known].sum() + unknown * rarity[-1]
        needed = _SHARE_OF_A_HINT * whole * np.sqrt(_SHORT_HINT / max(_SHORT_HINT, len(known) + int(unknown)))
        users.append(terms[:, known] @ rarity[known] > needed)
    return users
