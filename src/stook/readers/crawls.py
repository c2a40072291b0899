"""A large crawl in stretches. Crawlers gzip each record alone, so a stretch of whole records is a crawl by itself."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO

from stook.readers import stretches
from stook.readers.parsing import Captured, Parsed
from stook.readers.source import GZIP_MARK, DiskFile, File
from stook.readers.stretches import FINGERPRINTED_BYTES, Stretch

_SEARCHED_BYTES = 1 << 16
_LONGEST_STRETCH = 1 << 26


def stretches_of(crawl: File) -> list[Stretch]:
    """None at all if the crawl is small, or cannot be cut."""
    if not (isinstance(crawl, DiskFile) and stretches.is_large(crawl) and crawl.is_gzipped()):
        return []
    found, start = [], 0
    with crawl.open_stored() as stream:
        while start < crawl.size:
            stop = min(_next_record(stream, start + stretches.STRETCH_BYTES), crawl.size)
            if stop - start > _LONGEST_STRETCH:
                return []
            stream.seek(start)
            found.append(Stretch.of(crawl, start, stop - start, stream.read(FINGERPRINTED_BYTES)))
            start = stop
    return found if len(found) > 1 else []


def unpacked(results: Iterable[Parsed], reread: Callable[[DiskFile, int], Iterator[Parsed]]) -> Iterator[Parsed]:
    """Replace each stretch by its records. If one fails, `reread` streams the rest of its crawl, after so many records.

    So damage is reported as in any crawl, a crash costs one page, and a cut inside a captured crawl does no harm.
    """
    given: Counter[DiskFile] = Counter()
    streamed: set[DiskFile] = set()
    for result in results:
        if not isinstance(result, Captured):
            yield result
        elif result.crawl in streamed:
            continue
        elif result.records is None:
            streamed.add(result.crawl)
            yield from reread(result.crawl, given[result.crawl])
        else:
            given[result.crawl] += len(result.records)
            yield from result.records


def _next_record(stream: BinaryIO, position: int) -> int:
    """Where a record seems to start, from a position on, or else where the search gave up."""
    for start in range(position, position + _LONGEST_STRETCH, _SEARCHED_BYTES):
        stream.seek(start)
        if not (block := stream.read(_SEARCHED_BYTES + FINGERPRINTED_BYTES)):
            break
        for mark in re.finditer(GZIP_MARK, block):
            with suppress(zlib.error):
                if zlib.decompressobj(wbits=31).decompress(block[mark.start() :], 5) == b"WARC/":
                    return start + mark.start()
    return position + _LONGEST_STRETCH
