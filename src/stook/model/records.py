"""Input records as they are stored: as cells, so that a whole column can be had without a step of Python a row."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import msgspec
import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_intdigest

from stook.compute.packed import Packed, offsets_of
from stook.document import Document, Kind, Operation

NO_ID = 0
_ID, _REST, _FIRST_COLUMN = range(3)

# The names of a record's columns, and of its fields.
_Shape = tuple[tuple[str, ...], tuple[str, ...]]


class _Rest(Struct, array_like=True, omit_defaults=True, gc=False):
    """What a table's usual row does not have. `fields` are those that do not repeat the column of their name."""

    fields: dict[str, str] = {}
    problem: str | None = None
    kind: Kind = "text"
    operations: tuple[Operation, ...] = ()
    vector: bytes = b""


_NO_REST = _Rest()
_encode, _decode_rest = msgspec.json.Encoder().encode, msgspec.json.Decoder(_Rest).decode


class Batch(Struct, frozen=True, dict=True):
    """Consecutive records.

    Attributes:
        cells: For each record in turn: its id, the rest of it as JSON if there is any, and its columns.
        starts: Where each record's cells start, and where the last one's end.
        shapes: Each distinct shape, as JSON.
        keys: The content hash of each record's text, or NO_TEXT.
        id_keys: A hash of each one's own id, or NO_ID.
        columns: The user's columns, in the order first met.
        unreadable: The positions of those that could not be read.
    """

    cells: Packed
    starts: np.ndarray
    shapes: Packed
    shape_of: np.ndarray
    keys: np.ndarray
    id_keys: np.ndarray
    columns: tuple[str, ...]
    unreadable: np.ndarray

    @staticmethod
    def of(documents: Sequence[Document], keys: np.ndarray) -> "Batch":
        shapes: dict[_Shape, int] = {}
        shape_of: list[int] = []
        cells: list[str] = []
        for each in documents:
            columns = each.columns
            shape_of.append(shapes.setdefault((tuple(columns), tuple(each.fields)), len(shapes)))
            is_usual = each.kind == "text" and each.problem is None and not (each.vector or each.operations)
            cells += each.id or "", "" if is_usual and each.fields.items() <= columns.items() else _rest_of(each)
            cells += columns.values()
        numbers, widths = np.array(shape_of, np.uint32), np.array([len(names) for names, _ in shapes], np.int64)
        return Batch(
            Packed.of_texts(cells),
            offsets_of(_FIRST_COLUMN + widths[numbers]),
            Packed.of(list(map(_encode, shapes))),
            numbers,
            keys,
            id_keys([each.id for each in documents]),
            tuple(dict.fromkeys(name for names, _ in shapes for name in names)),
            np.flatnonzero([each.problem is not None for each in documents]),
        )

    def __len__(self) -> int:
        return len(self.keys)

    def size_in_bytes(self) -> int:
        return len(self.cells.data)

    def sizes(self) -> np.ndarray:
        """The bytes of each record."""
        sizes: np.ndarray = np.diff(self.cells.offsets[self.starts])
        return sizes

    def ids(self) -> Packed:
        """Each record's own id, or nothing."""
        return self.cells.take(self.starts[:-1] + _ID)

    def column(self, name: str) -> Packed:
        """Each record's cell in a column, or nothing if it lacks that column."""
        if name not in self._names:
            return self.cells.take(np.full(len(self), -1))
        places = np.array([each.get(name, -1) for each in self._places], np.int64)[self.shape_of]
        return self.cells.take(np.where(places < 0, -1, self.starts[:-1] + places))

    def take(self, positions: np.ndarray) -> "Batch":
        return Batch.of(self.documents(positions), self.keys[positions])

    def documents(self, positions: np.ndarray) -> list[Document]:
        starts = self.starts[positions]
        widths = self.starts[positions + 1] - starts
        bounds = offsets_of(widths)
        cells = self.cells.take(np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(widths)).texts()
        documents = []
        for (start, stop), shape in zip(pairwise(bounds.tolist()), self.shape_of[positions].tolist(), strict=True):
            column_names, field_names = self._shapes[shape]
            columns = dict(zip(column_names, cells[start + _FIRST_COLUMN : stop]))  # noqa: B905 (a keyword is slow)
            rest = _decode_rest(cells[start + _REST]) if cells[start + _REST] else _NO_REST
            fields = {name: rest.fields[name] if name in rest.fields else columns[name] for name in field_names}
            name = cells[start + _ID] or None
            documents.append(Document(name, fields, columns, rest.problem, rest.kind, rest.operations, rest.vector))
        return documents

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(self.columns)

    @cached_property
    def _shapes(self) -> list[_Shape]:
        return list(map(msgspec.json.Decoder(_Shape).decode, self.shapes))

    @cached_property
    def _places(self) -> list[dict[str, int]]:
        return [{name: place for place, name in enumerate(names, _FIRST_COLUMN)} for names, _ in self._shapes]


def id_keys(ids: Iterable[str | None]) -> np.ndarray:
    return np.array([xxh3_64_intdigest(each.encode(errors="replace")) if each else NO_ID for each in ids], np.uint64)


def _rest_of(each: Document) -> str:
    own = {name: text for name, text in each.fields.items() if text != each.columns.get(name)}
    return _encode(_Rest(own, each.problem, each.kind, each.operations, each.vector)).decode()
