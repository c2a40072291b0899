"""Excel and OpenDocument spreadsheets."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from stook.errors import UnreadableError
from stook.readers.context import Findings, ReadOptions
from stook.readers.source import Source, check_expansion
from stook.readers.tables.cells import Row, cell_text, distinct_names
from stook.readers.tables.columns import find_text, profile
from stook.readers.tables.documents import SAMPLE_ROWS, match_name
from stook.readers.tables.header import Cells, grid_rows


class Sheet(NamedTuple):
    name: str
    rows: list[Row]
    findings: Findings


def workbook_rows(source: Source, options: ReadOptions, findings: Findings) -> Iterator[Row]:
    """The rows of each visible sheet that has the text columns. Cover pages and lookup tables are left out."""
    sheets = []
    for name, grid in _grids(source):
        found = Findings()
        if rows := list(grid_rows(grid, f"Sheet {name!r} of {source.name}", options, found)):
            sheets.append(Sheet(name, rows, found))
    chosen = _with_text(sheets, options) if len(sheets) > 1 else sheets
    sheet_column = distinct_names([*{name for sheet in chosen for name in sheet.rows[0]}, "sheet"])[-1]
    for sheet in sheets:
        if sheet not in chosen:
            findings.skipped["sheet"] += 1
            findings.notes.append(
                f"Sheet {sheet.name!r} of {source.name} was left out because it has other columns. "
                "To read it, name its text column with --text."
            )
            continue
        findings.notes.extend(sheet.findings.notes)
        findings.skipped.update(sheet.findings.skipped)
        for row in sheet.rows:
            yield row | {sheet_column: sheet.name} if len(chosen) > 1 else row


def _with_text(sheets: list[Sheet], options: ReadOptions) -> list[Sheet]:
    def having(names: tuple[str, ...]) -> list[Sheet]:
        return [sheet for sheet in sheets if any(match_name(name, list(sheet.rows[0])) for name in names)]

    def text_of(sheet: Sheet) -> tuple[int, tuple[str, ...]]:
        names = tuple(column.name for column in find_text(profile(sheet.rows[:SAMPLE_ROWS])))
        return sum(len(row.get(name, "")) for row in sheet.rows for name in names), names

    # If no sheet fits, all go on, so that the error lists every column.
    return having(options.text or options.likely_text) or having(max(map(text_of, sheets))[1]) or sheets


def _grids(source: Source) -> Iterator[tuple[str, Iterator[Cells]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = source.read()
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as package:  # The old .xls is no zip.
        check_expansion(sum(part.file_size for part in package.infolist()), len(content))
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            for sheet in workbook.sheets_metadata:
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                    values = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
                    yield sheet.name, (list(map(_shown, cells)) for cells in values)
    except (CalamineError, OverflowError) as error:  # The second is a huge number that is formatted as a time.
        raise UnreadableError(f"it cannot be opened as a spreadsheet ({error}); try saving it as CSV") from error


def _shown(value: object) -> str:
    # Spreadsheets show 15 digits, which hides the noise in 0.1 + 0.2.
    return cell_text(float(f"{value:.15g}") if isinstance(value, float) and not value.is_integer() else value)
