"""Why a document is where it is."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from stook.compute.rows import as_rows
from stook.document import Document
from stook.features.corpus import Corpus
from stook.features.spaces import word_pulls
from stook.features.texts import NO_TEXT
from stook.features.views import TYPE_NAMES
from stook.features.vocabulary import STOP
from stook.model.results import Status
from stook.model.state import State

_WORDS_SHOWN = 10


class Explanation(NamedTuple):
    """Attributes:
    words: Those that pulled it toward its cluster, each with its share of the whole pull.
    second: The cluster that it is next nearest to.
    pinned: Whether it was moved by hand, or is a stock phrase with a cluster of its own.
    """

    document: Document
    status: Status
    cluster: int | None = None
    label: str = ""
    confidence: float | None = None
    words: tuple[tuple[str, float], ...] = ()
    second: int | None = None
    second_label: str = ""
    pinned: bool = False


def explain(state: State, name: str) -> Explanation:
    row = state.catalogue.row_named(name)
    [document], keys = state.catalogue.documents([row]), state.catalogue.keys[[row]]
    if keys[0] == NO_TEXT:
        return Explanation(document, "empty" if document.problem is None else "unreadable")
    placed = state.placed.at(keys)
    cluster, second = int(placed.clusters[0]), int(placed.seconds[0])
    [words] = deciding_words(state, state.features.corpus_of([document])[1], state.components_at(keys), _WORDS_SHOWN)
    return Explanation(
        document,
        "ok",
        cluster,
        state.names[cluster].label,
        round(float(placed.confidences[0]), 3),
        words,
        second or None,
        state.names[second].label if second else "",
        keys[0] in state.rule.pinned_keys,
    )


def deciding_words(
    state: State, corpus: Corpus, components: np.ndarray, most: int
) -> list[tuple[tuple[str, float], ...]]:
    """For each text of a corpus, the words that pull it hardest toward its component, with their shares of the pull."""
    features, rule = state.features, state.rule
    used, toward = np.unique(components, return_inverse=True)
    if features.terms and used[-1] < len(rule.is_open):
        pulls = word_pulls(features.terms, corpus, _columns([rule.scorer.direction(each) for each in used]), toward)
    else:
        directions = [rule.latent_direction(each, is_native=not features.terms) for each in used]
        pulls = word_pulls(features.latent, corpus, _columns(directions), toward)
    totals: list[defaultdict[str, float]] = [defaultdict(float) for _ in components]
    for view, rows in pulls.items():
        indexed = corpus.views[view]
        is_shown = (rows.data > 0) & (indexed.term_of_word[rows.indices] != STOP)
        if view != TYPE_NAMES or len(pulls) == 1:
            texts = np.searchsorted(rows.indptr, np.flatnonzero(is_shown), "right") - 1
            for text, word, pull in zip(
                texts.tolist(), rows.indices[is_shown].tolist(), rows.data[is_shown].tolist(), strict=True
            ):
                totals[text][indexed.words[word]] += pull
    return [_shares(pulls, most) for pulls in totals]


def _shares(pulls: dict[str, float], most: int) -> tuple[tuple[str, float], ...]:
    total, strongest = sum(pulls.values()), sorted(pulls, key=pulls.__getitem__, reverse=True)[:most]
    return tuple((word, round(pulls[word] / total, 3)) for word in strongest)


def _columns(directions: list[np.ndarray]) -> np.ndarray:
    columns: np.ndarray = as_rows(np.column_stack(directions))
    return columns
