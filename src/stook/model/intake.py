"""From a stream of Documents to a catalogue of records and their distinct texts, a batch at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from stook.compute.runner import Runner
from stook.document import Document
from stook.errors import StookError
from stook.features.texts import Texts, texts_of
from stook.features.views import Views
from stook.model.catalogue import Batch
from stook.model.settings import View
from stook.progress import stage
from stook.readers import Findings

_STRIDE = 1024  # documents between looks at the size of a batch
_BATCH_ROWS = 1 << 16
_BATCH_CHARACTERS = 1 << 24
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
    texts: list[Texts]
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
    intake, size = Intake([], [], views), 0
    for documents in batches:
        if findings and len(findings.broader) != len(views.broader):
            views = replace(views, broader={name: sorted(findings.broader[name]) for name in sorted(findings.broader)})
        keys, texts = texts_of(views, documents)
        batch = Batch.of(documents, keys)
        size += len(batch.lines.data)
        if size > _MOST_BYTES_IN_MEMORY:
            runner.start_spilling()
        intake.batches.append(runner.parked(batch))
        intake.texts.append(runner.parked(texts))
    return intake._replace(views=views)


def no_documents(findings: Findings) -> StookError:
    skipped = ", ".join(f"{sort} ({count:,})" for sort, count in findings.skipped.items())
    return StookError(
        " ".join(["The input holds no documents.", *findings.notes, *[f"Skipped: {skipped}."] * bool(skipped)])
    )
