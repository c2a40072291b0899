"""Tables with typed columns: data frames, Parquet files and Python's own collections."""

from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any

from stook.errors import UnreadableError, import_extra
from stook.readers.context import Findings, ReadOptions
from stook.readers.source import Source
from stook.readers.stretches import DocumentStream
from stook.readers.tables.cells import Row, distinct_names, to_row
from stook.readers.tables.documents import to_documents

_BATCH_ROWS = 4096


def read_items(items: Iterable[Any], options: ReadOptions, findings: Findings) -> DocumentStream:
    """A document for each string or dict. None and NaN are empty texts."""
    return to_documents(map(to_row, items), "The input", options, findings)


def read_frame(frame: Any, options: ReadOptions, findings: Findings) -> DocumentStream:
    """A document for each row of a pandas or polars DataFrame or Series."""
    if len(frame.shape) == 1:
        name = frame.name if isinstance(frame.name, str) and frame.name else "text"
        frame = frame.to_frame(name)
        options = ReadOptions(text=options.text or (name,), id=options.id)
    if hasattr(frame, "iter_rows"):
        values = frame.iter_rows()
    else:
        # A named index is a column that the user has set apart. An unnamed one is only positions.
        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        values = frame.itertuples(index=False, name=None)
    return to_documents(_rows(frame.columns, values), "The data frame", options, findings)


def parquet_rows(source: Source) -> Iterator[Row]:
    parquet = import_extra("pyarrow.parquet", "parquet", "Reading Parquet")
    from pyarrow import ArrowException

    try:
        with source.open() as stream:
            yield from _parquet_rows(parquet.ParquetFile(stream))
    except (ArrowException, OSError, ValueError) as error:
        raise UnreadableError(f"it cannot be read as Parquet: {error}") from error


def _parquet_rows(file: Any) -> Iterator[Row]:
    """As in a data frame, pandas' index is a column if it has a name. One of consecutive numbers is not stored."""
    indexes = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    ranges = {
        index["name"]: count(index["start"], index["step"])
        for index in indexes
        if isinstance(index, dict) and index["name"] is not None
    }
    for batch in file.iter_batches(_BATCH_ROWS):
        stored = [
            (name, _values(column))
            for name, column in zip(batch.schema.names, batch.columns, strict=True)
            if not name.startswith("__index_level_")
        ]
        counted = [(name, list(islice(numbers, len(batch)))) for name, numbers in ranges.items()]
        names, columns = zip(*counted, *stored, strict=True)
        yield from _rows(names, zip(*columns, strict=True))


def _values(column: Any) -> Any:
    try:
        return column.to_pylist()
    except ValueError:  # Without pandas, Python has no type for nanoseconds.
        return column.cast("string").to_pylist()


def _rows(header: Iterable[Any], values: Iterable[tuple[Any, ...]]) -> Iterator[Row]:
    names = distinct_names(header)
    return (to_row(dict(zip(names, cells, strict=True))) for cells in values)
