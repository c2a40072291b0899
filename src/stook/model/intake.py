"""From a stream of Documents to a catalogue of records and their distinct texts, a batch at a time."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, cast

import numpy as np
from msgspec import Struct, msgpack
from msgspec.structs import replace

from stook.compute.runner import Handle, Held, Runner
from stook.compute.shards import Shards
from stook.document import Document
from stook.errors import StookError
from stook.features.document_vectors import encoded, with_given_vectors
from stook.features.texts import Texts, texts_of
from stook.features.views import Views
from stook.model.catalogue import Batch
from stook.model.settings import Settings, View
from stook.progress import stage
from stook.readers import Findings, ReadOptions, read
from stook.readers.context import Elsewhere

_STRIDE = 1024  # documents between looks at the size of a batch
_BATCH_ROWS = 1 << 16
_BATCH_CHARACTERS = 1 << 23
_MOST_BYTES_IN_MEMORY = 1 << 26


class Reading(Struct, frozen=True):
    """What the readers found besides the documents."""

    text_columns: tuple[str, ...] = ()
    id_columns: tuple[str, ...] = ()
    skipped: dict[str, int] = {}
    notes: tuple[str, ...] = ()

    @staticmethod
    def of(findings: Findings) -> "Reading":
        columns = tuple(findings.text_columns), tuple(findings.id_columns)
        return Reading(*columns, dict(findings.skipped), tuple(findings.notes))

    def followed_by(self, later: "Reading") -> "Reading":
        return Reading(
            tuple(dict.fromkeys(self.text_columns + later.text_columns)),
            tuple(dict.fromkeys(self.id_columns + later.id_columns)),
            dict(Counter(self.skipped) + Counter(later.skipped)),
            tuple(dict.fromkeys(self.notes + later.notes)),
        )


class Intake(NamedTuple):
    batches: list[Batch]
    texts: Shards[Texts]
    views: Views

    def keys(self) -> np.ndarray:
        return np.concatenate([batch.keys for batch in self.batches])

    def no_text(self, view: View) -> StookError:
        records = (record for batch in self.batches for record in batch.records())
        if broken := next((record for record in records if record.problem), None):
            return StookError(f"No document has any text. {broken.id or 'A row'} is unreadable: {broken.problem}")
        if view != "all":
            return StookError(f"No document has anything in the {view} view. Leave --view out.")
        return StookError("No document has any words. If they are in another column, name it with --text.")


def documents_in(
    runner: Runner, inputs: object, options: ReadOptions, settings: Settings, findings: Findings, vectors: object
) -> Iterator[Document]:
    """Read on a runner's cores or machines, and give the documents the user's vectors if there are any."""
    elsewhere = None if runner is runner.local else cast(Elsewhere, runner)
    options = dataclasses.replace(
        options, threads=runner.threads, page_sections=settings.has_sections, elsewhere=elsewhere
    )
    documents = read(inputs, options, findings)
    return documents if vectors is None else with_given_vectors(documents, vectors)


def in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    stream, batch, characters = iter(documents), [], 0
    with stage("Reading") as advance:
        while stride := list(islice(stream, _STRIDE)):
            advance(len(stride))
            batch += stride
            characters += 16 * sum(len(text) for each in stride[::16] for text in each.fields.values())
            if len(batch) >= _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
    if batch:
        yield batch


def take_in(
    runner: Runner, batches: Iterable[list[Document]], views: Views, findings: Findings | None = None
) -> Intake:
    """With `findings`, the views take on the ontologies that the readers come across."""
    stream, threads = iter(batches), runner.threads if runner is runner.local else 1
    records: list[Batch] = []
    texts: list[Handle[Texts]] = []
    shared = Held(views)
    while window := [_Parcel(batch) for batch in islice(stream, runner.interpreters)]:
        if findings and len(findings.broader) != len(views.broader):
            views = replace(views, broader={name: sorted(findings.broader[name]) for name in sorted(findings.broader)})
            shared = Held(views)
        kept, taken = runner.keep_and_fetch(_taken, [[each, shared, threads] for each in window], for_good=True)
        window.clear()
        texts += kept
        records += map(runner.parked, taken)
        if sum(len(batch.lines.data) for batch in records) > _MOST_BYTES_IN_MEMORY:
            runner.start_spilling()
    return Intake(records, Shards(runner, texts), views)


class _Parcel(list[Document]):
    """Documents that can travel to another machine several times as fast as pickle would take them."""

    def __reduce__(self) -> tuple[object, ...]:
        return _unwrapped, (msgpack.encode(list(self)),)


def _unwrapped(message: bytes) -> list[Document]:
    return msgpack.decode(message, type=list[Document])


def _taken(documents: Sequence[Document], views: Views, threads: int) -> tuple[Texts, Batch]:
    if views.encoder:
        with Runner(threads) as runner:
            documents = encoded(runner, views.encoder, documents)
    keys, texts = texts_of(views, documents)
    return texts, Batch.of(documents, keys)


def no_documents(findings: Findings) -> StookError:
    skipped = ", ".join(f"{sort} ({count:,})" for sort, count in findings.skipped.items())
    return StookError(
        " ".join(["The input holds no documents.", *findings.notes, *[f"Skipped: {skipped}."] * bool(skipped)])
    )
