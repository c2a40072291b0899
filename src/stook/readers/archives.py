"""The members of zip and tar archives, read in place."""

import io
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import IO, BinaryIO, NamedTuple, cast
from uuid import UUID, uuid4

from stook.document import Document
from stook.errors import UnreadableError
from stook.readers.folders import OUTPUT_FILE, OUTPUT_MARK, clutter, is_output_name
from stook.readers.formats import Format, may_be_referenced
from stook.readers.outcomes import Skipped, unreadable
from stook.readers.source import File, Source, beside, check_expansion, expansion_limit, local_path, printable

MAX_NESTING = 5
# Members up to this size are held in memory, because going back in a compressed tar means starting it again.
_HELD_BYTES = 128 << 20
_ENCRYPTED_FLAG = 1 << 0
_UTF8_FLAG = 1 << 11


@dataclass(frozen=True)
class Archive:
    """Attributes:
    prefix: What the names of its members begin with.
    reading: Tells this reading from an earlier one of the same path, whose index may be out of date.
    """

    file: File
    format: Format
    prefix: str
    reading: UUID = field(default_factory=uuid4)


@dataclass(frozen=True)
class Member(File):
    """Attributes:
    path: Its place in the archive.
    content: Its bytes as stored, unless they are too many to hold.
    """

    archive: Archive
    path: str
    content: bytes | None = field(default=None, compare=False, repr=False)

    def open_stored(self) -> BinaryIO:
        if self.content is not None:
            return io.BytesIO(self.content)
        entries = _entries(self.archive)
        return cast(BinaryIO, _Streamed(next(entry for entry in entries if entry.path == self.path), entries))

    def neighbour(self, reference: str) -> Source | None:
        relative = local_path(reference)
        if relative is None or (path := beside(self.path, relative)) not in (index := _index(self.archive)):
            return None
        content = zlib.decompress(index[path])
        return Member(self.archive.prefix + path, len(content), self.archive, path, content)

    def __reduce__(self) -> tuple[object, ...]:
        # An archive inside another is found again if it is needed, not sent along with each of its members.
        outer = self.archive.file
        archive = (
            replace(self.archive, file=replace(outer, content=None)) if isinstance(outer, Member) else self.archive
        )
        return Member, (self.name, self.size, archive, self.path, self.content)


class Allowance:
    """How many more bytes an archive may expand to, counting the archives inside it."""

    def __init__(self, outermost: File) -> None:
        self._stored_size = outermost.size
        self._spent = 0

    @property
    def is_spent(self) -> bool:
        return self._spent > expansion_limit(self._stored_size)

    def spend(self, size: int) -> None:
        self._spent += size
        check_expansion(self._spent, self._stored_size)


def members(archive: Archive, allowance: Allowance) -> Iterator[Member | Skipped | Document]:
    """Yield the files of a zip in sorted order, and those of a tar as they are stored."""
    if _depth(archive) > MAX_NESTING:
        raise UnreadableError(f"archives are nested more than {MAX_NESTING} deep")
    if archive.format is Format.ZIP:  # A zip lists its sizes in advance, so it can be refused before any work.
        allowance.spend(sum(entry.size for entry in _entries(archive)))
    for entry in _entries(archive):
        if archive.format is Format.TAR:
            allowance.spend(entry.size)
        name = archive.prefix + entry.path
        if skipped := entry.skipped:
            yield skipped
            continue
        try:
            content = entry.read() if entry.size <= _HELD_BYTES else None
        except Exception as error:  # Each decompressor has errors of its own.
            if archive.format is Format.TAR:  # It is one stream, so nothing after the damage can be found.
                raise UnreadableError(f"cut short or damaged in {entry.path}") from error
            yield unreadable(name, error)
        else:
            yield Member(name, entry.size, archive, entry.path, content)


class _Entry(NamedTuple):
    """A member of an archive that is still open."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]
    skipped: Skipped | None

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read(self.size)


class _Streamed(io.BufferedReader):
    """A large member's stream, which keeps its archive open for as long as it lives."""

    def __init__(self, entry: _Entry, entries: Iterator[_Entry]) -> None:
        super().__init__(cast(io.RawIOBase, entry.open()))
        self._entries = entries


def _depth(archive: Archive) -> int:
    return 1 + _depth(archive.file.archive) if isinstance(archive.file, Member) else 1


@lru_cache(maxsize=1)
def _index(archive: Archive) -> dict[str, bytes]:
    """The members that a description could refer to, deflated. One pass then serves every reference."""
    return {
        entry.path: zlib.compress(entry.read(), 1)
        for entry in _entries(archive)
        if not entry.skipped and entry.size <= _HELD_BYTES and may_be_referenced(entry.path)
    }


def _entries(archive: Archive) -> Iterator[_Entry]:
    with archive.file.open() as stream:
        try:
            yield from _zip_entries(stream) if archive.format is Format.ZIP else _tar_entries(stream)
        except (zipfile.BadZipFile, tarfile.TarError) as error:
            raise UnreadableError(f"not a whole {archive.format.name.lower()} archive") from error


def _zip_entries(stream: BinaryIO) -> Iterator[_Entry]:
    with zipfile.ZipFile(stream) as zipped:
        files = [(_zipped_path(info), info) for info in zipped.infolist() if not info.filename.endswith(("/", "\\"))]
        outputs = tuple(
            path.removesuffix(f"/{OUTPUT_MARK}") + "/" for path, _ in files if path.endswith(f"/{OUTPUT_MARK}")
        )
        holds_output = any(path == OUTPUT_MARK for path, _ in files)
        for path, info in sorted(files, key=lambda file: file[0].split("/")):
            if path.startswith(outputs) or (holds_output and is_output_name(path.partition("/")[0])):
                skipped: Skipped | None = OUTPUT_FILE
            else:
                skipped = _passed_over(path, is_regular=not stat.S_ISLNK(info.external_attr >> 16))
            yield _Entry(path, info.file_size, partial(_open_zipped, zipped, info), skipped)


def _zipped_path(info: zipfile.ZipInfo) -> str:
    """macOS and Info-ZIP write names in UTF-8 without the flag that says so, and those are then read as cp437."""
    if not info.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            return _tidy(info.filename.encode("cp437").decode())
    return _tidy(info.filename)


def _open_zipped(zipped: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise UnreadableError("encrypted; unpack the archive with its password first")
    return zipped.open(info)


def _tar_entries(stream: BinaryIO) -> Iterator[_Entry]:
    with tarfile.open(fileobj=stream, encoding="utf-8") as tar:
        for info in tar:
            if not info.isdir():
                path = _tidy(info.name)
                opener = cast(Callable[[], IO[bytes]], partial(tar.extractfile, info))
                yield _Entry(path, info.size, opener, _passed_over(path, is_regular=info.isreg()))
        # tarfile takes a damaged header for the end of the archive, which is marked by zeros.
        tar.fileobj.seek(tar.offset)
        if any(tar.fileobj.read(tarfile.BLOCKSIZE)):
            raise tarfile.ReadError


def _passed_over(path: str, *, is_regular: bool) -> Skipped | None:
    if not is_regular:
        return Skipped("link or special file in an archive")
    return next(filter(None, map(clutter, path.split("/"))), None)


def _tidy(path: str) -> str:
    """A member's path without `./`, a leading slash or a way out of the archive."""
    return posixpath.normpath("/" + printable(path).replace("\\", "/")).lstrip("/")
