"""What a run read, and what became of it."""

from typing import NamedTuple

import numpy as np

from stook.features.views import TEXT
from stook.model.catalogue import Catalogue
from stook.model.intake import Reading
from stook.model.state import State

_PROBLEMS_SHOWN = 5


class Tally(NamedTuple):
    """Records are `clustered`, `empty` or `unreadable`. `skipped` counts the files that were not documents, by sort."""

    records: int
    clustered: int
    empty: int
    unreadable: int
    skipped: dict[str, int]
    text_columns: tuple[str, ...]
    id_columns: tuple[str, ...]
    notes: tuple[str, ...]
    problems: tuple[str, ...]  # the first few unreadable records, each with its reason


class Summary(NamedTuple):
    method: str
    clusters: int
    languages: tuple[str, ...]
    changes: tuple[str, ...]
    input: Tally


def tally(catalogue: Catalogue, reading: Reading) -> Tally:
    clustered = int(np.count_nonzero(catalogue.keys))
    rows = [
        start + at for start, batch in zip(catalogue.starts, catalogue.batches, strict=False) for at in batch.unreadable
    ]
    problems = tuple(f"{each.id}: {each.problem}" for each in catalogue.documents(rows[:_PROBLEMS_SHOWN]))
    counts = len(catalogue), clustered, len(catalogue) - clustered - len(rows), len(rows)
    return Tally(*counts, reading.skipped, reading.text_columns, reading.id_columns, reading.notes, problems)


def summary_of(state: State) -> Summary:
    prose = state.features.vocabularies.get(TEXT)
    return Summary(
        state.settings.method,
        len(state.names),
        tuple(prose.languages if prose else ()),
        tuple(change.description for change in state.changes),
        tally(state.catalogue, state.reading),
    )
