"""The slow step for a file that is parsed whole. It runs in a worker, and imports a parser when it first needs it."""

from typing import TYPE_CHECKING, NamedTuple, cast

from stook.document import Document
from stook.readers.formats import ROW_FORMATS, Format
from stook.readers.outcomes import Skipped, unreadable
from stook.readers.source import DiskFile, File
from stook.readers.stretches import Stretch
from stook.readers.text import read_text

if TYPE_CHECKING:
    from stook.readers.services import ServiceFile


class Job(NamedTuple):
    """Attributes:
    format: What the file is, unless it turns out to describe a service.
    columns: Cells for its row, such as the date of a capture.
    """

    file: File
    format: Format | Skipped
    may_be_service: bool = False
    columns: dict[str, str] | None = None
    page_sections: bool = True

    @property
    def may_crash(self) -> bool:
        """Whether a native parser will see the file."""
        return self.may_be_service or self.format not in (Format.TEXT, Format.MARKDOWN)

    def failed(self, cause: Exception) -> "Parsed":
        if isinstance(self.file, Stretch):
            return Captured(self.file.whole, None)
        return unreadable(self.file.name, cause, self.columns)


class Captured(NamedTuple):
    """What came of a stretch of a crawl: nothing, if any of it failed."""

    crawl: DiskFile
    records: "list[Parsed] | None"


class Service(NamedTuple):
    """A parsed description or ontology, which yields no document until all the others are known."""

    name: str
    parsed: "ServiceFile"


class Rows(NamedTuple):
    """A file of many records. It is streamed when its turn comes, and never parsed whole."""

    file: File
    format: Format


Step = Job | Document | Skipped | Rows
Parsed = Service | Document | Skipped | Rows | Captured


def parse(job: Job) -> Parsed:
    try:
        parsed = _parse(job)
    except Exception as error:  # Parsers raise all sorts on damaged files, and none of it may stop the run.
        return job.failed(error)
    if job.columns and isinstance(parsed, Document):
        parsed.columns = job.columns
    return parsed


def with_sections(step: Step, wanted: bool) -> Step:
    return step._replace(page_sections=wanted) if isinstance(step, Job) else step


def _parse(job: Job) -> Parsed:
    file = job.file
    if job.may_be_service:
        from stook.readers.services import parse_service_file

        if (described := parse_service_file(file)) is not None:
            return Service(file.name, described)
    match job.format:
        case Skipped():
            return job.format
        case format if format in ROW_FORMATS:
            return Rows(file, job.format)
        case Format.WARC:
            from stook.readers.warc import captures

            steps = (with_sections(step, job.page_sections) for step in captures(file))
            return Captured(
                cast(Stretch, file).whole, [parse(step) if isinstance(step, Job) else step for step in steps]
            )
        case Format.HTML:
            from stook.readers.html import read_page

            return read_page(file, sections=job.page_sections)
        case Format.PDF:
            from stook.readers.office import read_pdf

            return read_pdf(file)
        case Format.WORD:
            from stook.readers.office import read_word

            return read_word(file)
        case _:
            return read_text(file, is_markdown=job.format is Format.MARKDOWN)
