"""The body of a captured HTTP response, with its transfer and content codings undone.

Crawlers often store a decoded body under the original headers, so a coding is undone only where the bytes bear it out.
"""

import io
import re
from contextlib import suppress
from typing import BinaryIO, cast

from warcio.bufferedreaders import BufferedReader

from stook.readers.source import read_document

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\n]*)?\r?\n")


def decoded(body: bytes, codings: str) -> bytes:
    """`codings` lists them as the headers do, in the order in which they were applied."""
    for coding in reversed(re.findall(r"[\w-]+", codings.lower())):
        if coding == "chunked":
            body = _unchunked(body)
        elif stream := _expanding(io.BytesIO(body), coding):
            with suppress(OSError):
                body = read_document(stream) or body
    return body


def _unchunked(body: bytes) -> bytes:
    """warcio's own reader leaves trailers in the text."""
    chunks: list[bytes] = []
    position = 0
    while position < len(body):
        if not (line := _CHUNK_SIZE.match(body, position)):
            return b"".join([*chunks, body[position:]])
        if not (size := int(line[1], 16)):
            break
        position = line.end() + size
        chunks.append(body[line.end() : position])
    return b"".join(chunks)


def _expanding(stored: BinaryIO, coding: str) -> BinaryIO | None:
    if coding in ("gzip", "x-gzip", "deflate"):
        return cast(BinaryIO, BufferedReader(stored, decomp_type=coding.removeprefix("x-")))
    if coding in ("br", "zstd"):
        from fastwarc.stream_io import BrotliReader, ZstdReader

        return cast(BinaryIO, BrotliReader(stored) if coding == "br" else ZstdReader(stored))
    return None
