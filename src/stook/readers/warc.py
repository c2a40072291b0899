"""The documents captured in a WARC or WET file."""

import gzip
import re
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord

from stook.document import Document
from stook.errors import UnreadableError
from stook.readers.formats import Format, is_binary, recognise
from stook.readers.http_bodies import decoded
from stook.readers.outcomes import Skipped, unreadable
from stook.readers.parsing import Job, Step
from stook.readers.source import File, MemoryFile, read_document, read_some

_CONTENT_RECORDS = frozenset({"response", "resource", "conversion"})
# Servers are often wrong or vague, so a media type counts for no more than a file's extension would.
_SUFFIX_OF_MEDIA_TYPE = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/markdown": ".md",
    "application/pdf": ".pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/octet-stream": "",
    "": "",
}
_DOCUMENT_FORMATS = (Format.HTML, Format.TEXT, Format.MARKDOWN, Format.PDF, Format.WORD)
_NOT_A_DOCUMENT = Skipped("captured file that is not a document")


def captures(crawl: File) -> Iterator[Step]:
    """Yield a step for each record. Where the file breaks off, raise UnreadableError with the record's offset."""
    with crawl.open() as stream:
        tolerant = _UpToTheCut(stream)
        records = WARCIterator(tolerant)
        offset = 0
        try:
            for record in records:
                step = _step(record)
                records.read_to_end()
                # warcio takes the end of the file for the end of the record.
                if not record.rec_headers.get_header("Content-Length") or record.raw_stream.limit:
                    raise EOFError
                yield step
                offset = records.offset
            if tolerant.is_cut or offset < tolerant.tell():
                raise EOFError
        # warcio raises AttributeError on a response whose headers break off before its URL.
        except (EOFError, ArchiveLoadFailed, AttributeError, OSError, zlib.error) as error:
            raise UnreadableError(f"cut short or damaged in the record at byte {offset:,}") from error


class _UpToTheCut:
    """A stream that ends where its gzip data is cut or damaged, so that the whole records before that are not lost."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._position = 0
        self.is_cut = False

    def tell(self) -> int:
        return self._position

    def read(self, size: int) -> bytes:
        try:
            block = read_some(self._stream, size)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            self.is_cut = True
            return b""
        self._position += len(block)
        return block


def _step(record: ArcWarcRecord) -> Step:
    if record.rec_type not in _CONTENT_RECORDS:
        return Skipped(f"WARC {record.rec_type} record")
    url = record.rec_headers.get_header("WARC-Target-URI", "")
    if url.startswith(("metadata:", "dns:", "whois:", "urn:")):
        return Skipped("WARC metadata record")
    http = record.http_headers
    if http and not http.get_statuscode().startswith("2"):
        return Skipped("captured redirect or error page")
    headers = http or record.rec_headers
    content_type = headers.get_header("Content-Type", "").lower()
    media_type = re.split("[;,]", content_type)[0].strip()
    if media_type not in _SUFFIX_OF_MEDIA_TYPE or url.endswith("/robots.txt"):
        return _NOT_A_DOCUMENT
    columns = {"date": record.rec_headers.get_header("WARC-Date", "")}
    compression = headers.get_header("Content-Encoding", "")
    try:
        content = decoded(
            read_document(record.raw_stream), f"{compression},{headers.get_header('Transfer-Encoding', '')}"
        )
        payload = MemoryFile(url, len(content), content)
        head = payload.head()
    except (UnreadableError, EOFError, OSError, zlib.error) as error:
        return unreadable(url, error, columns)
    format = recognise("", _SUFFIX_OF_MEDIA_TYPE[media_type], head)
    if format not in _DOCUMENT_FORMATS:
        return _NOT_A_DOCUMENT
    if compression and format is Format.HTML and is_binary(head):
        return Document(
            url, columns=columns, problem=f"its body is compressed with {compression}, and cannot be expanded"
        )
    return Job(payload, format, columns=columns)
