"""Which columns of a table are its text, and which its id."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from zlib import crc32

from stook.readers.tables.cells import MISSING, Row, unnamed
from stook.readers.tables.clues import Role, count_words, is_proper_name, is_words, name_role, name_words, word_role

_PROBED_VALUES = 200
_PHRASE_WORDS = 3
_SENTENCE_WORDS = 6
_SERIAL = re.compile(r"[A-Za-z]*[-_#]?\d+")


@dataclass(frozen=True)
class Column:
    """A column's statistics, none of which depends on the order of the rows.

    Attributes:
        rows: How many rows the table has.
        filled: How many cells have a value.
        distinct: How many values there are.
        commonest: How many cells have the commonest value.
        probe: A fair sample of the values.
    """

    name: str
    rows: int
    filled: int
    distinct: int
    commonest: int
    probe: list[str]

    @classmethod
    def of(cls, name: str, cells: list[str], rows: int) -> "Column":
        counts = {value: count for value, count in Counter(cells).items() if value.strip() not in MISSING}
        probe = heapq.nsmallest(_PROBED_VALUES, counts, key=lambda value: (crc32(value[:100].encode()), value))
        return cls(name, rows, sum(counts.values()), len(counts), max(counts.values(), default=0), probe)

    @property
    def role(self) -> Role | None:
        return name_role(self.name)

    @property
    def is_named_text(self) -> bool:
        return self.role in (Role.BODY, Role.TEXT)

    @property
    def mean_words(self) -> float:
        return fmean(map(count_words, self.probe))

    @property
    def is_varied(self) -> bool:
        """Whether values seldom repeat, leaving aside one stock phrase."""
        if self.distinct == 1:
            return self.rows == 1
        return self.distinct > 0.5 * (self.filled - self.commonest + 1)

    @property
    def holds_names(self) -> bool:
        return not self.is_named_text and fmean(map(is_proper_name, self.probe)) >= 0.8

    @property
    def could_be_text(self) -> bool:
        if self.role in (Role.LABEL, Role.ID, Role.DETAIL):
            return False
        if not self.filled:
            return self.is_named_text
        words = name_words(self.name)
        if words == ["text"]:
            return True
        if not self.is_varied and len(words) <= 3 and Role.LABEL in map(word_role, words):  # `label_text`
            return False
        return fmean(map(is_words, self.probe)) >= 0.5 and not ("name" in words and self.holds_names)

    @property
    def is_clearly_text(self) -> bool:
        """Of a column that could be text and is not blank."""
        if self.role is Role.BODY:
            return True
        if self.role is Role.TEXT:
            return self.is_varied or self.mean_words >= _SENTENCE_WORDS
        if self.is_varied:
            return self.mean_words >= _PHRASE_WORDS and not self.holds_names
        # Categories can have long names too, but not this long.
        return self.mean_words >= 2 * _SENTENCE_WORDS


def profile(rows: Sequence[Row]) -> list[Column]:
    cells: defaultdict[str, list[str]] = defaultdict(list)
    for row in rows:
        for name, cell in row.items():
            cells[name].append(cell)
    return [Column.of(name, values, len(rows)) for name, values in cells.items()]


def find_text(columns: Sequence[Column]) -> list[Column]:
    """Every column that is clearly text, or else the one that comes closest."""
    if len(columns) == 1:
        return list(columns)
    candidates = [column for column in columns if column.could_be_text]
    # A blank `text` column costs nothing, and may fill up past the sample.
    blank = [column for column in candidates if not column.filled]
    chosen = [column for column in candidates if column.filled and column.is_clearly_text]
    if not chosen:
        rest = [column for column in candidates if column.filled and (column.is_varied or not blank)]
        chosen = heapq.nlargest(1, rest, key=_promise)
    return [column for column in candidates if column in chosen or column in blank]


def find_id(columns: Sequence[Column]) -> Column | None:
    """A column called `id`; else one named like an id whose values seldom repeat; else leading serial numbers."""
    for column in columns:
        if name_words(column.name) == ["id"]:
            return column
    unique = [column for column in columns if column.distinct > 0.9 * column.filled]
    for column in unique:
        words = name_words(column.name)
        is_a_count = words[-1:] in (["number"], ["no"], ["num"]) and column is not columns[0]
        if column.role is Role.ID and not is_a_count and column.mean_words <= 1:
            return column
    if unique and (first := unique[0]) is columns[0] and first.role in (None, Role.ID):
        # Plain numbers under a name could be prices or years.
        is_numbers = first.name != unnamed(0) and all(value.isdigit() and value[0] != "0" for value in first.probe)
        if not is_numbers and first.distinct == first.filled and all(map(_SERIAL.fullmatch, first.probe)):
            return first
    return None


def _promise(column: Column) -> tuple[bool, float, str]:
    """Many values of many words, and the more so under a name for text."""
    richness = column.distinct * column.mean_words**2
    return not column.holds_names, richness * (4 if column.is_named_text else 1), column.name
