"""What is to be done with each file, with archives and crawls opened up into the files that they hold."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from stook.document import Document
from stook.errors import UnreadableError
from stook.readers.crawls import stretches_of
from stook.readers.formats import ROW_FORMATS, Format, recognise, text_as_collection
from stook.readers.outcomes import Skipped, unreadable
from stook.readers.parsing import Job, Rows, Step
from stook.readers.services import SERVICE_SUFFIXES, may_be_service
from stook.readers.source import MAX_DOCUMENT_BYTES, File

if TYPE_CHECKING:
    from stook.readers.archives import Allowance


def plan(found: Iterable[File | Skipped | Document], *, alone: bool = False) -> Iterator[Step]:
    """A file that is `alone` is the whole collection: a text has a document a line, and an archive is a folder."""
    for item in found:
        yield from _steps(item, None, alone=alone)


def capture_steps(crawl: File) -> Iterator[Step]:
    """A step for each record, and one for the damage if there is any."""
    from stook.readers.warc import captures

    try:
        yield from captures(crawl)
    except UnreadableError as error:
        yield unreadable(crawl.name, error)


def _steps(item: File | Skipped | Document, allowance: "Allowance | None", *, alone: bool = False) -> Iterator[Step]:
    if not isinstance(item, File):
        yield item
        return
    try:
        head = item.head()
        format = recognise(item.name, item.suffix, head)
        if alone and format is Format.TEXT:
            format = text_as_collection(head)
        if format in (Format.ZIP, Format.TAR):
            yield from _archive_steps(item, format, allowance, alone=alone)
        elif format is Format.WARC:
            from stook.readers.warc import captures

            yield from [Job(stretch, format) for stretch in stretches_of(item)] or captures(item)
        elif item.suffix in SERVICE_SUFFIXES and format is Format.HTML:
            raise UnreadableError("an HTML page, not a service description; its download may have failed")
        elif item.size <= MAX_DOCUMENT_BYTES and may_be_service(item, head):
            yield Job(item, format, may_be_service=True)
        elif format in ROW_FORMATS:
            yield Rows(item, format)
        else:
            yield format if isinstance(format, Skipped) else Job(item, format)
    except Exception as error:  # One bad file never stops a run, whatever its decompressor raises.
        if allowance and allowance.is_spent:
            raise  # The outermost archive is the one to refuse.
        yield unreadable(item.name, error)


def _archive_steps(file: File, format: Format, allowance: "Allowance | None", *, alone: bool) -> Iterator[Step]:
    from stook.readers.archives import Allowance, Archive, members

    allowance = allowance or Allowance(file)
    for member in members(Archive(file, format, prefix="" if alone else f"{file.name}/"), allowance):
        if file.suffix == ".wacz" and isinstance(member, File) and member.suffix != ".warc":
            yield Skipped("index of a crawl")
        else:
            yield from _steps(member, allowance)
