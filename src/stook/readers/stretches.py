"""A large file as stretches of whole records, which other cores or machines read for themselves."""

import codecs
import errno
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any, BinaryIO, Generic, TypeVar, cast

from xxhash import xxh3_64_intdigest

from stook.document import Document
from stook.readers.context import Findings
from stook.readers.source import DiskFile, File, Source

T = TypeVar("T")
U = TypeVar("U")

STRETCH_BYTES = 1 << 22
FEWEST_STRETCHES = 4
FINGERPRINTED_BYTES = 4096
WHOLE_LINES = re.compile(rb".*\n", re.DOTALL)
# In these, the byte of a line break, a quote or a delimiter is never part of another character.
_CUTTABLE_ENCODINGS = ("utf-8", "ascii", "cp125", "iso8859")

# It gets some lines, the number of the first, and where to count what it skips.
LineReader = Callable[[Iterable[str], int, Findings], Iterator[T]]


@dataclass(frozen=True)
class Stretch(File):
    """Some bytes of a file. The fingerprint tells that file from another that a machine has at the same path."""

    whole: DiskFile
    start: int
    fingerprint: int

    @staticmethod
    def of(whole: DiskFile, start: int, size: int, opening: bytes) -> "Stretch":
        return Stretch(whole.name, size, whole, start, xxh3_64_intdigest(opening[: min(size, FINGERPRINTED_BYTES)]))

    def open_stored(self) -> BinaryIO:
        with self.whole.open_stored() as stream:
            stream.seek(self.start)
            content = stream.read(self.size)
        if Stretch.of(self.whole, self.start, len(content), content) != self:
            raise OSError(errno.ESTALE, "It changed while it was being read", self.name)
        return io.BytesIO(content)


@dataclass(frozen=True)
class Unread(Generic[T]):
    """The records in a stretch, which whoever holds this can read."""

    read: Callable[[Findings], Iterator[T]]
    stretch: Stretch
    lines: int

    def then(self, step: Callable[[Iterator[T]], Iterator[U]]) -> "Unread[U]":
        return Unread(partial(_composed, self.read, step), self.stretch, self.lines)


DocumentStream = Iterator[Document | Unread[Document]]


def all_read(items: Iterable[T | Unread[T]], findings: Findings) -> Iterator[T]:
    for item in items:
        if isinstance(item, Unread):
            yield from item.read(findings)
        else:
            yield item


def runs(items: Iterable[T | Unread[T]]) -> Iterator[Iterator[T] | Unread[T]]:
    """Each unread stretch, and the runs of records between them, which a loop can then take without a test."""
    for kind, run in groupby(items, type):
        yield from cast(Any, run if kind is Unread else [run])  # noqa: B031 (only one of the two is used)


def in_stretches(
    source: Source, reader: LineReader[T], findings: Findings, whole_rows: re.Pattern[bytes] | None, **decoding: Any
) -> Iterator[T | Unread[T]]:
    """What a reader makes of a file's lines. Of a large file, all stretches but the first are left unread.

    Args:
        whole_rows: Matches as many rows as can safely be cut off. From where it fails, the file is read as a stream.
        decoding: As for `io.TextIOWrapper`.
    """
    start, line = 0, 1
    with io.TextIOWrapper(source.open(), **decoding) as rest:
        stream = rest.buffer
        is_cuttable = codecs.lookup(decoding["encoding"]).name.startswith(_CUTTABLE_ENCODINGS)
        if whole_rows and is_cuttable and is_large(source) and not cast(DiskFile, source).is_gzipped():
            while rows := whole_rows.match((block := stream.read(STRETCH_BYTES)).removeprefix(codecs.BOM_UTF8)):
                size = rows.end() + len(block) - len(rows.string)
                stretch, lines = Stretch.of(cast(DiskFile, source), start, size, block), _lines_in(rows[0])
                unread = Unread(partial(_read, stretch, reader, line, decoding), stretch, lines)
                yield from [unread] if start else unread.read(findings)
                start, line = stream.seek(start + stretch.size), line + lines
            stream.seek(start)
        yield from reader(rest, line, findings)


def is_large(source: Source) -> bool:
    return isinstance(source, DiskFile) and source.size >= FEWEST_STRETCHES * STRETCH_BYTES


def _lines_in(content: bytes) -> int:
    return content.count(b"\n") + (content.count(b"\r") - content.count(b"\r\n") if b"\r" in content else 0)


def _read(
    stretch: Stretch, reader: LineReader[T], line: int, decoding: dict[str, Any], findings: Findings
) -> Iterator[T]:
    return reader(io.TextIOWrapper(stretch.open_stored(), **decoding), line, findings)


def _composed(
    read: Callable[[Findings], Iterator[T]], step: Callable[[Iterator[T]], Iterator[U]], findings: Findings
) -> Iterator[U]:
    return step(read(findings))
