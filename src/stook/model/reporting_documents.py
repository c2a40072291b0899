"""Which documents a report shows, and how much of each."""

from typing import NamedTuple

import numpy as np

from stook.compute.spill import release
from stook.document import Document
from stook.features.texts import NO_TEXT
from stook.model.state import Placed, Segment, State

_LONGEST_TEXT = 6000  # bytes
_LONGEST_TITLE = 200
_READ_AT_ONCE = 4096
_MOST_TYPES = 24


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

    sizes = np.concatenate([batch.sizes() for batch in catalogue.batches])[rows]
    limit, excerpts = _longest_within(sizes, text_bytes), []
    for start in range(0, len(rows), _READ_AT_ONCE):
        excerpts += [_excerpt(each, limit) for each in catalogue.documents(rows[start : start + _READ_AT_ONCE])]
        release()

    keys, text_of_point = np.unique(catalogue.keys[rows], return_inverse=True)
    located = [(each, np.intersect1d(each.keys, keys, True, return_indices=True)[1]) for each in state.segments]
    unsorting = np.argsort(np.concatenate([segment.keys[positions] for segment, positions in located]))
    placed = state.placed.at(catalogue.keys[rows])
    return Shown(rows, placed, excerpts, sizes, typical, text_of_point, located, unsorting)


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
