"""Rows to documents: choose the columns from a sample, then stream."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from stook.document import Document
from stook.errors import StookError, UnreadableError
from stook.readers.context import Findings, ReadOptions
from stook.readers.stretches import DocumentStream, Unread, runs
from stook.readers.tables.cells import MISSING, BrokenRow, Row, RowStream
from stook.readers.tables.columns import Column, find_id, find_text, profile

_Rows = Iterator[Row | BrokenRow]

SAMPLE_ROWS = 25_000
# A sorted table can open with nothing but blanks or one stock phrase. The sample then grows, up to this size.
LARGEST_SAMPLE_ROWS = 400_000
# A wide table's sample has fewer rows, so that it fits in memory.
LARGEST_SAMPLE_CELLS = 1 << 23
_MEASURED_ROWS = 20


def to_documents(rows: RowStream, table: str, options: ReadOptions, findings: Findings) -> DocumentStream:
    """A document for each row. `table` is what messages call the table."""
    pieces: Iterator[_Rows | Unread[Row | BrokenRow]] = runs(rows)
    sample, rest_of_piece, columns = _sample(pieces, options, findings)
    if not sample:
        findings.notes.append(f"{table} has no rows.")
        return
    text_names, id_name = _choose(columns, table, options) if columns else ([], "")
    findings.text_columns.extend(name for name in text_names if name not in findings.text_columns)
    if id_name and id_name not in findings.id_columns:
        findings.id_columns.append(id_name)

    documents = partial(_documents, text_names, id_name)
    yield from documents(sample)
    del sample, columns
    for piece in chain([rest_of_piece], pieces):
        yield from [piece.then(documents)] if isinstance(piece, Unread) else documents(piece)


def _documents(text_names: list[str], id_name: str, rows: Iterable[Row | BrokenRow]) -> Iterator[Document]:
    for row in rows:
        if isinstance(row, BrokenRow):
            yield Document(None, problem=row.problem)
            continue
        fields = {}
        for name in text_names:
            cell = row.get(name, "")
            fields[name] = "" if cell in MISSING else cell
        yield Document((row.get(id_name, "").strip() or None) if id_name else None, fields, row)


def match_name(wanted: str, names: Sequence[str]) -> str | None:
    """The column that a user means, who may not have typed its case or spacing."""
    if wanted in names:
        return wanted
    return next((name for name in names if name.casefold().split() == wanted.casefold().split()), None)


def _sample(
    pieces: Iterator[_Rows | Unread[Row | BrokenRow]], options: ReadOptions, findings: Findings
) -> tuple[list[Row | BrokenRow], _Rows, list[Column]]:
    """The first rows, what is left of the last piece that they came from, and their columns."""
    sample: list[Row | BrokenRow] = []
    rows: _Rows = iter(())

    def grow_to(size: int) -> None:
        nonlocal rows
        sample.extend(islice(rows, size - len(sample)))
        while len(sample) < size and (piece := next(pieces, None)):
            rows = piece.read(findings) if isinstance(piece, Unread) else piece
            sample.extend(islice(rows, size - len(sample)))

    grow_to(min(_MEASURED_ROWS, SAMPLE_ROWS))
    width = max([1, *map(len, sample)])
    largest = min(LARGEST_SAMPLE_ROWS, max(_MEASURED_ROWS, LARGEST_SAMPLE_CELLS // width))
    size = min(SAMPLE_ROWS, largest)
    while True:
        grow_to(size)
        columns = profile([row for row in sample if isinstance(row, dict)])
        if len(sample) < size or size == largest or _is_conclusive(columns, options):
            return sample, rows, columns
        size = min(4 * size, largest)


def _is_conclusive(columns: list[Column], options: ReadOptions) -> bool:
    names = [column.name for column in columns]
    if not all(match_name(wanted, names) for wanted in (*options.text, options.id) if wanted):
        return False
    return bool(options.text) or any(
        len(columns) == 1 or (column.distinct > 1 and (column.is_varied or column.is_clearly_text))
        for column in find_text(columns)
    )


def _choose(columns: list[Column], table: str, options: ReadOptions) -> tuple[list[str], str]:
    names = [column.name for column in columns]
    listing = ", ".join(map(repr, names[:50])) + (", ..." if len(names) > 50 else "")

    def named(wanted: str, flag: str) -> str:
        if name := match_name(wanted, names):
            return name
        raise StookError(f"{table} has no column {wanted!r}. Give {flag} one of its columns: {listing}.")

    id_name = named(options.id, "--id") if options.id else ""
    if options.text:
        text_names = [named(wanted, "--text") for wanted in options.text]
    else:
        text_names = [name for wanted in options.likely_text if (name := match_name(wanted, names))]
        if not text_names or len(text_names) < len(options.likely_text):
            found = find_text(columns)
            text_names += [column.name for column in found if column.name != id_name or len(found) == 1]
    if not text_names:
        raise UnreadableError(f"no column looks like text. Name one with --text: {listing}")
    if not id_name and (id_column := find_id([column for column in columns if column.name not in text_names])):
        id_name = id_column.name
    return list(dict.fromkeys(text_names)), id_name
