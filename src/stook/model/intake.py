"""From a stream of Documents to a catalogue of records and their distinct texts, a batch at a time."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import groupby, islice
from typing import NamedTuple, cast

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from stook.compute.runner import Handle, Held, Runner
from stook.compute.shards import Shards
from stook.document import Document
from stook.errors import StookError
from stook.features.document_vectors import encoded, with_given_vectors
from stook.features.texts import Texts, texts_of
from stook.features.views import Views
from stook.model.lots import Lot, Parcel
from stook.model.records import Batch
from stook.model.settings import Settings, View
from stook.readers import Findings, ReadOptions, Unread, all_read, read_in_stretches
from stook.readers.context import Elsewhere
from stook.readers.stretches import DocumentStream

_STRETCHES_A_SLOT = 64
_WORTH_PROCESSES = 48 << 20  # bytes of a table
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
        if broken := next((each for batch in self.batches for each in batch.documents(batch.unreadable[:1])), None):
            return StookError(f"No document has any text. {broken.id or 'A row'} is unreadable: {broken.problem}")
        if view != "all":
            return StookError(f"No document has anything in the {view} view. Leave --view out.")
        return StookError("No document has any words. If they are in another column, name it with --text.")


def documents_in(
    runner: Runner, inputs: object, options: ReadOptions, settings: Settings, findings: Findings, vectors: object
) -> DocumentStream:
    """Read on a runner's cores or machines, and give the documents the user's vectors if there are any."""
    elsewhere = None if runner is runner.local else cast(Elsewhere, runner)
    options = dataclasses.replace(
        options, threads=runner.threads, page_sections=settings.has_sections, elsewhere=elsewhere
    )
    stream = read_in_stretches(inputs, options, findings)
    return stream if vectors is None else with_given_vectors(all_read(stream, findings), vectors)


def take_in(runner: Runner, lots: Iterable[Lot], views: Views, findings: Findings, *, learning: bool = False) -> Intake:
    """While a model is `learning`, its views take on the ontologies that the readers come across."""
    records: list[Batch] = []
    texts: list[Handle[Texts]] = []
    shared, threads = Held(views), runner.threads if runner is runner.local else 1
    for window in _windows(lots, runner, findings):
        if learning and len(findings.broader) != len(views.broader):
            views = replace(views, broader={name: sorted(findings.broader[name]) for name in sorted(findings.broader)})
            shared = Held(views)
        unread = sum(lot.stretch.size for lot in window if isinstance(lot, Unread))
        if unread + sum(batch.size_in_bytes() for batch in records) > _MOST_BYTES_IN_MEMORY:
            runner.start_spilling()
        is_worth_processes = unread >= _WORTH_PROCESSES and not views.encoder  # An encoder has threads of its own.
        with runner.in_processes() if is_worth_processes else nullcontext():
            kept, taken = runner.keep_and_fetch(_taken, [[lot, shared, threads] for lot in window], for_good=True)
        window.clear()
        for each, (batch, skipped) in zip(kept, taken, strict=True):
            findings.skipped.update(skipped)
            if len(batch):
                texts.append(each)
                records.append(batch)
    return Intake(records, Shards(runner, texts), views)


def _windows(lots: Iterable[Lot], runner: Runner, findings: Findings) -> Iterator[list[Lot]]:
    """The lots to take in together. Those that are unread take up no room, so there can be many."""
    for file, run in groupby(lots, lambda lot: lot.stretch.whole if isinstance(lot, Unread) else None):
        size = _STRETCHES_A_SLOT * runner.slots if file else runner.interpreters
        while window := list(islice(run, size)):
            if isinstance(first := window[0], Unread) and not runner.everywhere(first.stretch.is_here):
                parcels = (Parcel(lot.read(findings)) for lot in cast(list[Unread[Document]], window))
                yield from _windows(parcels, runner, findings)
            else:
                yield window


def _taken(lot: Lot, views: Views, threads: int) -> tuple[Texts, tuple[Batch, Counter[str]]]:
    """A lot's distinct texts, its records, and what was skipped in reading it."""
    findings = Findings()
    documents: Sequence[Document] = list(lot.read(findings)) if isinstance(lot, Unread) else lot
    if views.encoder:
        with Runner(threads) as runner:
            documents = encoded(runner, views.encoder, documents)
    keys, texts = texts_of(views, documents)
    return texts, (Batch.of(documents, keys), findings.skipped)


def no_documents(findings: Findings) -> StookError:
    skipped = ", ".join(f"{sort} ({count:,})" for sort, count in findings.skipped.items())
    return StookError(
        " ".join(["The input holds no documents.", *findings.notes, *[f"Skipped: {skipped}."] * bool(skipped)])
    )
