"""Tables, in files or in memory: a document for each row.

Each format yields rows of text cells (`cells.Row`). `columns` decides which cells are the text and the id, and
`documents` applies that to the stream.
"""

from stook.readers.context import Findings, ReadOptions
from stook.readers.source import Source
from stook.readers.stretches import DocumentStream
from stook.readers.tables.cells import RowStream
from stook.readers.tables.delimited import delimited_rows
from stook.readers.tables.documents import to_documents
from stook.readers.tables.frames import parquet_rows, read_frame, read_items
from stook.readers.tables.json_tables import json_rows
from stook.readers.tables.workbooks import workbook_rows

__all__ = ["SUFFIXES", "read_frame", "read_items", "read_table", "table_rows"]

_DELIMITED = frozenset({".csv", ".tsv", ".tab"})
_WORKBOOKS = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
_JSON = frozenset({".json", ".jsonl", ".ndjson"})
SUFFIXES = _DELIMITED | _WORKBOOKS | _JSON | {".parquet"}


def read_table(source: Source, options: ReadOptions, findings: Findings) -> DocumentStream:
    """The rows of a table file, in order.

    Raises:
        UnreadableError: The file is damaged or has no text. Rows before the damage may have been yielded.
        StookError: The options name a column that the table lacks.
    """
    return to_documents(table_rows(source, options, findings), source.name, options, findings)


def table_rows(source: Source, options: ReadOptions, findings: Findings) -> RowStream:
    if source.suffix in _JSON:
        return json_rows(source, options, findings)
    if source.suffix in _WORKBOOKS:
        return workbook_rows(source, options, findings)
    return parquet_rows(source) if source.suffix == ".parquet" else delimited_rows(source, options, findings)
