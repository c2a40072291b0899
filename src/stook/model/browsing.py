"""A model's documents, a page at a time."""

from typing import NamedTuple

import numpy as np

from stook.errors import StookError
from stook.features.views import display_text
from stook.model.results import Status
from stook.model.rule import NO_CLUSTER
from stook.model.state import State

_SNIPPET = 300  # characters


class Entry(NamedTuple):
    id: str
    cluster: int | None
    label: str
    confidence: float | None
    status: Status
    snippet: str


class Page(NamedTuple):
    """Some of `total` documents, after the first `offset`."""

    total: int
    offset: int
    documents: list[Entry]


def page_of(state: State, cluster: int | None, offset: int, limit: int) -> Page:
    if offset < 0 or limit < 0:
        raise StookError("The offset and the limit must be 0 or more.")
    every_row = range(len(state.catalogue)) if cluster is None else _rows_in(state, cluster)
    rows = np.array(every_row[offset : offset + limit], np.intp)
    placed, entries = state.placed.at(state.catalogue.keys[rows]), []
    for document, number, confidence in zip(
        state.catalogue.documents(rows), placed.clusters.tolist(), placed.confidences.tolist(), strict=True
    ):
        name = str(document.id)
        if number == NO_CLUSTER:
            entries.append(Entry(name, None, "", None, "empty" if document.problem is None else "unreadable", ""))
        else:
            snippet = _opening(display_text(document))
            entries.append(Entry(name, number, state.names[number].label, round(confidence, 3), "ok", snippet))
    return Page(len(every_row), offset, entries)


def _rows_in(state: State, cluster: int) -> np.ndarray:
    """The most confident first. A state never changes, so the order is worked out once for all its pages."""
    known: dict[int, np.ndarray] = vars(state).setdefault("rows_by_cluster", {})
    if cluster not in known:
        rows = np.flatnonzero(np.isin(state.catalogue.keys, state.members(cluster)))
        known[cluster] = rows[np.argsort(-state.placed.at(state.catalogue.keys[rows]).confidences, kind="stable")]
    return known[cluster]


def _opening(text: str) -> str:
    words = " ".join(text.split(maxsplit=_SNIPPET)[:_SNIPPET])
    return words if len(words) <= _SNIPPET else words[: _SNIPPET - 1] + "…"
