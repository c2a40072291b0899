"""Every input record, in input order, whether or not it could be clustered."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from stook.compute.packed import Packed, offsets_of
from stook.compute.spill import release
from stook.document import Document
from stook.errors import StookError
from stook.model.records import NO_ID, Batch, id_keys

_ROW_NAME = re.compile(r"(row )?([1-9][0-9]{0,17})")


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

    def size_in_bytes(self) -> int:
        return sum(batch.size_in_bytes() for batch in self.batches)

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
        found: dict[int, Document] = {}
        for number in set(numbers.tolist()):
            places = np.flatnonzero(numbers == number)
            found.update(
                zip(places.tolist(), self.batches[number].documents(wanted[places] - self.starts[number]), strict=True)
            )
        documents = list(map(found.__getitem__, range(len(wanted))))
        for row, document in zip(wanted.tolist(), documents, strict=True):
            document.id = document.id or self.name_of(row)
        return documents

    def ids(self, start: int, batch: Batch) -> Packed:
        """The id that the user knows each record of a batch by."""
        lacking = np.flatnonzero(batch.id_keys == NO_ID)
        places = np.arange(len(batch))
        places[lacking] = len(batch) + np.arange(len(lacking))
        row_names = Packed.of_texts(map(self.name_of, (start + lacking).tolist()))
        return Packed.concatenate([batch.ids(), row_names]).take(places)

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
