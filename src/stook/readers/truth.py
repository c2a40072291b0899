"""Known classes, to score clusters against."""

from collections.abc import Iterator
from pathlib import Path

from stook.errors import StookError, UnreadableError
from stook.readers.context import Findings, ReadOptions
from stook.readers.folders import walk
from stook.readers.matrices import read_classes
from stook.readers.source import DiskFile
from stook.readers.stretches import all_read
from stook.readers.tables import table_rows
from stook.readers.tables.cells import BrokenRow, Row

_CLASS_COLUMNS = ("label", "class", "truth", "category", "topic")


def read_truth(path: Path) -> dict[str, str] | list[str]:
    """Classes by id from a table that has ids. In row order from a table that has none, or a CLUTO class file."""
    if ".rclass" in path.suffixes:
        return read_classes(path)
    if not isinstance(file := next(walk([path])), DiskFile):
        raise StookError(f"Cannot read classes from {path}. Give a table with the columns id and label.")
    try:
        stream: Iterator[Row | BrokenRow] = all_read(table_rows(file, ReadOptions(), Findings()), Findings())
        found = list(stream)
    except (UnreadableError, OSError) as error:
        raise StookError(f"Cannot read {path}: {error}") from error
    if broken := next((row for row in found if isinstance(row, BrokenRow)), None):
        raise StookError(f"Cannot read {path}: {broken.problem}")
    rows = [row for row in found if isinstance(row, dict)]
    names = {name.casefold(): name for row in rows[:100] for name in row}
    ids = names.pop("id", None)
    classes = next((names.pop(name) for name in _CLASS_COLUMNS if name in names), None)
    others = list(names.values())
    if classes is None and len(others) == 1 + (ids is None):
        classes = others.pop()
    if ids is None and len(others) == 1:
        ids, classes = (others[0], classes) if classes else (None, others[0])
    if classes is None:
        raise StookError(f"Cannot tell which column of {path} holds the classes. Name its columns id and label.")
    if ids is None:
        return [row.get(classes, "").strip() for row in rows]
    return {row.get(ids, "").strip(): row.get(classes, "").strip() for row in rows}
