"""The report of a model: what the page needs, gathered from its state."""

from collections.abc import Mapping

import numpy as np

from stook.compute.products import sums_by_label
from stook.compute.rows import unit
from stook.compute.runner import Runner
from stook.features.texts import NO_TEXT
from stook.model import duplicates
from stook.model import reporting_methods as methods
from stook.model.reporting_columns import columns_of
from stook.model.reporting_documents import Shown, shown_of
from stook.model.reporting_points import documents_of
from stook.model.state import State
from stook.model.summary import summary_of
from stook.model.tree import Group
from stook.progress import stage
from stook.report import data
from stook.report.page import render

_LARGEST_PAGE = 25_000_000  # bytes
_MOST_POINTS = 100_000
_TEXT_BYTES = 12_000_000
_PROBLEMS_LISTED = 100
_RELATED = 4
_MOST_BYTES_COMPARED = 6_000_000  # beyond which near duplicates would cost more than the rest of the report
_MOST_SERVICE_PAIRS = 2000


def page(
    state: State, live: bool = False, truth: Mapping[str, object] | None = None, threads: int | None = None
) -> str:
    """The report as HTML. `truth` has documents' true classes by id. A `live` page searches and edits by its server."""
    points, text_bytes = _MOST_POINTS, _TEXT_BYTES
    with stage("Writing the report"), Runner(threads) as runner:
        while True:
            html = render(runner, _gather(runner, state, shown_of(state, points, text_bytes), truth), live=live)
            if len(html.encode()) < _LARGEST_PAGE or points == 1:
                return html
            points, text_bytes = max(1, min(points, len(state.catalogue)) // 2), text_bytes // 2


def _gather(runner: Runner, state: State, shown: Shown, truth: Mapping[str, object] | None) -> data.Report:
    facets, timelines = columns_of(state, shown.rows, truth)
    is_small = state.catalogue.size_in_bytes() <= _MOST_BYTES_COMPARED
    return data.Report(
        _summary(state),
        _clusters(state, shown),
        _branch(state.tree),
        documents_of(runner, state, shown),
        facets,
        None if truth is None else 0,
        timelines,
        _exact_repeats(state, shown) + (_near_repeats(state, shown, runner.threads) if is_small else []),
        is_small,
        methods.dendrogram(state),
        methods.topics(state, shown),
        methods.symbolic(runner, state, shown),
        methods.services(shown),
    )


def _summary(state: State) -> data.Summary:
    summary, catalogue = summary_of(state), state.catalogue
    read = summary.input
    unreadable = [start + batch.unreadable for start, batch in zip(catalogue.starts, catalogue.batches, strict=False)]
    rows = np.concatenate([*unreadable, np.flatnonzero(catalogue.keys == NO_TEXT)])[: 2 * _PROBLEMS_LISTED]
    listed = catalogue.documents(list(dict.fromkeys(rows.astype(int).tolist()))[:_PROBLEMS_LISTED])
    return data.Summary(
        summary.method,
        read.records,
        read.clustered,
        read.empty,
        read.unreadable,
        read.skipped,
        read.text_columns,
        summary.languages,
        read.notes,
        summary.changes,
        [(str(each.id), each.problem or "empty") for each in listed],
    )


def _clusters(state: State, shown: Shown) -> list[data.Cluster]:
    ids = sorted(state.names)
    rule = state.rule
    centres = unit(sums_by_label(rule.centres.T, rule.cluster_of, np.ones(len(rule)), max(ids) + 1)[ids])
    clusters = []
    for at, cluster in enumerate(ids):
        naming, cosines = state.names[cluster], centres @ centres[at]
        nearest = [other for other in np.argsort(-cosines)[: _RELATED + 1] if other != at and cosines[other] > 0]
        related = [(ids[other], round(float(cosines[other]), 2)) for other in nearest[:_RELATED]]
        size, typical = state.sizes[cluster], shown.typical[cluster]
        clusters.append(data.Cluster(cluster, naming.label, size, naming.keywords, typical, related, naming.stability))
    return clusters


def _branch(group: Group) -> data.Branch:
    return data.Branch(group.label, [_branch(each) if isinstance(each, Group) else each for each in group.children])


def _exact_repeats(state: State, shown: Shown) -> list[data.Repeat]:
    copies = np.concatenate([segment.copies[positions] for segment, positions in shown.located])[shown.unsorting]
    points: dict[int, list[int]] = {}
    for point in np.flatnonzero(copies[shown.text_of_point] > 1).tolist():
        points.setdefault(int(shown.text_of_point[point]), []).append(point)
    return [data.Repeat("exact", each, int(copies[text])) for text, each in points.items()]


def _near_repeats(state: State, shown: Shown, threads: int) -> list[data.Repeat]:
    found = duplicates.find(state, threads=threads)
    point_of: dict[str, int | None] = {}
    for at, excerpt in enumerate(shown.excerpts):
        point_of[excerpt.id] = None if excerpt.id in point_of else at  # An id that two share names neither.
    groups = [("near", group.ids) for group in found.groups if group.kind == "near"]
    groups += [("operations", pair.ids) for pair in found.services[:_MOST_SERVICE_PAIRS]]
    repeats = [
        data.Repeat(kind, [point for name in ids if (point := point_of.get(name)) is not None], len(ids))
        for kind, ids in groups
    ]
    return [each for each in repeats if len(each.points) > 1]
