"""Guided clustering: topics that the user names claim their documents before the method finds the rest."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from stook.algorithms.graph import cluster_points
from stook.compute.collection import Block
from stook.compute.products import dots_with_own, sums_by_label
from stook.compute.rows import unit
from stook.compute.runner import Runner
from stook.document import Document
from stook.errors import StookError
from stook.features.texts import NO_TEXT
from stook.model.features import Features
from stook.model.fitting import UNCLAIMED

Topics = Mapping[str, Sequence[str]]

_MOST_ANCHORS = 25  # the documents nearest a hint, which stand for it
_ANCHOR_COSINE = 0.45
_HEAD_START = 0.15  # in cosine, of a topic over the cluster that a document would have joined unguided
_EXAMPLE = "Billing: [invoice, refund, I was charged twice]"


def read_topics(topics: Mapping[str, str | Sequence[str]] | str | os.PathLike[str] | None) -> Topics:
    """Each topic's hints, from a mapping or a YAML or JSON file of one. A single string lists them between commas."""
    listed: object = topics or {}
    if isinstance(topics, str | os.PathLike):
        import yaml_rs

        from stook.readers.text import decode

        try:
            listed = yaml_rs.loads(decode(Path(topics).read_bytes()), parse_datetime=False)
        except (OSError, ValueError) as error:
            raise StookError(f"Cannot read the topics in {topics}: {error}") from error
    if not isinstance(listed, Mapping):
        raise StookError(f"Topics need a name and some words or examples each, a topic to a line: {_EXAMPLE}")
    return {" ".join(str(topic).split()): _hints(topic, hints) for topic, hints in listed.items()}


def _hints(topic: object, hints: object) -> list[str]:
    listed = hints.split(",") if isinstance(hints, str) else hints or [topic]
    if not isinstance(listed, Sequence) or not all(isinstance(hint, str | int | float) for hint in listed):
        raise StookError(f"The topic {topic!r} needs a list of words or examples, like this: {_EXAMPLE}")
    return [str(hint) for hint in listed]


def claim(
    runner: Runner,
    features: Features,
    topics: Topics,
    sample: Block,
    is_stock: np.ndarray,
    k: int | None,
    random: np.random.Generator,
) -> tuple[list[str], np.ndarray]:
    """The topics that match something, and which of them claims each text of the sample."""
    claims = np.full(len(is_stock), UNCLAIMED)
    if not topics:
        return [], claims
    block = sample.take(~is_stock)
    labels, points = cluster_points(runner, block, k, random)
    centres = unit(sums_by_label(points, labels, block.weights, labels.max() + 1))
    unguided = dots_with_own(points, centres, labels) - _HEAD_START
    pulls = [_pull(features, hints, block.rows, points, len(centres)) for hints in topics.values()]
    winners = np.argmax([unguided, *pulls], axis=0) - 1
    matched = np.unique(winners[winners != UNCLAIMED])
    if len(matched) and k and k <= len(matched) + is_stock.sum():  # No cluster is left for the rest.
        winners = matched[np.argmax([pulls[each] for each in matched], axis=0)]
    claims[~is_stock] = np.where(winners == UNCLAIMED, UNCLAIMED, matched.searchsorted(winners))
    return [list(topics)[each] for each in matched.tolist()], claims


def _pull(features: Features, hints: Sequence[str], rows: np.ndarray, points: np.ndarray, clusters: int) -> np.ndarray:
    """How near each smoothed point is to the documents that some hint points at."""
    keys, corpus = features.corpus_of([Document(None, {"text": hint}) for hint in hints])
    pull = np.full(len(points), -2, np.float32)
    if (keys == NO_TEXT).all():
        return pull
    vectors = features.latent.rows(corpus).joined()
    # A lone word is ambiguous, so each hint is read in the light of the others.
    for cosines in unit(vectors + unit(vectors.sum(axis=0, keepdims=True))) @ rows.T:
        nearest = np.argsort(-cosines, kind="stable")[: min(_MOST_ANCHORS, max(1, len(rows) // (3 * clusters)))]
        if len(anchors := nearest[cosines[nearest] >= _ANCHOR_COSINE]):
            pull = np.maximum(pull, points @ unit(points[anchors].sum(axis=0, keepdims=True))[0])
    return pull
