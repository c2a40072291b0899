"""JSON Lines, and the shapes that a table takes in JSON."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import msgspec

from stook.errors import UnreadableError
from stook.readers.context import Findings, ReadOptions
from stook.readers.source import Source
from stook.readers.stretches import WHOLE_LINES, in_stretches
from stook.readers.tables.cells import BrokenRow, Row, RowStream, cell_text, distinct_names, to_row
from stook.readers.tables.clues import names_text
from stook.readers.tables.header import grid_rows

# The standard library is slower than msgspec, but takes NaN, lone surrogates and raw tabs, which real files have.
_LENIENT = json.JSONDecoder(strict=False)
_ARRAY_OF_OBJECTS = re.compile(r"\[\s*\{")
_SPACE = re.compile(r"\s*")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def json_rows(source: Source, options: ReadOptions, findings: Findings) -> RowStream:
    """The content decides between JSON and JSON Lines, since each is often saved under the other's name."""
    with source.open() as stream:
        encoding = json.detect_encoding(stream.read(4))
    decoding: dict[str, Any] = {"encoding": encoding, "errors": "surrogateescape"}
    with io.TextIOWrapper(source.open(), **decoding) as text:
        try:
            head = list(islice(text, 10))
            if _is_lines(head, source.suffix):
                yield from in_stretches(source, _line_rows, findings, WHOLE_LINES, **decoding)
            elif _is_array_of(records := _whole_records("".join(head) + text.read()), list):  # It may have a header.
                grid = (list(map(cell_text, cells)) for cells in records)
                yield from grid_rows(grid, source.name, options, findings)
            else:
                yield from map(to_row, records)
        except (UnicodeError, RecursionError) as error:
            raise UnreadableError(f"it is not valid JSON: {error}") from error


def _is_lines(head: list[str], suffix: str) -> bool:
    lines = [line.strip() for line in head if line.strip()]
    if lines and _ARRAY_OF_OBJECTS.match(lines[0]):
        return False
    if len(lines) < 2:
        return suffix != ".json" and not "".join(lines).startswith("[")
    if suffix != ".json" and lines[0] != "{" and not lines[0].startswith("["):
        return True
    return isinstance(_lenient_row(lines[0], 1), dict)


def _line_rows(lines: Iterable[str], first_line: int, _: Findings) -> Iterator[Row | BrokenRow]:
    decode = msgspec.json.Decoder(dict).decode
    for number, line in enumerate(lines, first_line):
        try:
            record = decode(line)
        except (msgspec.DecodeError, ValueError, RecursionError):
            if line.strip():
                yield _lenient_row(line, number)
            continue
        # Most records are flat and mostly text, and become rows in place.
        for name, value in record.items():
            if type(value) is not str:
                if type(value) is dict:
                    record = to_row(record)
                    break
                record[name] = cell_text(value)
        yield record


def _lenient_row(line: str, number: int) -> Row | BrokenRow:
    if _UNDECODED_BYTE.search(line):
        return BrokenRow(f"line {number} is not UTF-8, as JSON has to be")
    try:
        return to_row(_LENIENT.decode(line.removeprefix("\ufeff").strip()))
    except (ValueError, RecursionError) as error:
        return BrokenRow(f"line {number} is not valid JSON: {getattr(error, 'msg', error)}".removesuffix(" at"))


def _whole_records(text: str) -> list[Any]:
    if byte := _UNDECODED_BYTE.search(text):
        line = text.count("\n", 0, byte.start()) + 1
        raise UnreadableError(f"line {line} is not UTF-8, as JSON has to be")
    values = []  # Several, where jq has printed one record after another.
    position = 0
    try:
        while (space := _SPACE.match(text, position)) and space.end() < len(text):
            value, position = _LENIENT.raw_decode(text, space.end())
            values.append(value)
    except ValueError as error:
        raise UnreadableError(f"it is not valid JSON: {error}") from error
    if len(values) > 1 and all(_is_array_of(page, dict) for page in values):  # as an API's pages are saved
        return list(chain.from_iterable(values))
    records = _records(values[0]) if len(values) == 1 else values
    if records is None:
        raise UnreadableError("it holds no table: Stook reads a JSON array of objects or of strings")
    return records


def _records(value: Any) -> list[Any] | None:
    """The records in a JSON value, or None if it is not a table."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value:
        return None
    parts = list(value.values())
    if _is_array_of(value.get("columns"), str) and _is_array_of(value.get("data"), list):  # pandas' "split"
        names = distinct_names(value["columns"])
        records = [dict(zip(names, cells, strict=False)) for cells in value["data"]]
        index = value.get("index")
        if isinstance(index, list) and len(index) == len(records) and index != list(range(len(records))):
            return list(map(_with_key, index, records))
        return records
    if len(parts) > 1 and _are_columns(parts):
        return [dict(zip(value, cells, strict=True)) for cells in zip(*parts, strict=True)]
    if _is_array_of(parts, dict) and not any(isinstance(cell, list | dict) for cell in parts[0].values()):
        return _keyed_records(value)
    if _is_array_of(parts, dict) and len(parts) > 1 and all(part.keys() == parts[0].keys() for part in parts):
        return _keyed_records(value)
    return _wrapped_records(value)


def _keyed_records(table: dict[str, dict[str, Any]]) -> list[Any]:
    """An object of objects is columns keyed by row, as pandas writes by default, or records keyed by id."""
    keys = list(dict.fromkeys(key for part in table.values() for key in part))
    if all(key.isdigit() for key in keys) or (any(map(names_text, table)) and not any(map(names_text, keys))):
        return [{name: column.get(key) for name, column in table.items()} for key in keys]
    return list(map(_with_key, table, table.values()))


def _with_key(key: Any, record: dict[str, Any]) -> dict[str, Any]:
    return {"key" if "id" in record else "id": key} | record


def _wrapped_records(wrapper: dict[str, Any]) -> list[Any] | None:
    """The largest table inside an object, with any others of the same columns; or the object, if it is one document."""
    own_text = sum(len(part) for name, part in wrapper.items() if isinstance(part, str) and names_text(name))
    tables = [records for part in wrapper.values() if (records := _records(part))]
    largest = max(tables, key=lambda records: len(str(records)), default=None)
    if own_text > len(str(largest or "")):
        return [wrapper]
    if largest is None:
        return [] if [] in wrapper.values() else None
    columns = to_row(largest[0]).keys()
    alike = (table for table in tables if isinstance(table[0], dict) and to_row(table[0]).keys() == columns)
    return list(chain.from_iterable(alike)) if isinstance(largest[0], dict) else largest


def _is_array_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _are_columns(parts: list[Any]) -> bool:
    return (
        _is_array_of(parts, list)
        and len(set(map(len, parts))) == 1
        and not any(isinstance(cell, dict) for part in parts for cell in part[:1])
    )
