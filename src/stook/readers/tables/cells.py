"""A row is a dict of text cells, whatever types its format has."""

import datetime
import json
from collections.abc import Container, Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import count
from typing import Any, NamedTuple

from stook.readers.stretches import Unread
from stook.readers.text import encodable


class BrokenRow(NamedTuple):
    problem: str


Row = dict[str, str]
RowStream = Iterator[Row | BrokenRow | Unread[Row | BrokenRow]]

MISSING = frozenset({"", "nan", "NaN", "NA", "N/A", "n/a", "#N/A", "<NA>", "null", "NULL", "None", "\\N"})
"""How spreadsheets, databases, R and pandas write a cell that has no value."""


def cell_text(value: Any) -> str:
    """A value as a person would have typed it, and safe to encode as UTF-8."""
    if isinstance(value, str):
        return str(value if value.isascii() else encodable(value))
    if type(value) is int:
        return str(value)
    # pandas' own missing values are known by name, so that it need not be imported.
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "tolist"):
        return cell_text(value.tolist())
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return cell_text("; ".join(value))
    if isinstance(value, list | tuple | dict):
        return cell_text(json.dumps(value, ensure_ascii=False, default=cell_text))
    return cell_text(str(value))


def to_row(item: Any) -> Row:
    """A mapping's cells, with nested ones named like `user.name`. A lone value is the column `text`."""
    if isinstance(item, dict | Mapping):
        row: Row = {}
        _add_cells(row, item, "")
        return row
    if hasattr(item, "_asdict"):
        return to_row(item._asdict())
    if isinstance(item, list | tuple) or getattr(item, "ndim", None) == 1:
        return {unnamed(position): cell_text(value) for position, value in enumerate(item)}
    return {"text": cell_text(item)}


def unnamed(position: int) -> str:
    return f"column {position + 1}"


def distinct_names(header: Iterable[Any]) -> list[str]:
    """A name for each column: blank ones are numbered, and a second `note` becomes `note 2`."""
    given = [" ".join(cell_text(cell).split()) or unnamed(position) for position, cell in enumerate(header)]
    taken = set(given)
    spares: dict[str, Iterator[str]] = {}
    names = []
    for name in given:
        if name in spares:
            names.append(next(spares[name]))
        else:
            names.append(name)
            spares[name] = _unused(name, taken)
    return names


def _add_cells(row: Row, record: Mapping[Any, Any], prefix: str) -> None:
    for key, value in record.items():
        name = prefix + cell_text(key)
        if isinstance(value, dict) and value:
            _add_cells(row, value, name + ".")
        else:
            row[next(_unused(name, row)) if name in row else name] = cell_text(value)


def _unused(name: str, taken: Container[str]) -> Iterator[str]:
    return (numbered for copy in count(2) if (numbered := f"{name} {copy}") not in taken)
