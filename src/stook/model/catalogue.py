"""Every input record, in input order, whether or not it could be clustered."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import msgspec
import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_intdigest

from stook.compute.packed import Packed, offsets_of
from stook.compute.spill import release
from stook.document import Document, Kind, Operation
from stook.errors import StookError

NO_ID = 0
_ROW_NAME = re.compile(r"(row )?([1-9][0-9]{0,17})")


class Record(Struct, array_like=True, omit_defaults=True, gc=False):
    """A Document as it is stored. A field that only repeats the column of its name is None."""

    id: str | None
    fields: dict[str, str | None]
    columns: dict[str, str] = {}
    problem: str | None = None
    kind: Kind = "text"
    operations: tuple[Operation, ...] = ()
    vector: bytes = b""

    def document(self) -> Document:
        columns = self.columns
        fields = {name: columns[name] if text is None else text for name, text in self.fields.items()}
        return Document(self.id, fields, columns, self.problem, self.kind, self.operations, self.vector)


_encoder, _decoder = msgspec.json.Encoder(), msgspec.json.Decoder(Record)


class Batch(Struct, frozen=True):
    """Consecutive records.

    Attributes:
        lines: A line of JSON for each.
        keys: The content hash of each one's text, or NO_TEXT.
        id_keys: A hash of each one's own id, or NO_ID.
        columns: The user's columns, in the order first met.
        unreadable: The positions of those that could not be read.
    """

    lines: Packed
    keys: np.ndarray
    id_keys: np.ndarray
    columns: tuple[str, ...]
    unreadable: np.ndarray

    @staticmethod
    def of(documents: Sequence[Document], keys: np.ndarray) -> "Batch":
        records = [
            Record(
                each.id,
                {name: None if text == each.columns.get(name) else text for name, text in each.fields.items()},
                each.columns,
                each.problem,
                each.kind,
                each.operations,
                each.vector,
            )
            for each in documents
        ]
        data = np.frombuffer(bytearray(_encoder.encode_lines(records)), np.uint8)
        layouts = dict.fromkeys([tuple(each.columns) for each in documents])
        return Batch(
            Packed(data, np.append(0, np.flatnonzero(data == ord("\n")) + 1)),
            keys,
            id_keys([each.id for each in documents]),
            tuple(dict.fromkeys(name for layout in layouts for name in layout)),
            np.flatnonzero([each.problem is not None for each in documents]),
        )

    def __len__(self) -> int:
        return len(self.keys)

    def records(self) -> list[Record]:
        """Each record's id, columns and problem, for half the cost of whole documents."""
        return _decoder.decode_lines(self.lines.data.data)

    def documents(self) -> list[Document]:
        return [record.document() for record in self.records()]


class Catalogue(Struct, frozen=True, dict=True):
    """A *row* is a record's position, from 0.

    Attributes:
        plain_rows: How many leading rows came without any ids, and so go by their bare number. Later rows that lack
            an id are called "row 7", which cannot be taken for the id 7.
    """

    batches: tuple[Batch, ...]
    plain_rows: int

    def __len__(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def starts(self) -> np.ndarray:
        return offsets_of([len(batch) for batch in self.batches])

    @cached_property
    def keys(self) -> np.ndarray:
        return np.concatenate([np.zeros(0, np.uint64), *(batch.keys for batch in self.batches)])

    @cached_property
    def id_keys(self) -> np.ndarray:
        return np.concatenate([batch.id_keys for batch in self.batches])

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for batch in self.batches for name in batch.columns))

    @cached_property
    def _by_key(self) -> np.ndarray:
        return np.argsort(self.keys, kind="stable")

    def each_batch(self) -> Iterator[tuple[int, Batch]]:
        """Each batch with its first row. What was read of one is let go before the next."""
        for start, batch in zip(self.starts.tolist(), self.batches, strict=False):
            yield start, batch
            release()

    def documents(self, rows: Iterable[int]) -> list[Document]:
        """The records in some rows, each with the id that the user knows it by."""
        wanted = np.fromiter(rows, np.int64)
        numbers = self.starts.searchsorted(wanted, "right") - 1
        documents = []
        for row, number, position in zip(
            wanted.tolist(), numbers.tolist(), (wanted - self.starts[numbers]).tolist(), strict=True
        ):
            document = _decoder.decode(self.batches[number].lines[position]).document()
            document.id = document.id or self.name_of(row)
            documents.append(document)
        return documents

    def name_of(self, row: int) -> str:
        """The id of a row that has none of its own."""
        return str(row + 1) if row < self.plain_rows else f"row {row + 1}"

    def first_rows(self, keys: np.ndarray) -> np.ndarray:
        """The first row that has each of some texts."""
        rows: np.ndarray = self._by_key[self.keys.searchsorted(keys, sorter=self._by_key)]
        return rows

    def rows_with(self, key: int) -> np.ndarray:
        """Every row that has one text."""
        low, high = (self.keys.searchsorted(np.uint64(key), side, self._by_key) for side in ("left", "right"))
        return self._by_key[low:high]

    def row_named(self, name: str) -> int:
        """The row that an id names. "row 7" names the seventh, whatever its id."""
        rows = np.flatnonzero(self.id_keys == id_keys([name])[0]).tolist()
        match = _ROW_NAME.fullmatch(name)
        if match and int(match[2]) <= (len(self) if match[1] and not rows else self.plain_rows):
            rows.insert(0, int(match[2]) - 1)
        if not rows:
            raise StookError(f"No document has the id {name!r}.")
        if len(set(self.keys[rows].tolist())) > 1:
            choices = ", ".join(f"'row {row + 1}'" for row in rows[:10])
            raise StookError(f"{len(rows)} different documents have the id {name!r}. Name one by its row: {choices}.")
        return int(rows[0])

    def followed_by(self, batches: Sequence[Batch]) -> "Catalogue":
        batches = (*self.batches, *batches)
        has_ids = any(batch.id_keys.any() for batch in batches)
        return Catalogue(batches, self.plain_rows if has_ids else sum(map(len, batches)))


def id_keys(ids: Iterable[str | None]) -> np.ndarray:
    return np.array([xxh3_64_intdigest(each.encode(errors="replace")) if each else NO_ID for each in ids], np.uint64)
