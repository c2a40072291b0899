"""CSV and TSV, in whichever dialect."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice

from stook.errors import UnreadableError
from stook.readers.context import Findings, ReadOptions
from stook.readers.source import Source
from stook.readers.stretches import WHOLE_LINES, in_stretches
from stook.readers.tables.cells import BrokenRow, Row, RowStream
from stook.readers.tables.clues import is_words, name_role, name_words, names_text
from stook.readers.tables.header import HEAD_ROWS, Cells, Layout, extent, find_header
from stook.readers.text import decoding_of

_DELIMITERS = "\t,;|"
# The delimiter of a table with one column, whose commas are part of the text.
_NO_DELIMITER = "\uffff"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.I)
_HEAD_LINES = 2000


@dataclass(frozen=True)
class Dialect:
    """Attributes:
    padded: Whether a space follows each delimiter.
    quoted: Whether quotes enclose cells, rather than being part of the text.
    width: How many columns the header names; 0 without one.
    """

    delimiter: str
    padded: bool = False
    quoted: bool = True
    width: int = 0

    def parse(self, lines: Iterable[str], strict: bool = False) -> Iterator[Cells]:
        csv.field_size_limit(2**31 - 1)  # The module has no limit for one reader, and its own is 128 kB.
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            skipinitialspace=self.padded,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            strict=strict,
        )

    def head(self, lines: list[str]) -> list[Cells]:
        return list(islice(self.parse(lines), HEAD_ROWS))

    def whole_rows(self) -> re.Pattern[bytes] | None:
        """Matches rows for as long as their quotes are beyond doubt."""
        if not self.quoted:
            return WHOLE_LINES
        if self.padded or not (self.delimiter.isascii() or self.delimiter == _NO_DELIMITER):
            return None
        edges = re.escape(self.delimiter.encode("ascii", "ignore")) + rb"\r\n"
        quoted_cell = rb'(?<![^%s])"(?:[^"]++|"")*+"(?![^%s])' % (edges, edges)
        inch_mark = rb'(?<=[^%s\xbf])"' % edges  # \xbf ends a byte order mark, after which a quote may open a cell.
        return re.compile(rb'(?:(?:[^"\n]++|%s|%s)*+\n)++' % (quoted_cell, inch_mark))


def delimited_rows(source: Source, options: ReadOptions, findings: Findings) -> RowStream:
    decoding = decoding_of(source, newline="")
    with io.TextIOWrapper(source.open(), **decoding) as stream:
        head = list(islice(stream, _HEAD_LINES))
        if declared := head and _DECLARATION.fullmatch(head[0]):
            del head[0]
        dialect = _dialect(head, declared[1] if declared else _find_delimiter(head))
        grid = _grid(chain(head, stream), dialect, first_line=1 + bool(declared))
        layout = Layout.of(list(islice(grid, HEAD_ROWS)), source.name, options, findings)
    reader = partial(_rows, dialect, layout, bool(declared))
    return in_stretches(source, reader, findings, dialect.whole_rows(), **decoding)


def _rows(
    dialect: Dialect, layout: Layout, is_declared: bool, lines: Iterable[str], first_line: int, findings: Findings
) -> Iterator[Row | BrokenRow]:
    declarations, leading = (int(is_declared), layout.leading) if first_line == 1 else (0, 0)
    grid = _grid(islice(lines, declarations, None), dialect, first_line + declarations)
    return layout.rows(islice(grid, leading, None), findings)


def _find_delimiter(lines: list[str]) -> str:
    first = next((line.strip() for line in lines if line.strip()), "").strip('"')
    if first.isalpha() and first.islower() and names_text(first):  # A capitalised word could be a title row.
        return _NO_DELIMITER
    has_one_name = find_header(Dialect(_NO_DELIMITER).head(lines)) is not None
    merits = {delimiter: _merit(lines, delimiter, has_one_name) for delimiter in _DELIMITERS}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best] else _NO_DELIMITER


def _merit(lines: list[str], delimiter: str, has_one_name: bool) -> float:
    """How well a delimiter makes a table of the lines; 0 if they are better taken as one column."""
    head = Dialect(delimiter).head(lines)
    if all(len(cells) <= 1 for cells in head):
        return 0
    index = find_header(head)
    rows = [cells for cells in head[index:] if extent(cells)]
    if not rows:
        return 0
    width, count = Counter(map(len, rows)).most_common(1)[0]
    regularity = count / len(rows) if width > 1 else 0
    # Punctuation has words before it and a space after it.
    split = [cells for cells in rows if len(cells) > 1]
    is_punctuation = all(is_words(cells[0]) and cells[1].startswith(" ") for cells in split)
    if index is not None and len(header := head[index]) > 1:
        usual_names = sum(name_role(name.strip()) is not None and len(name_words(name)) <= 2 for name in header)
        # Among the pieces of a sentence, one or two may happen to look like names.
        is_named = usual_names > is_punctuation and (regularity >= 0.6 or 2 * usual_names >= len(header))
        if is_named or (regularity >= 0.6 and not is_punctuation):
            return 1 + regularity + usual_names
    if is_punctuation or regularity < (0.95 if has_one_name else 0.8):
        return 0
    return regularity


def _dialect(lines: list[str], delimiter: str) -> Dialect:
    dialect = Dialect(delimiter)
    if delimiter == "\t" and _has_bare_quotes(lines):
        dialect = replace(dialect, quoted=False)
    head = dialect.head(lines)
    if (index := find_header(head)) is None:
        return dialect
    header = head[index]
    padded = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    return replace(dialect, padded=padded, width=len(header))


def _has_bare_quotes(lines: list[str]) -> bool:
    """Many programs write TSV with no quoting at all: each line is a whole row, and a text may open with a quote."""
    rows = [line.rstrip("\r\n").split("\t") for line in lines if line.strip()]
    opened = [cell for cells in rows for cell in cells if cell.startswith('"')]
    return len(set(map(len, rows))) == 1 and any(len(cell) < 2 or not cell.endswith('"') for cell in opened)


def _grid(lines: Iterator[str], dialect: Dialect, first_line: int) -> Iterator[Cells]:
    record: list[str] = []  # The lines of the row being parsed.

    def remembered() -> Iterator[str]:
        for line in lines:
            record.append(line.removeprefix("\ufeff"))  # Files that were joined keep their byte order marks.
            yield record[-1]

    rows = dialect.parse(remembered(), strict=True)
    number, width = first_line, dialect.width
    while True:
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error:
            cells = _typed_by_hand(record, dialect, number)
        yield _rejoined(cells, dialect) if len(cells) > width > 0 else cells
        number += len(record)
        record.clear()


def _typed_by_hand(record: list[str], dialect: Dialect, number: int) -> Cells:
    """A row with stray quotes, which is safe to read as long as they pair up within one line."""
    line = record[0].replace('\\"', '""')  # as Spark and MySQL write a quote
    if len(record) > 1 or line.count('"') % 2:
        raise UnreadableError(
            f'the row on line {number} has a quote that is not closed. Close it, or write a quote inside a cell as ""'
        )
    if dialect.delimiter == _NO_DELIMITER:
        return [record[0].rstrip("\r\n")]
    return next(dialect.parse([line]))


def _rejoined(cells: Cells, dialect: Dialect) -> Cells:
    """Mend a row that is too long because a text with commas in it was not quoted."""
    surplus = len(cells) - dialect.width
    joined = cells[:1]
    for cell in cells[1:]:
        if surplus and cell.startswith(" "):
            joined[-1] += dialect.delimiter + cell
            surplus -= 1
        else:
            joined.append(cell)
    return joined
