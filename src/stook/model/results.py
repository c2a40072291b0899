"""A model's results, as rows for Python and as the tables in its folder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from msgspec import Struct

from stook.compute.packed import Packed
from stook.features.texts import NO_TEXT
from stook.model.catalogue import Catalogue
from stook.model.intake import Reading
from stook.model.records import Batch
from stook.model.rule import NO_CLUSTER
from stook.model.state import Naming, Placed, State
from stook.model.summary import Tally, tally
from stook.model.tables import Table, cells_of

Status = Literal["ok", "empty", "unreadable"]
_OWN_COLUMNS: dict[str, type] = {"id": str, "cluster": int, "label": str, "confidence": float, "status": str}
_REASON = "reason"
_MOST_CELLS_A_CHUNK = 1 << 22


class Assignment(NamedTuple):
    """Where one input record went. Only an `ok` one has a cluster, and only an `unreadable` one a reason."""

    id: str
    cluster: int | None
    label: str
    confidence: float | None
    status: Status
    reason: str


class Cluster(NamedTuple):
    """`groups` label the groups that hold it, widest first. `examples` are its most typical documents' ids."""

    id: int
    label: str
    size: int
    keywords: tuple[str, ...]
    groups: tuple[str, ...]
    examples: tuple[str, ...]
    stability: float | None


class Edited(Struct, frozen=True):
    """What an edit did, in words, and the clusters that it made or changed."""

    change: str
    clusters: list[Cluster]


@dataclass(frozen=True)
class Assigned:
    """Some records, and where their texts are placed."""

    catalogue: Catalogue
    reading: Reading
    placed: Placed
    names: Mapping[int, Naming]

    def __iter__(self) -> Iterator[Assignment]:
        for start, batch in self.catalogue.each_batch():
            columns = (column.values() for column in self._columns(batch))
            yield from map(Assignment, self.catalogue.ids(start, batch).texts(), *columns)

    def tally(self) -> Tally:
        return tally(self.catalogue, self.reading)

    def sizes(self) -> list[tuple[int, int]]:
        """The clusters that have any of the rows, and how many, the most first."""
        rows = np.bincount(self.placed.at(self.catalogue.keys).clusters)
        return [(each, int(rows[each])) for each in np.argsort(-rows, kind="stable").tolist() if each and rows[each]]

    def table(self) -> Table:
        """Stook's columns, then the user's, and last the reasons if any record was unreadable."""
        # A column called `id` is ours already, unless some rows took their ids from another.
        theirs = [
            name for name in self.catalogue.columns if name.casefold() != "id" or self.reading.id_columns != (name,)
        ]
        last = [_REASON] if any(len(batch.unreadable) for batch in self.catalogue.batches) else []
        header = [*_apart_from({*_OWN_COLUMNS, *last}, theirs), *last]

        def chunks() -> Iterator[list[Packed]]:
            for start, batch in _in_chunks(self.catalogue, len(header)):
                *own, reasons = (column.cells() for column in self._columns(batch))
                yield [self.catalogue.ids(start, batch), *own, *map(batch.column, theirs), *[reasons] * len(last)]

        return Table({**_OWN_COLUMNS, **dict.fromkeys(header, str)}, len(self.catalogue), chunks)

    def _columns(self, batch: Batch) -> list["_Coded"]:
        """The fields of an Assignment after its id."""
        here, is_textless = self.placed.at(batch.keys), batch.keys == NO_TEXT
        ids, places = np.unique(here.clusters, return_inverse=True)
        thousandths = np.where(is_textless, -1, np.rint(1000 * here.confidences.astype(float)))
        thousandths, ranks = np.unique(thousandths, return_inverse=True)
        statuses, faults = is_textless.astype(np.intp), np.zeros(len(batch), np.intp)
        statuses[batch.unreadable], faults[batch.unreadable] = 2, 1 + np.arange(len(batch.unreadable))
        return [
            _Coded([None if each == NO_CLUSTER else each for each in ids.tolist()], places),
            _Coded(["" if each == NO_CLUSTER else self.names[each].label for each in ids.tolist()], places),
            _Coded([None if each < 0 else each / 1000 for each in thousandths.tolist()], ranks),
            _Coded(get_args(Status), statuses),
            _Coded(["", *(each.problem for each in batch.documents(batch.unreadable))], faults),
        ]


class _Coded(NamedTuple):
    """A column with few distinct values."""

    distinct: Sequence[Any]
    codes: np.ndarray

    def values(self) -> list[Any]:
        return list(map(self.distinct.__getitem__, self.codes.tolist()))

    def cells(self) -> Packed:
        return cells_of(self.distinct).take(self.codes)


def _in_chunks(catalogue: Catalogue, width: int) -> Iterator[tuple[int, Batch]]:
    """Each row gets every column that any record has, so a ragged batch is far larger written than held."""
    for start, batch in catalogue.each_batch():
        rows = max(_MOST_CELLS_A_CHUNK, 2 * len(batch.cells)) // max(width, 1) + 1
        for first in range(0, len(batch), rows):
            yield (
                start + first,
                batch if len(batch) <= rows else batch.take(np.arange(len(batch))[first : first + rows]),
            )


def assignments_of(state: State) -> Assigned:
    return Assigned(state.catalogue, state.reading, state.placed, state.names)


def clusters_of(state: State, ids: Iterable[int]) -> list[Cluster]:
    paths = state.tree.paths()

    def described(cluster: int) -> Cluster:
        naming, size = state.names[cluster], state.sizes[cluster]
        examples = tuple(str(document.id) for document in state.examples(cluster))
        return Cluster(cluster, naming.label, size, naming.keywords, paths[cluster], examples, naming.stability)

    return list(map(described, sorted(ids)))


def edit_between(before: State, after: State) -> Edited:
    is_undo = len(after.changes) < len(before.changes)
    change = f"undid: {before.changes[-1].description}" if is_undo else after.changes[-1].description
    changed = (
        cluster
        for cluster, naming in after.names.items()
        if naming != before.names.get(cluster) or after.sizes[cluster] != before.sizes[cluster]
    )
    return Edited(change, clusters_of(after, changed))


def cluster_table(state: State) -> Table:
    clusters = clusters_of(state, state.names)
    total = max(1, sum(each.size for each in clusters))
    columns: dict[str, tuple[type, list[Any]]] = {
        "cluster": (int, [each.id for each in clusters]),
        "label": (str, [each.label for each in clusters]),
        "size": (int, [each.size for each in clusters]),
        "share": (float, [round(each.size / total, 4) for each in clusters]),
        "group": (str, [" > ".join(each.groups) for each in clusters]),
        "keywords": (str, [", ".join(each.keywords) for each in clusters]),
        "examples": (str, [", ".join(each.examples) for each in clusters]),
    }
    if any(each.stability is not None for each in clusters):
        columns["stability"] = float, [each.stability and round(each.stability, 3) for each in clusters]
    return Table.of(columns)


def _apart_from(reserved: set[str], names: list[str]) -> Iterator[str]:
    """The user's column names, with `input_` before any that Stook uses, in whatever case."""
    taken = {*reserved, *map(str.casefold, names)}
    for name in names:
        if name.casefold() in reserved:
            while name.casefold() in taken:
                name = f"input_{name}"
            taken.add(name.casefold())
        yield name
