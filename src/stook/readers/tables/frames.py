"""Tables with typed columns: data frames, Parquet files and Python's own collections."""

from collections.abc import Iterable, Iterator
from typing import Any

from stook.document import Document
from stook.errors import UnreadableError, import_extra
from stook.readers.context import Findings, ReadOptions
from stook.readers.source import Source
from stook.readers.tables.cells import Row, distinct_names, to_row
from stook.readers.tables.documents import to_documents

_BATCH_ROWS = 4096


def read_items(items: Iterable[Any], options: ReadOptions, findings: Findings) -> Iterator[Document]:
    """A document for each string or dict. None and NaN are empty texts."""
    return to_documents(map(to_row, items), "The input", options, findings)


def read_frame(frame: Any, options: ReadOptions, findings: Findings) -> Iterator[Document]:
    """A document for each row of a pandas or polars DataFrame or Series."""
    if hasattr(frame, "to_frame") and len(frame.shape) == 1:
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
            for batch in parquet.ParquetFile(stream).iter_batches(_BATCH_ROWS):
                columns = (column.to_pylist() for column in batch.columns)
                yield from _rows(batch.schema.names, zip(*columns, strict=True))
    except (ArrowException, OSError) as error:
        raise UnreadableError(f"it cannot be read as Parquet: {error}") from error


def _rows(header: Iterable[Any], values: Iterable[tuple[Any, ...]]) -> Iterator[Row]:
    names = distinct_names(header)
    return (to_row(dict(zip(names, cells, strict=True))) for cells in values)
