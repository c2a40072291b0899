"""Bytes to text, and the files that hold nothing but text."""

import html
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, TextIO

from msgspec import Struct, structs

from stook.document import Document
from stook.errors import UnreadableError
from stook.readers.source import Source

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdx"})

_BLOCK_BYTES = 4096
_EVIDENCE_BLOCKS = 64
# The detector takes more than 1% of control characters for binary data, which a log in colour soon has.
_TERMINAL_ESCAPE = re.compile(rb"\x1b(?=[\[\]\\])|\x07")

_SURROGATE = re.compile("[\ud800-\udfff]")

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w#-]+ *[:=]|#)(.*?)\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_TITLE_KEY = re.compile(r"""^title *[:=] *(["']?)(?![>|])(.+?)\1 *$""", re.M | re.I)
_FIRST_HEADING = re.compile(r"\A\s*(?:#{1,6}[ \t]+(.+)|(\S.*)\n(?:=+|-+)[ \t]*$)", re.M)
# Each pattern is replaced by its first group, in this order.
_INLINE_MARKUP = [
    re.compile(pattern, re.M | re.S)
    for pattern in (
        r"()<!--.*?(?:-->|\Z)",
        r"()!\[[^\[\]]*\](?:\([^()\n]*\)|\[[^\[\]]*\])",  # images, which are mostly badges
        r"\[([^\[\]]*)\](?:\((?:[^()\n]|\([^()\n]*\))*\)|\[[^\[\]]*\])",  # links
        r"^() {0,3}\[[^\]^\n]+\]:[^\n]*",  # link definitions
        r"()</?[A-Za-z][^<>\n]*>",  # tags and autolinks
    )
]
_BLOCK_MARKUP = re.compile(
    r"""^[ \t]*(?:```|~~~).*               # a code fence and its language
      | ^[-=*_|: \t]{3,}$                  # rules and underlines
      | ^[ \t]*(?:(?:>|\#{1,6}(?=\s)|[-*+](?=\s)|\d+[.)](?=\s)|\[[ xX]\])[ \t]*)+
      | [ \t]\#+$ | [*`]+ | ~~ | \b_+ | (?<!_)_+\b""",
    re.M | re.X,
)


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


def open_text(source: Source, newline: str | None = None) -> TextIO:
    """Stream a file of unknown encoding and any size."""
    # Blocks of plain ASCII say nothing about the encoding, so the detector gets the others, however late they come.
    with source.open() as stream:
        blocks = iter(partial(stream.read, _BLOCK_BYTES), b"")
        telling = (block for block in blocks if not block.isascii())
        evidence = next(blocks, b"") + b"".join(islice(telling, _EVIDENCE_BLOCKS))
    encoding = _encoding(evidence)
    return io.TextIOWrapper(source.open(), encoding, errors="replace", newline=newline)


def read_text(source: Source) -> Document:
    """A text or Markdown file as one document."""
    text = decode(source.read()).replace("\r\n", "\n").replace("\r", "\n")
    return Document(source.name, _markdown_fields(text) if source.suffix in MARKDOWN_SUFFIXES else {"text": text})


def read_lines(source: Source) -> Iterator[Document]:
    """A document for each line. Blank lines count, so that row numbers are line numbers."""
    with open_text(source) as lines:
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


def _markdown_fields(text: str) -> dict[str, str]:
    title = ""
    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :]
        if key := _TITLE_KEY.search(front_matter[2]):
            title = key[2]
    for markup in _INLINE_MARKUP:
        text = markup.sub(r"\1", text)
    if not title and (heading := _FIRST_HEADING.match(text)):
        title, text = heading[1] or heading[2], text[heading.end() :]
    fields = {"title": title, "text": text} if title else {"text": text}
    return {name: html.unescape(_BLOCK_MARKUP.sub("", value)).strip() for name, value in fields.items()}
