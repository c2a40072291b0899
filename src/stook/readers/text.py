"""Bytes to text, and the files that hold nothing but text."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, TextIO

from msgspec import Struct, structs

from stook.document import Document
from stook.errors import UnreadableError
from stook.readers.context import Findings
from stook.readers.markdown import markdown_fields
from stook.readers.source import Source
from stook.readers.stretches import WHOLE_LINES, DocumentStream, in_stretches

_BLOCK_BYTES = 4096
_EVIDENCE_BLOCKS = 64
# The detector takes more than 1% of control characters for binary data, which a log in colour soon has.
_TERMINAL_ESCAPE = re.compile(rb"\x1b(?=[\[\]\\])|\x07")
_SURROGATE = re.compile("[\ud800-\udfff]")


def decode(data: bytes) -> str:
    """The text in some bytes of unknown encoding."""
    return data.decode(_encoding(data), errors="replace")


def encodable(value: Any) -> Any:
    """A value with U+FFFD for each lone surrogate in its strings. Python and JSON allow those, and UTF-8 does not."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {encodable(key): encodable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(encodable, value))
    if isinstance(value, Struct):
        return type(value)(*map(encodable, structs.astuple(value)))
    return value


def decoding_of(source: Source, newline: str | None = None) -> dict[str, Any]:
    """The arguments with which `io.TextIOWrapper` streams a file of unknown encoding and any size."""
    # Blocks of plain ASCII say nothing about the encoding, so the detector gets the others, however late they come.
    with source.open() as stream:
        blocks = iter(partial(stream.read, _BLOCK_BYTES), b"")
        telling = (block for block in blocks if not block.isascii())
        evidence = next(blocks, b"") + b"".join(islice(telling, _EVIDENCE_BLOCKS))
    return {"encoding": _encoding(evidence), "errors": "replace", "newline": newline}


def open_text(source: Source) -> TextIO:
    return io.TextIOWrapper(source.open(), **decoding_of(source))


def read_text(source: Source, *, is_markdown: bool = False) -> Document:
    """A whole file as one document."""
    text = decode(source.read()).replace("\r\n", "\n").replace("\r", "\n")
    return Document(source.name, markdown_fields(text) if is_markdown else {"text": text})


def read_lines(source: Source, findings: Findings) -> DocumentStream:
    """A document for each line. Blank lines count, so that row numbers are line numbers."""
    return in_stretches(source, _line_documents, findings, WHOLE_LINES, **decoding_of(source))


def _line_documents(lines: Iterable[str], *_: object) -> Iterator[Document]:
    for line in lines:
        text = line.removesuffix("\n")
        yield Document(None, {"text": text}, {"text": text})


def _encoding(data: bytes) -> str:
    import chardet

    data = _TERMINAL_ESCAPE.sub(b" ", data)
    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableError("it holds binary data, not text")
    return encoding
