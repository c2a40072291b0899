"""Writing a table in each format, so that text stays text in whatever opens it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, cast, get_args

import msgspec

from stook.compute.packed import Packed
from stook.errors import StookError, import_extra
from stook.model.csv_lines import csv_lines
from stook.model.settings import Format

# What Excel shows just as it is written: 12 and -0.5, but not 007, 1.50 or a long account number.
_PLAIN_NUMBER = re.compile(r"(?=.{1,11}\Z)(0|-?(0(?=\.)|[1-9][0-9]*)(\.[0-9]*[1-9])?)")
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CELL = 1_048_576, 16_384, 32_767


class Table(NamedTuple):
    """`chunks` gives the cells some rows at a time, a column at a time, as text. A missing number is empty."""

    columns: dict[str, type]
    length: int
    chunks: Callable[[], Iterator[list[Packed]]]

    @staticmethod
    def of(columns: Mapping[str, tuple[type, Sequence[Any]]]) -> "Table":
        chunk = [cells_of(cells) for _, cells in columns.values()]
        return Table({name: kind for name, (kind, _) in columns.items()}, len(chunk[0]), lambda: iter([chunk]))

    def typed_chunks(self) -> Iterator[list[list[Any]]]:
        return (list(map(_typed, self.columns.values(), chunk)) for chunk in self.chunks())


def cells_of(values: Iterable[object]) -> Packed:
    return Packed.of_texts("" if value is None else str(value) for value in values)


def _typed(kind: type, cells: Packed) -> list[Any]:
    return cells.texts() if kind is str else [kind(cell) if cell else None for cell in cells.texts()]


def format_of(path: Path) -> Format:
    if (suffix := path.suffix.lower().removeprefix(".")) not in get_args(Format):
        raise StookError(f"Cannot tell which format {path} should have. End it in .csv, .xlsx, .jsonl or .parquet.")
    return cast(Format, suffix)


def check_format(format: Format) -> None:
    """Fail before the work and not after it."""
    if format not in get_args(Format):
        raise StookError(f"There is no format {format!r}. Choose one of: {', '.join(get_args(Format))}.")
    if format == "parquet":
        import_extra("pyarrow", "parquet", "Writing Parquet")


def write_table(table: Table, format: Format, path: Path) -> None:
    check_format(format)
    writers = {"csv": _write_csv, "xlsx": _write_excel, "jsonl": _write_json_lines, "parquet": _write_parquet}
    writers[format](table, path)


def _write_csv(table: Table, path: Path) -> None:
    with path.open("wb") as file:
        file.write(csv_lines([Packed.of_texts([name]) for name in table.columns]))
        file.writelines(map(csv_lines, table.chunks()))


def _write_json_lines(table: Table, path: Path) -> None:
    encoder = msgspec.json.Encoder()
    with path.open("wb") as file:
        for chunk in table.typed_chunks():
            file.write(
                encoder.encode_lines([dict(zip(table.columns, row, strict=True)) for row in zip(*chunk, strict=True)])
            )


def _write_parquet(table: Table, path: Path) -> None:
    import pyarrow
    from pyarrow import parquet

    types = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
    schema = pyarrow.schema([(name, types[kind]) for name, kind in table.columns.items()])
    with path.open("wb") as file, parquet.ParquetWriter(file, schema) as writer:
        for chunk in table.typed_chunks():
            writer.write_table(pyarrow.table(chunk, schema=schema))


def _write_excel(table: Table, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # XlsxWriter does not clean up after a failure, so it gets a folder of its own and never sees the real file.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(packed := BytesIO(), {"constant_memory": True, "use_zip64": True, "tmpdir": scratch})
        _fill_sheets(book, table)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    path.write_bytes(packed.getbuffer())


def _fill_sheets(book: Any, table: Table) -> None:
    """A text that is too long for a cell runs on in further columns, and rows that are too many on further sheets."""
    longest, is_numeric = [1] * len(table.columns), [True] * len(table.columns)
    for chunk in table.typed_chunks():
        for column, cells in enumerate(chunk):
            texts = [cell for cell in cells if cell and isinstance(cell, str)]
            longest[column] = max(longest[column], max(map(len, texts), default=1))
            is_numeric[column] = is_numeric[column] and all(map(_PLAIN_NUMBER.fullmatch, texts))
    pieces = [(column, start) for column, most in enumerate(longest) for start in range(0, most, _EXCEL_CELL)]
    if len(pieces) > _EXCEL_COLUMNS:
        raise StookError(f"Excel holds at most {_EXCEL_COLUMNS:,} columns. Choose another format.")
    names = list(table.columns)
    header = [names[column] + f" ({start // _EXCEL_CELL + 1})" * bool(start) for column, start in pieces]
    rows = (row for chunk in table.typed_chunks() for row in zip(*chunk, strict=True))
    for first in range(0, max(table.length, 1), _EXCEL_ROWS - 1):
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for place, name in enumerate(header):
            sheet.write_string(0, place, name)
        for number, row in zip(range(1, min(_EXCEL_ROWS, table.length - first + 1)), rows, strict=False):
            for place, (column, start) in enumerate(pieces):
                if (cell := row[column]) in (None, ""):
                    continue
                if is_numeric[column]:
                    sheet.write_number(number, place, float(cell))
                elif len(cell) > start:
                    sheet.write_string(number, place, cell[start : start + _EXCEL_CELL])
