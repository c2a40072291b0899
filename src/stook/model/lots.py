"""A stream of documents, cut into the lots that one step takes in. The cuts depend on the input alone."""

from collections.abc import Iterator
from itertools import islice

from msgspec import msgpack

from stook.document import Document
from stook.progress import Advance, stage
from stook.readers import Unread
from stook.readers.stretches import DocumentStream, runs

_STRIDE = 1024  # documents between looks at the size of a lot
_MOST_ROWS = 1 << 16
_MOST_CHARACTERS = 1 << 23


class Parcel(list[Document]):
    """Documents that can travel to another machine several times as fast as pickle would take them."""

    def __reduce__(self) -> tuple[object, ...]:
        return _unwrapped, (msgpack.encode(list(self)),)


Lot = Parcel | Unread[Document]


def in_lots(stream: DocumentStream) -> Iterator[Lot]:
    with stage("Reading") as advance:
        for run in runs(stream):
            if isinstance(run, Unread):
                yield run
                advance(run.lines)
            else:
                yield from _parcels(run, advance)


def _parcels(documents: Iterator[Document], advance: Advance) -> Iterator[Parcel]:
    parcel, characters = Parcel(), 0
    while stride := list(islice(documents, _STRIDE)):
        advance(len(stride))
        parcel += stride
        characters += 16 * sum(map(_characters, stride[::16]))
        if len(parcel) >= _MOST_ROWS or characters >= _MOST_CHARACTERS:
            yield parcel
            parcel, characters = Parcel(), 0
    if parcel:
        yield parcel


def _characters(document: Document) -> int:
    """About as many as it holds. A row's fields repeat some of its cells, and even an empty cell takes up room."""
    cells = document.columns.values()
    return max(sum(map(len, document.fields.values())), sum(map(len, cells)) + len(cells))


def _unwrapped(message: bytes) -> list[Document]:
    return msgpack.decode(message, type=list[Document])
