"""A file as a reader sees it, whether it lies on disk or in an archive."""

import gzip
import io
import os
import posixpath
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Protocol, cast
from urllib.parse import unquote, urlsplit

from stook.errors import UnreadableError

MAX_DOCUMENT_BYTES = 512 << 20
# What is compressed may expand to the larger of these: a number of bytes, and a multiple of its own size.
FREE_EXPANSION_BYTES = 512 << 20
MAX_EXPANSION_RATIO = 200
GZIP_MARK = b"\x1f\x8b\x08"
_HEAD_BYTES = 4096
_BLOCK_BYTES = 1 << 18


class Source(Protocol):
    @property
    def name(self) -> str:
        """The path inside the input folder, with forward slashes: the id of a file that is one document."""

    @property
    def suffix(self) -> str:
        """The lower-case extension with its dot, not counting `.gz`; empty if there is none."""

    def open(self) -> BinaryIO:
        """A fresh, seekable stream of the content, decompressed if it was gzipped."""

    def read(self) -> bytes:
        """The whole content. Raises UnreadableError past the limit on one document's size."""

    def neighbour(self, reference: str) -> "Source | None":
        """The file that a relative reference names, or None if it is absent, remote or outside the input."""


@dataclass(frozen=True)
class File(ABC):
    """What all sources share. Each is a value that can be sent to a worker, and holds nothing open.

    Attributes:
        size: The number of bytes as stored, before any gunzipping.
    """

    name: str
    size: int

    @abstractmethod
    def open_stored(self) -> BinaryIO: ...

    @property
    def suffix(self) -> str:
        return posixpath.splitext(self.name.lower().removesuffix(".gz"))[1]

    def open(self) -> BinaryIO:
        stored = self.open_stored()
        return cast(BinaryIO, _Gunzipped(stored, self.size)) if _opens_with_gzip(stored) else stored

    def is_gzipped(self) -> bool:
        with self.open_stored() as stored:
            return _opens_with_gzip(stored)

    def is_here(self) -> bool:
        """Whether this machine can open the file."""
        try:
            self.open_stored().close()
        except OSError:
            return False
        return True

    def head(self) -> bytes:
        """Enough of the content to tell its format."""
        head = b""
        # A file that is cut short is for its reader to report, which may have use for the part before the cut.
        with self.open() as stream, suppress(EOFError):
            while len(head) < _HEAD_BYTES and (block := read_some(stream, _HEAD_BYTES - len(head))):
                head += block
        return head

    def read(self) -> bytes:
        check_document_size(self.size)
        with self.open() as stream:
            return read_document(stream)

    def neighbour(self, reference: str) -> Source | None:
        return None


@dataclass(frozen=True)
class DiskFile(File):
    """Attributes:
    roots: The resolved folders that references may lead into.
    """

    path: str
    roots: tuple[Path, ...]

    def open_stored(self) -> BinaryIO:
        return open(self.path, "rb")  # noqa: PTH123 (a Path for each of many files is slow to make and to send)

    def neighbour(self, reference: str) -> Source | None:
        relative = local_path(reference)
        if relative is None:
            return None
        path = Path(os.path.realpath(Path(self.path).parent / relative))
        # Unlike Path.is_file, this takes a name that is too long for absent.
        if not any(path.is_relative_to(root) for root in self.roots) or not os.path.isfile(path):  # noqa: PTH113
            return None
        return DiskFile(beside(self.name, relative), path.stat().st_size, str(path), self.roots)


@dataclass(frozen=True)
class MemoryFile(File):
    """Content with no file of its own, such as a page in a crawl."""

    content: bytes

    def open_stored(self) -> BinaryIO:
        return io.BytesIO(self.content)


class _Gunzipped(gzip.GzipFile):
    """A gzip stream that keeps to the limit on expansion, and closes the stream beneath it."""

    def __init__(self, stored: BinaryIO, stored_size: int) -> None:
        super().__init__(fileobj=stored, mode="rb")
        self._stored = stored
        self._stored_size = stored_size
        self._is_measured = False

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return b"".join(iter(lambda: self.read(_BLOCK_BYTES), b""))
        self._keep_to_limit()
        return super().read(size)

    def read1(self, size: int = -1) -> bytes:
        self._keep_to_limit()
        return super().read1(size)

    def close(self) -> None:
        with self._stored:
            super().close()

    def _keep_to_limit(self) -> None:
        """Measure a stream that is expanding too fast, so that it is refused before a reader has it in memory."""
        position = self.tell()
        harmless = max(FREE_EXPANSION_BYTES // 32, MAX_EXPANSION_RATIO * self._stored.tell())
        if self._is_measured or position <= harmless:
            return
        with suppress(EOFError):  # The reader will come to the cut itself.
            while super().read(_BLOCK_BYTES):
                check_expansion(self.tell(), self._stored_size)
        self._is_measured = True
        self.seek(0)
        self.seek(position)


def _opens_with_gzip(stored: BinaryIO) -> bool:
    opening = stored.read(len(GZIP_MARK))
    stored.seek(0)
    return opening == GZIP_MARK


def check_document_size(size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise UnreadableError(f"larger than {MAX_DOCUMENT_BYTES >> 20} MB, the limit for one document")


def expansion_limit(stored_size: int) -> int:
    return max(FREE_EXPANSION_BYTES, MAX_EXPANSION_RATIO * stored_size)


def check_expansion(size: int, stored_size: int) -> None:
    if size > expansion_limit(stored_size):
        raise UnreadableError(f"expands to over {MAX_EXPANSION_RATIO} times its size; unpack it first")


def read_document(stream: BinaryIO) -> bytes:
    """Read a stream to its end, giving up as soon as it passes the limit on one document's size."""
    content = io.BytesIO()
    while block := stream.read(_BLOCK_BYTES):
        content.write(block)
        check_document_size(content.tell())
    return content.getvalue()


def read_some(stream: BinaryIO, size: int) -> bytes:
    """Up to `size` bytes. Unlike `read`, this gives all that a cut gzip stream has before it raises EOFError."""
    return cast(io.BufferedIOBase, stream).read1(size)


def local_path(reference: str) -> str | None:
    """The relative path in a URI reference, or None if it is remote, absolute or malformed."""
    try:
        parts = urlsplit(reference.replace("\\", "/"))
    except ValueError:
        return None
    path = unquote(parts.path).replace("\\", "/")  # On Windows, `%5C%5Chost` would name another machine.
    is_local = parts.scheme in ("", "file") and not parts.netloc and not path.startswith("/") and "\0" not in path
    return path if path and is_local else None


def beside(name: str, relative: str) -> str:
    """Where a relative path leads from the file called `name`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))


def printable(name: str) -> str:
    """A file name with the bytes that are not UTF-8 spelled out, so that it can be stored and stays distinct."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
