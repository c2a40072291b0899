"""What a report says of each document that it shows: where it lies on the map, and the words that placed it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from stook.compute.runner import Runner
from stook.describe.map import lay_out
from stook.model.explaining import deciding_words
from stook.model.reporting_documents import Shown
from stook.model.state import State
from stook.report import data

_MAP_SIZE = 30_000  # whole units across
_COPY_SCATTER = 0.03
_WORDS = 6
_BYTES_EXPLAINED = 1_200_000
_WORD_PULLS_AT_MOST = 20_000_000  # words times components, which are held at once
_BORDERLINE = 5


def documents_of(runner: Runner, state: State, shown: Shown) -> data.Documents:
    # The layout's kernel releases the GIL, which finding the words mostly holds, so the two share the time well.
    with ThreadPoolExecutor(1) as aside:
        finding = aside.submit(_words, state, shown) if runner.threads > 1 else None
        x, y = _positions(runner, state, shown).T.tolist()
    excerpts, placed = shown.excerpts, shown.placed
    return data.Documents(
        [each.id for each in excerpts],
        [each.title for each in excerpts],
        [each.text for each in excerpts],
        [point for point, each in enumerate(excerpts) if each.is_shortened],
        placed.clusters.tolist(),
        placed.seconds.tolist(),
        np.rint(100 * placed.confidences).astype(int).tolist(),
        x,
        y,
        finding.result() if finding else _words(state, shown),
    )


def _positions(runner: Runner, state: State, shown: Shown) -> np.ndarray:
    """Whole numbers from 0 up. The copies of a text lie in a little heap, so that each can be seen."""
    random = np.random.default_rng(state.settings.seed)
    texts = lay_out(runner, shown.vectors(), shown.placed.clusters[shown.first_points], random)
    scatter = _COPY_SCATTER * np.log2(np.bincount(shown.text_of_point))[shown.text_of_point, None]
    positions = texts[shown.text_of_point] + scatter * random.standard_normal((len(scatter), 2))
    positions -= positions.min(axis=0)
    whole: np.ndarray = np.rint(positions * _MAP_SIZE / max(positions.max(), 1e-6)).astype(int)
    return whole


def _words(state: State, shown: Shown) -> dict[int, data.Shares]:
    """Reading texts again is dear, so it stops at a budget. Those that a cluster's view lists come first."""
    firsts = shown.first_points
    clusters, confidences = shown.placed.clusters[firsts], shown.placed.confidences[firsts]
    by_doubt = np.lexsort((confidences, clusters))
    ranks = np.arange(len(firsts)) - clusters[by_doubt].searchsorted(clusters[by_doubt])
    is_listed = np.isin(firsts, [point for points in shown.typical.values() for point in points])
    is_listed[by_doubt[ranks < _BORDERLINE]] = True
    budget = min(_BYTES_EXPLAINED, 50 * _WORD_PULLS_AT_MOST // len(state.rule))
    order = np.argsort(~is_listed, kind="stable")
    order = order[shown.sizes[firsts[order]] <= budget // 20]
    texts = np.sort(order[np.cumsum(shown.sizes[firsts[order]]) <= budget])
    if not len(texts):
        return {}
    keys, corpus = state.features.corpus_of(state.catalogue.documents(shown.rows[firsts[texts]]))
    _, leaders, places = np.unique(keys, return_index=True, return_inverse=True)
    found = deciding_words(state, corpus, state.components_at(shown.placed.keys[firsts[texts[leaders]]]), _WORDS)
    of_text = {text: list(found[place]) for text, place in zip(texts.tolist(), places.tolist(), strict=True)}
    return {point: of_text[text] for point, text in enumerate(shown.text_of_point.tolist()) if text in of_text}
