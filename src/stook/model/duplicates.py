"""The documents of a model that repeat one another, worked out from its stored records."""

from functools import cache
from typing import Literal

import numpy as np
from msgspec import Struct

from stook.compute.packed import Packed
from stook.compute.runner import Runner
from stook.document import Document
from stook.errors import StookError
from stook.features.characters import normalised
from stook.features.lexicon import keys_of
from stook.features.texts import NO_TEXT
from stook.features.views import display_text, prose_of, typed_parameters
from stook.model.catalogue import Catalogue
from stook.model.state import State
from stook.progress import stage
from stook.search.near_duplicates import Shingles, near_duplicates, similarity
from stook.search.overlaps import Relation, operation_keys, overlaps

DEFAULT_THRESHOLD = 0.8
_LOWEST_THRESHOLD = 0.3  # below which the bands would propose most pairs
_OPENING = 120  # characters
_ORDER = {"identical": 0, "subset": 1, "overlap": 2}


class DuplicateGroup(Struct, frozen=True):
    """Documents in input order. They are `exact` duplicates if all have one text.

    Attributes:
        similarities: Of each to the first. One that a chain of others links to it may be below the threshold.
        text: How the first begins.
    """

    kind: Literal["exact", "near"]
    ids: tuple[str, ...]
    similarities: tuple[float, ...]
    text: str


class ServicePair(Struct, frozen=True):
    """Two services, the smaller first, how many operations each has, and the names of those that they share."""

    relation: Relation
    ids: tuple[str, str]
    operations: tuple[int, int]
    shared: tuple[str, ...]


class Duplicates(Struct, frozen=True):
    groups: list[DuplicateGroup]
    services: list[ServicePair]


def find(state: State, threshold: float | None = None, threads: int | None = None) -> Duplicates:
    """Groups come largest first; pairs by relation, and then by how much they share."""
    threshold = DEFAULT_THRESHOLD if threshold is None else threshold
    if not _LOWEST_THRESHOLD <= threshold <= 1:
        raise StookError(f"--threshold must be between {_LOWEST_THRESHOLD} and 1, not {threshold}.")
    catalogue = state.catalogue
    _, firsts, text_of_row = np.unique(catalogue.keys, return_index=True, return_inverse=True)
    is_first = np.zeros(len(catalogue), bool)
    is_first[firsts] = True

    parts: list[Shingles] = []
    services: dict[int, np.ndarray] = {}
    with stage("Reading texts", len(catalogue)) as advance:
        for start, batch in catalogue.each_batch():
            documents = batch.documents(np.arange(len(batch)))
            chosen = np.flatnonzero(is_first[start : start + len(batch)]).tolist()
            parts.append(Shingles.of(Packed.of([normalised(_text_of(documents[each])) for each in chosen])))
            services |= {
                row: operation_keys(each.operations) for row, each in enumerate(documents, start) if each.operations
            }
            advance(len(batch))
    shingles = Shingles.joined(parts)
    del parts
    place_of_row = (np.cumsum(is_first) - 1)[firsts][text_of_row]
    with Runner(threads) as runner:
        leaders = near_duplicates(runner, shingles, threshold)
    group_of_row = np.where(catalogue.keys == NO_TEXT, -1, leaders[place_of_row])
    return Duplicates(_groups(catalogue, group_of_row, place_of_row, shingles), _pairs(catalogue, services))


def _groups(
    catalogue: Catalogue, group_of_row: np.ndarray, places: np.ndarray, shingles: Shingles
) -> list[DuplicateGroup]:
    rows = np.flatnonzero((group_of_row >= 0) & (np.bincount(group_of_row + 1)[group_of_row + 1] > 1))
    members: dict[int, list[tuple[int, str]]] = {}
    openings: dict[int, str] = {}
    columns = group_of_row[rows].tolist(), places[rows].tolist(), catalogue.documents(rows)
    for group, place, document in zip(*columns, strict=True):
        members.setdefault(group, []).append((place, str(document.id)))
        if group not in openings:
            openings[group] = _opening(document)
    groups = [
        DuplicateGroup(
            "exact" if all(place == group for place, _ in each) else "near",
            tuple(name for _, name in each),
            tuple(
                1.0 if place == each[0][0] else round(similarity(shingles, each[0][0], place), 3) for place, _ in each
            ),
            openings[group],
        )
        for group, each in members.items()
    ]
    return sorted(groups, key=lambda group: -len(group.ids))


def _pairs(catalogue: Catalogue, services: dict[int, np.ndarray]) -> list[ServicePair]:
    rows, keys = list(services), list(services.values())

    @cache
    def document(service: int) -> Document:
        return catalogue.documents([rows[service]])[0]

    found = overlaps(keys, lambda service: document(service).operations)
    return [
        ServicePair(
            relation,
            (str(document(one).id), str(document(other).id)),
            (keys[one].shape[1], keys[other].shape[1]),
            shared,
        )
        for relation, one, other, shared in sorted(
            found, key=lambda each: (_ORDER[each.relation], -len(each.shared), each)
        )
    ]


def _text_of(document: Document) -> str:
    if document.kind == "matrix":  # Each term becomes one word, whatever characters it has.
        terms = sorted(line.partition("\t")[0] for line in document.fields["terms"].splitlines())
        return " ".join(map(str, keys_of(terms).tolist()))
    if document.kind == "text":
        return "\n".join(document.fields.values())
    return "\n".join([prose_of(document), *(name for _, name in typed_parameters(document))])


def _opening(document: Document) -> str:
    return " ".join(display_text(document)[: 8 * _OPENING].split())[:_OPENING]
