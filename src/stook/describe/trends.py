"""Dates and categories among the user's cells, and exact counts by them. Cells come a batch at a time."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Literal, NamedTuple

import numpy as np

Unit = Literal["day", "week", "month", "quarter", "year"]
Order = Literal["day first", "month first"]

NO_DAY = -(1 << 30)

_MOST_CATEGORIES = 250
_LONGEST_CATEGORY = 100
_LEAST_DATED = 0.9  # of the cells that are not blank
_PATIENCE = 200  # cells that are no dates, before a column is given up
_PERIODS = range(2, 401)

_EPOCH = date(1970, 1, 1).toordinal()
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:end]: number for number, name in enumerate(_MONTHS.split(), 1) for end in (3, 4, None)}
_TIME = re.compile(r"(?:T|,?\s+(?:at )?)\d{1,2}:\d\d.*")
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?"
_PLAIN_FORMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})[-/.年]\s?(?P<month>\d\d?)[-/.月]\s?(?P<day>\d\d?)日?",
        _WEEKDAY + r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- ](?P<month>[a-z]{3,9})[.,]?[- ](?P<year>\d{4}|\d\d)",
        _WEEKDAY + r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
    )
]
# With a short year and dashes or dots, 01-02-03 could also start with its year, or be a version.
_EITHER_ORDER = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})|(\d\d?)/(\d\d?)/(\d\d)")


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


def calendars(days: np.ndarray) -> dict[Unit, np.ndarray]:
    """For each unit with a readable number of periods, the day that each starts on, and the day after the last."""
    first, last = (np.datetime64(int(each), "D") for each in (days[days != NO_DAY].min(), days.max()))

    def months(step: int) -> np.ndarray:
        low, high = (each.astype("datetime64[M]").astype(int) // step for each in (first, last))
        return (np.arange(low, high + 2) * step).astype("datetime64[M]").astype("datetime64[D]").astype(int)

    low, high = first.astype(int), last.astype(int)
    monday = low - (low + 3) % 7  # 1970 began on a Thursday
    bounds: dict[Unit, np.ndarray] = {
        "day": np.arange(low, high + 2),
        "week": np.arange(monday, high + 8, 7),
        "month": months(1),
        "quarter": months(3),
        "year": months(12),
    }
    return {unit: each for unit, each in bounds.items() if len(each) - 1 in _PERIODS} or {"year": bounds["year"]}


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
            text = _TIME.sub("", cell[:60]).strip()
            days.append(known.get(text) or known.setdefault(text, _both_ways(text)))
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


def _both_ways(text: str) -> tuple[int, int]:
    """The day that a text names if the day comes before the month, and if it comes after."""
    if match := _EITHER_ORDER.fullmatch(text):
        first, second, year = filter(None, match.groups())
        return _day(year, second, first), _day(year, first, second)
    for form in _PLAIN_FORMS:
        if match := form.fullmatch(text):
            day = _day(match["year"], match["month"], match["day"])
            return day, day
    return NO_DAY, NO_DAY


def _day(year: str, month: str, day: str) -> int:
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000  # POSIX's rule
    with suppress(ValueError):
        # Exports write 0001-01-01 or 9999-12-31 for "never".
        if 1500 <= century + int(year) < 2200:
            return (
                date(century + int(year), _MONTH_NUMBERS.get(month.lower()) or int(month), int(day)).toordinal()
                - _EPOCH
            )
    return NO_DAY
