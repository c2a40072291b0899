"""Dates and categories among the user's cells, and exact counts by them. Cells come a batch at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from stook.describe.dates import NO_DAY, both_ways, without_time

Order = Literal["day first", "month first"]

_MOST_CATEGORIES = 250
_LONGEST_CATEGORY = 100
_LEAST_DATED = 0.9  # of the cells that are not blank
_PATIENCE = 200  # cells that are no dates, before a column is given up


class Categories(NamedTuple):
    """`codes` has each row's place in `values`, which go from the commonest down. A blank is a value too."""

    column: str
    values: list[str]
    codes: np.ndarray


class Dates(NamedTuple):
    """Each row's day since 1970, or NO_DAY. `order` is set if the column can be read in two ways, and this is one."""

    column: str
    days: np.ndarray
    order: Order | None


class Survey:
    """Follows some columns for as long as each could still hold dates or categories."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._categories = {name: _CategoryReader() for name in columns}
        self._dates = {name: _DateReader() for name in columns}

    @property
    def columns(self) -> list[str]:
        """Those whose cells `add` still needs."""
        return list(self._categories | self._dates)

    def add(self, cells: Mapping[str, Sequence[str]]) -> None:
        self._categories = {name: each for name, each in self._categories.items() if each.accepts(cells[name])}
        self._dates = {name: each for name, each in self._dates.items() if each.accepts(cells[name])}

    def dates(self) -> list[Dates]:
        return [dates for name, reader in self._dates.items() for dates in reader.readings(name)]

    def categories(self) -> list[Categories]:
        dated = {each.column for each in self.dates()}
        found = [reader.categories(name) for name, reader in self._categories.items() if name not in dated]
        return [each for each in found if 2 <= len(each.values) <= len(each.codes) / 2]


def categories_of(column: str, cells: Sequence[str]) -> Categories:
    """Cells that are known to be categories, however many there are."""
    reader = _CategoryReader()
    reader.add(cells)
    return reader.categories(column)


def cross_counts(clusters: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """A row of (cluster, code, count) for each pair that occurs. Negative codes are left out."""
    width = int(codes.max(initial=0)) + 1
    pairs, counts = np.unique((clusters.astype(np.int64) * width + codes)[codes >= 0], return_counts=True)
    return np.column_stack([pairs // width, pairs % width, counts])


class _CategoryReader:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._codes = [np.zeros(0, np.int32)]

    def add(self, cells: Sequence[str]) -> None:
        numbers = {cell: self._numbers.setdefault(cell.strip(), len(self._numbers)) for cell in dict.fromkeys(cells)}
        self._codes.append(np.fromiter(map(numbers.__getitem__, cells), np.int32, len(cells)))

    def accepts(self, cells: Sequence[str]) -> bool:
        if max(map(len, cells), default=0) > _LONGEST_CATEGORY:
            return False
        self.add(cells)
        return len(self._numbers) <= _MOST_CATEGORIES

    def categories(self, column: str) -> Categories:
        codes, values = np.concatenate(self._codes), list(self._numbers)
        counts = np.bincount(codes).tolist()
        order = sorted(range(len(values)), key=lambda at: (-counts[at], values[at]))
        return Categories(column, [values[at] for at in order], np.argsort(order)[codes])


class _DateReader:
    def __init__(self) -> None:
        self._days = [np.zeros((0, 2), np.int32)]
        self._filled = self._misses = 0

    def accepts(self, cells: Sequence[str]) -> bool:
        known: dict[str, tuple[int, int]] = {"": (NO_DAY, NO_DAY)}
        days = []
        for cell in cells:
            text = without_time(cell)
            days.append(known.get(text) or known.setdefault(text, both_ways(text)))
            self._filled += bool(text)
            self._misses += bool(text) and days[-1] == known[""]
            if self._misses > max(_PATIENCE, self._filled / 2):
                return False
        self._days.append(np.array(days, np.int32).reshape(-1, 2))
        return True

    def readings(self, column: str) -> Iterator[Dates]:
        """One reading if the cells settle the order, and both if they do not or contradict each other."""
        day_first, month_first = np.concatenate(self._days).T
        if not self._filled or self._misses > (1 - _LEAST_DATED) * self._filled:
            return
        only_day_first = ((day_first != NO_DAY) & (month_first == NO_DAY)).any()
        only_month_first = ((month_first != NO_DAY) & (day_first == NO_DAY)).any()
        if only_day_first == only_month_first and not np.array_equal(day_first, month_first):
            yield Dates(column, day_first, "day first")
            yield Dates(column, month_first, "month first")
        else:
            yield Dates(column, month_first if only_month_first else day_first, None)
