"""From paths to documents: find the files, open the containers, and hand each file to its reader."""

import heapq
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from stook.document import Document
from stook.errors import StookError, UnreadableError
from stook.readers.context import Findings, ReadOptions
from stook.readers.crawls import unpacked
from stook.readers.folders import distinct_inputs, walk
from stook.readers.formats import Format
from stook.readers.matrices import read_matrix
from stook.readers.outcomes import Skipped, unreadable
from stook.readers.parsing import Parsed, Rows, Service, Step, with_sections
from stook.readers.planning import capture_steps, plan
from stook.readers.source import DiskFile
from stook.readers.stretches import DocumentStream
from stook.readers.tables import read_table
from stook.readers.text import read_lines

# How much may wait until all services are known. Past this, it is let through and the services go last.
_MAX_WAITING = 10_000
_MAX_WAITING_BYTES = 256 << 20


def read_paths(paths: Sequence[str | os.PathLike[str]], options: ReadOptions, findings: Findings) -> DocumentStream:
    inputs = distinct_inputs(paths)
    distinct_inputs(options.ontology)  # A mistyped folder is reported now, not after all the parsing.
    if len(inputs) == 1 and inputs[0].is_file() and isinstance(file := next(walk(inputs)), DiskFile):
        return _read_alone(file, options, findings)
    return _documents(_parsed(plan(walk(inputs)), options), options, findings)


def _read_alone(file: DiskFile, options: ReadOptions, findings: Findings) -> DocumentStream:
    """Read the only input. With nothing else to go on with, its failure is an error and not a row."""
    steps = plan([file], alone=True)
    first = list(islice(steps, 1))
    match first:
        case [Rows() as rows] if rows.file is file:  # A table needs no workers.
            return _rows_or_error(rows, options, findings)
    return _documents_or_error(file, _parsed(chain(first, steps), options), options, findings)


def _rows_or_error(rows: Rows, options: ReadOptions, findings: Findings) -> DocumentStream:
    try:
        yield from _read_rows(rows, options, findings)
    except (UnreadableError, OSError, EOFError, zlib.error) as error:
        raise _refusal(unreadable(rows.file.name, error)) from error


def _documents_or_error(
    file: DiskFile, results: Iterator[Parsed], options: ReadOptions, findings: Findings
) -> DocumentStream:
    first = list(islice(results, 2))
    match first:
        case [Rows() as rows] if rows.file == file:
            yield from _rows_or_error(rows, options, findings)
        case [Document(id=file.name, problem=str()) as failed]:
            raise _refusal(failed)
        case [Skipped(sort)]:
            raise UnreadableError(f"{file.name} holds no documents: {sort}.")
        case _:
            yield from _documents(chain(first, results), options, findings)


def _refusal(failed: Document) -> StookError:
    return UnreadableError(f"Cannot read {failed.id}: {failed.problem}")


def _parsed(steps: Iterable[Step], options: ReadOptions) -> Iterator[Parsed]:
    from stook.readers.workers import parse_in_order

    steps = (with_sections(step, options.page_sections) for step in steps)
    results = parse_in_order(steps, options.threads, options.elsewhere)
    return unpacked(results, lambda crawl, done: _parsed(islice(capture_steps(crawl), done, None), options))


def _documents(results: Iterable[Parsed], options: ReadOptions, findings: Findings) -> DocumentStream:
    """Services are known only once every file is, so what follows one waits for it in order to keep its place.

    A JSON file waits too, unread, because a service that is still to come may claim it as one of its parts.
    """
    services: list[Service] = []
    places: dict[str, int] = {}
    parts: set[str] = set()
    waiting: list[tuple[int, Document | Rows]] = []
    waiting_bytes = 0

    def released(queue: Iterable[tuple[int, Document | Rows]]) -> DocumentStream:
        for _, item in queue:
            if isinstance(item, Document):
                yield item
            elif item.file.suffix == ".json" and item.file.name in parts:
                findings.skipped["part of a service"] += 1
            else:
                yield from _rows_or_problem(item, options, findings)

    for place, result in enumerate(results):
        if isinstance(result, Skipped):
            findings.skipped[result.sort] += 1
        elif isinstance(result, Service):
            services.append(result)
            places[result.name] = place
            parts.update(result.parsed.parts)
        elif isinstance(result, Document | Rows):
            must_wait = services or waiting or (isinstance(result, Rows) and result.file.suffix == ".json")
            waiting.append((place, result))
            if isinstance(result, Rows) and not isinstance(result.file, DiskFile):
                waiting_bytes += result.file.size
            if not must_wait or len(waiting) == _MAX_WAITING or waiting_bytes > _MAX_WAITING_BYTES:
                yield from released(waiting)
                waiting, waiting_bytes = [], 0
    placed = _place(_assemble(services, options, findings), places) if services else ()
    yield from released(heapq.merge(waiting, placed, key=lambda pair: pair[0]))


def _place(services: Iterable[Document], places: dict[str, int]) -> Iterator[tuple[int, Document]]:
    """Pair each service or operation with the place of the file that its id names."""
    place = 0
    for document in services:
        name = document.id or ""
        place = places.get(name, places.get(name.rpartition("#")[0], place))
        yield place, document


def _assemble(services: Sequence[Service], options: ReadOptions, findings: Findings) -> Iterator[Document]:
    from stook.readers.services import assemble

    ontologies = []
    for result in _parsed(plan(walk(distinct_inputs(options.ontology))), options) if options.ontology else ():
        if isinstance(result, Service):
            ontologies.append(result.parsed)
        elif isinstance(result, Document) and result.problem:
            findings.notes.append(f"The ontology {result.id} was left out: {result.problem}")
    return assemble([service.parsed for service in services], options, findings, ontologies=ontologies)


def _rows_or_problem(rows: Rows, options: ReadOptions, findings: Findings) -> DocumentStream:
    try:
        yield from _read_rows(rows, options, findings)
    except Exception as error:  # One bad file never stops a run, whatever its parser raises.
        yield unreadable(rows.file.name, error)


def _read_rows(rows: Rows, options: ReadOptions, findings: Findings) -> DocumentStream:
    if rows.format is Format.TABLE:
        return read_table(rows.file, options, findings)
    return read_matrix(rows.file) if rows.format is Format.MATRIX else read_lines(rows.file, findings)
