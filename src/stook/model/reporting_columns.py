"""The user's date and category columns, counted over every clustered row."""

from collections.abc import Mapping

import numpy as np

from stook.describe.dates import NO_DAY, calendars
from stook.describe.trends import Categories, Dates, Survey, categories_of, cross_counts
from stook.errors import StookError
from stook.features.texts import NO_TEXT
from stook.model.state import State
from stook.report import data

_MOST_FACETS = 40
_MOST_TIMELINES = 8


def columns_of(
    state: State, rows: np.ndarray, truth: Mapping[str, object] | None
) -> tuple[list[data.Facet], list[data.Timeline]]:
    """With the values of some rows. A truth comes first among the facets."""
    catalogue, reading = state.catalogue, state.reading
    survey = Survey([name for name in catalogue.columns if name not in (*reading.text_columns, *reading.id_columns)])
    classes: list[str] = []
    for start, batch in catalogue.each_batch():
        if not survey.columns and truth is None:
            break
        kept = np.flatnonzero(batch.keys != NO_TEXT)
        survey.add({name: batch.column(name).take(kept).texts() for name in survey.columns})
        if truth is not None:
            classes += [str(truth.get(name, "")) for name in catalogue.ids(start, batch).take(kept).texts()]
    if truth is not None and not any(classes):
        raise StookError("The truth names none of the clustered documents. Its ids must be those of assignments.csv.")

    clustered = np.flatnonzero(catalogue.keys != NO_TEXT)
    clusters, points = state.placed.at(catalogue.keys[clustered]).clusters, clustered.searchsorted(rows)
    categories = [categories_of("true class", classes)] if classes else []
    return (
        [_facet(each, clusters, points) for each in [*categories, *survey.categories()][:_MOST_FACETS]],
        [_timeline(each, clusters, points) for each in survey.dates()[:_MOST_TIMELINES]],
    )


def _facet(categories: Categories, clusters: np.ndarray, points: np.ndarray) -> data.Facet:
    column, values, codes = categories
    return data.Facet(column, values, codes[points].tolist(), cross_counts(clusters, codes).tolist())


def _timeline(dates: Dates, clusters: np.ndarray, points: np.ndarray) -> data.Timeline:
    column, days, order = dates
    counted = [
        data.Calendar(unit, bounds.tolist(), cross_counts(clusters, bounds.searchsorted(days, "right") - 1).tolist())
        for unit, bounds in calendars(days).items()
    ]
    return data.Timeline(column, order, days[points].tolist(), int((days == NO_DAY).sum()), counted)
