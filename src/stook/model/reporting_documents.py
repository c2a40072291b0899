"""Which documents a report shows, how much of each, and where on the map."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from stook.compute.runner import Runner
from stook.compute.spill import release
from stook.describe.map import lay_out
from stook.document import Document
from stook.features.texts import NO_TEXT
from stook.model.explaining import deciding_words
from stook.model.state import Placed, Segment, State
from stook.report import data

_LONGEST_TEXT = 6000  # bytes
_LONGEST_TITLE = 200
_READ_AT_ONCE = 4096
_MOST_TYPES = 24
_MAP_SIZE = 30_000  # whole units across
_COPY_SCATTER = 0.03
_WORDS = 6
_BYTES_EXPLAINED = 1_200_000
_WORD_PULLS_AT_MOST = 20_000_000  # words times components, which are held at once
_BORDERLINE = 5


class Excerpt(NamedTuple):
    id: str
    title: str
    text: str
    is_shortened: bool
    inputs: list[str]
    outputs: list[str]


class Shown(NamedTuple):
    """The rows on the page, in input order. A *point* is a place among them.

    Attributes:
        sizes: Of each point's stored record, in bytes.
        typical: Each cluster's most typical points.
        text_of_point: Each point's place among the distinct texts, which are in the order of their keys.
        located: Where those texts are, segment by segment. `unsorting` takes them from that order to their own.
    """

    rows: np.ndarray
    placed: Placed
    excerpts: list[Excerpt]
    sizes: np.ndarray
    typical: dict[int, list[int]]
    text_of_point: np.ndarray
    located: list[tuple[Segment, np.ndarray]]
    unsorting: np.ndarray

    @property
    def first_points(self) -> np.ndarray:
        """The first point that has each distinct text."""
        return np.unique(self.text_of_point, return_index=True)[1]

    def vectors(self) -> np.ndarray:
        """Of each distinct text."""
        vectors = np.concatenate([segment.index.vectors(positions) for segment, positions in self.located])
        in_order: np.ndarray = vectors[self.unsorting]
        return in_order


def shown_of(state: State, most: int, text_bytes: int) -> Shown:
    """Every clustered row, or a fair sample with each cluster's typical ones, cut to some bytes of text in all."""
    catalogue = state.catalogue
    typical_rows = {cluster: catalogue.first_rows(_typical_keys(state, cluster)) for cluster in state.names}
    rows = np.flatnonzero(catalogue.keys != NO_TEXT)
    if len(rows) > most:
        drawn = np.random.default_rng(state.settings.seed).permutation(len(rows))
        rows = np.concatenate([*typical_rows.values(), rows[np.argsort(catalogue.keys[rows], kind="stable")][drawn]])
        rows = np.sort(rows[np.sort(np.unique(rows, return_index=True)[1])[:most]])
    typical = {cluster: rows.searchsorted(own[np.isin(own, rows)]).tolist() for cluster, own in typical_rows.items()}

    sizes = np.concatenate([np.diff(batch.lines.offsets) for batch in catalogue.batches])[rows]
    limit, excerpts = _longest_within(sizes, text_bytes), []
    for start in range(0, len(rows), _READ_AT_ONCE):
        excerpts += [_excerpt(each, limit) for each in catalogue.documents(rows[start : start + _READ_AT_ONCE])]
        release()

    keys, text_of_point = np.unique(catalogue.keys[rows], return_inverse=True)
    located = [(each, np.intersect1d(each.keys, keys, True, return_indices=True)[1]) for each in state.segments]
    unsorting = np.argsort(np.concatenate([segment.keys[positions] for segment, positions in located]))
    placed = state.placed.at(catalogue.keys[rows])
    return Shown(rows, placed, excerpts, sizes, typical, text_of_point, located, unsorting)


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


def _typical_keys(state: State, cluster: int) -> np.ndarray:
    keys = np.array(state.names[cluster].examples, np.uint64)
    keys = keys[state.placed.has(keys)]
    still_there: np.ndarray = keys[state.placed.at(keys).clusters == cluster]
    return still_there


def _longest_within(sizes: np.ndarray, budget: int) -> int:
    """The greatest length at which to cut some texts so that together they fit a budget."""
    sizes = np.sort(sizes.clip(max=_LONGEST_TEXT))
    shares = (budget - np.cumsum(sizes) + sizes) // np.arange(len(sizes), 0, -1)
    return int(shares[shares < sizes][0]) if sizes.sum() > budget else _LONGEST_TEXT


def _excerpt(document: Document, limit: int) -> Excerpt:
    title, text = _title_and_text(document)
    text = text.strip()
    opening = text[:limit] if text.isascii() else text[:limit].encode()[:limit].decode(errors="ignore")
    inputs = outputs = []
    if operations := document.operations:
        inputs = list(dict.fromkeys(name for each in operations for name in each.inputs))[:_MOST_TYPES]
        outputs = list(dict.fromkeys(name for each in operations for name in each.outputs))[:_MOST_TYPES]
    return Excerpt(str(document.id), title[:_LONGEST_TITLE].strip(), opening, len(opening) < len(text), inputs, outputs)


def _title_and_text(document: Document) -> tuple[str, str]:
    fields = document.fields
    if document.kind == "page":
        return fields["title"], fields["main"]
    if document.kind == "matrix":
        return "", ", ".join(line.partition("\t")[0] for line in fields["terms"].splitlines())
    if document.kind == "service":
        name, description = fields.get("name", ""), fields.get("description", "")
        parts = [part for each in document.operations for part in (each.name, each.description) if part != name]
        return name, "\n".join(dict.fromkeys(filter(None, [description, *parts])))
    first, *others = [text for text in fields.values() if text] or [""]
    if others and len(first) <= _LONGEST_TITLE:
        return first, "\n\n".join(others)
    return "", "\n\n".join([first, *others])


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
