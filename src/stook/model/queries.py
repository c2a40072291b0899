"""What a user can search for, and the document that stands for it."""

import os
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from stook.document import Document, Operation
from stook.errors import StookError
from stook.features.texts import NO_TEXT
from stook.features.views import TEXT, TYPE_NAMES, prose_of
from stook.model.catalogue import Catalogue
from stook.model.features import Features
from stook.readers import Findings, ReadOptions, read
from stook.readers.services.iris import local_name
from stook.search.signatures import Types

_MOST_RECORDS = 10_000  # of an example file


class Query(Struct, frozen=True):
    """Any mix of words, an example and a signature.

    Attributes:
        like: An example: a document's id, or a file if it is a `Path`. A string is never read as a path, so a server
            can pass on what its clients send.
        inputs: Types that a service should take, by name or IRI.
        outputs: Types that it should give.
        id: The caller's own name for the query.
    """

    text: str | None = None
    like: str | int | os.PathLike[str] | None = None
    inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()
    id: str | int | None = None
    title: str | None = None


class Request(NamedTuple):
    """A query as search works on it. A document called `name` comes first, and the one in `own_row` is left out."""

    document: Document
    name: str
    signature: Operation | None
    own_row: int | None
    is_example: bool


class _Line(Struct):
    id: str | int | None = None
    text: str | None = None
    title: str | None = None
    inputs: list[str] | None = None
    outputs: list[str] | None = None
    like: str | int | None = None


def read_queries(path: Path) -> list[Query]:
    """Queries from JSON Lines. One that has no id goes by its line number."""
    try:
        lines = path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()
    except OSError as error:
        raise StookError(f"Cannot read {path}: {error.strerror}.") from error
    queries, decoder = [], msgspec.json.Decoder(_Line)
    for number, line in ((number, line) for number, line in enumerate(lines, 1) if line.strip()):
        try:
            each = decoder.decode(line)
        except (msgspec.DecodeError, UnicodeError) as error:
            example = '{"id": "q1", "text": "late delivery"}'
            raise StookError(f"{path}, line {number}: {error}. Each line should be like {example}.") from error
        name = number if each.id is None else each.id
        queries.append(Query(each.text, each.like, each.inputs or (), each.outputs or (), name, each.title))
        if queries[-1] == Query(id=name):
            raise StookError(f"{path}, line {number}: a query needs `text`, `title`, `like`, `inputs` or `outputs`.")
    return queries


def id_or_file(name: str, catalogue: Catalogue) -> str | Path:
    """What `--like` means on a command line, where both are strings: an id if there is one, and else a file."""
    try:
        catalogue.row_named(name)
    except StookError:
        if os.path.isfile(os.path.expanduser(name)):  # noqa: PTH111, PTH113 (pathlib raises on long texts)
            return Path(name)
    return name


def request_of(query: Query, catalogue: Catalogue, features: Features, types: Callable[[], Types]) -> Request:
    words = "\n".join(filter(None, [query.title, query.text]))
    example, row = _example(query.like, catalogue)
    has_services, signature = TYPE_NAMES in features.vocabularies, None
    if query.inputs or query.outputs:
        if not has_services:
            raise StookError("--input and --output match the parameters of services, and this model holds none.")
        signature = Operation("", "", _spelled(query.inputs, types()), _spelled(query.outputs, types()))
    elif example is None and query.text is None and query.title is None:
        raise StookError("Say what to search for: some words, --like, --input or --output.")

    if TEXT not in features.vocabularies and not has_services:
        # A matrix's terms may hold spaces, and then commas have to part them.
        terms = {*words.split(), *(" ".join(each.split()) for each in words.split(","))} - {""}
        lines = [*sorted(terms), *([example.fields.get("terms", "").strip("\n")] if example else [])]
        document = Document(None, {"terms": "\n".join(filter(None, lines))}, kind="matrix")
    elif example and not words and not signature:
        document = example
    else:
        prose = "\n".join(filter(None, [words, prose_of(example) if example else ""]))
        operations = (signature,) if signature else example.operations if example else ()
        document = Document(
            None, {"description": prose}, kind="service" if operations else "text", operations=operations
        )
    if not signature and example and has_services and len(example.operations) == 1:
        [only] = example.operations
        signature = only if only.inputs or only.outputs else None
    return Request(document, query.title or query.text or "", signature, row, example is not None)


def _spelled(names: Sequence[str], types: Types) -> tuple[str, ...]:
    return tuple(types.spelled(local_name(name)) for name in ([names] if isinstance(names, str) else names))


def _example(like: str | int | os.PathLike[str] | None, catalogue: Catalogue) -> tuple[Document | None, int | None]:
    if like is None:
        return None, None
    if isinstance(like, os.PathLike):
        return _file_as_document(Path(like)), None
    row = catalogue.row_named(str(like))
    if catalogue.keys[row] == NO_TEXT:
        raise StookError(f"The document {like!r} has no words, so nothing is like it.")
    return catalogue.documents([row])[0], row


def _file_as_document(path: Path) -> Document:
    documents = list(islice(read(path, ReadOptions(), Findings()), _MOST_RECORDS))
    if not documents or documents[0].problem:
        raise StookError(
            f"Cannot use {path} as an example: {documents[0].problem if documents else 'it is no document'}"
        )
    if len(documents) == 1:
        return documents[0]
    # Such as a note with a line for each thought, which reads as a list of texts.
    operations = tuple(operation for each in documents for operation in each.operations)
    fields = {"description": "\n".join(map(prose_of, documents))}
    return Document(None, fields, kind="service" if operations else "text", operations=operations)
