"""Writing a table in each format, so that text stays text in whatever opens it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, cast, get_args

import msgspec

from stook.errors import StookError, import_extra
from stook.model.settings import Format

# A spreadsheet runs a cell that starts like this as a formula, unless it is a number.
_FORMULA_STARTS = frozenset("=+-@\t\r")
_NUMBER = re.compile(r"[-+]?(\d[\d,.]*|\.\d+)([eE][-+]?\d+)?%?|-")  # a lone dash stands for none
# What Excel shows just as it is written: 12 and -0.5, but not 007, 1.50 or a long account number.
_PLAIN_NUMBER = re.compile(r"(?=.{1,11}\Z)(0|-?(0(?=\.)|[1-9][0-9]*)(\.[0-9]*[1-9])?)")
_CSV_ROWS = 2048  # at a time, so that they stay in the processor's cache
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CELL = 1_048_576, 16_384, 32_767


class Table(NamedTuple):
    """`chunks` gives the cells some rows at a time, as a list for each column. A missing number is None."""

    columns: dict[str, type]
    length: int
    chunks: Callable[[], Iterator[list[list[Any]]]]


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
    """Column by column, which is three times as fast as the `csv` module."""
    with path.open("wb") as file:
        file.write(_csv_lines([_csv_cells(list(table.columns))]))
        for chunk in table.chunks():
            for start in range(0, len(chunk[0]), _CSV_ROWS):
                columns = [
                    (_csv_cells if kind is str else _csv_numbers)(cells[start : start + _CSV_ROWS])
                    for cells, kind in zip(chunk, table.columns.values(), strict=True)
                ]
                file.write(_csv_lines(zip(*columns, strict=True)))


def _csv_lines(rows: Iterable[Sequence[str]]) -> bytes:
    return b"\r\n".join([*map(str.encode, map(",".join, rows)), b""])


def _csv_cells(cells: list[str]) -> list[str]:
    cells = ["'" + cell if cell[:1] in _FORMULA_STARTS and not _NUMBER.fullmatch(cell) else cell for cell in cells]
    return [
        '"' + cell.replace('"', '""') + '"' if "," in cell or '"' in cell or "\n" in cell or "\r" in cell else cell
        for cell in cells
    ]


def _csv_numbers(cells: list[float | None]) -> list[str]:
    written = {cell: "" if cell is None else str(cell) for cell in set(cells)}
    return list(map(written.__getitem__, cells))


def _write_json_lines(table: Table, path: Path) -> None:
    encoder = msgspec.json.Encoder()
    with path.open("wb") as file:
        for chunk in table.chunks():
            file.write(
                encoder.encode_lines([dict(zip(table.columns, row, strict=True)) for row in zip(*chunk, strict=True)])
            )


def _write_parquet(table: Table, path: Path) -> None:
    import pyarrow
    from pyarrow import parquet

    types = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
    schema = pyarrow.schema([(name, types[kind]) for name, kind in table.columns.items()])
    with path.open("wb") as file, parquet.ParquetWriter(file, schema) as writer:
        for chunk in table.chunks():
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
    for chunk in table.chunks():
        for column, cells in enumerate(chunk):
            texts = [cell for cell in cells if cell and isinstance(cell, str)]
            longest[column] = max(longest[column], max(map(len, texts), default=1))
            is_numeric[column] = is_numeric[column] and all(map(_PLAIN_NUMBER.fullmatch, texts))
    pieces = [(column, start) for column, most in enumerate(longest) for start in range(0, most, _EXCEL_CELL)]
    if len(pieces) > _EXCEL_COLUMNS:
        raise StookError(f"Excel holds at most {_EXCEL_COLUMNS:,} columns. Choose another format.")
    names = list(table.columns)
    header = [names[column] + f" ({start // _EXCEL_CELL + 1})" * bool(start) for column, start in pieces]
    rows = (row for chunk in table.chunks() for row in zip(*chunk, strict=True))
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
