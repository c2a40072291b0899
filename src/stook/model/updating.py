"""Adding documents to a model. What was there stays in place, and new subjects become new clusters."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from stook.compute.runner import Runner
from stook.compute.shards import Shards
from stook.features.texts import Texts, shuffle
from stook.model.catalogue import Catalogue
from stook.model.editing import name_new
from stook.model.intake import Reading, no_documents, take_in
from stook.model.lots import in_lots
from stook.model.novelty import grown_by
from stook.model.placing import counted, relocated, scored_by, segments_of
from stook.model.reconciling import Reconciler
from stook.model.rule import NO_CLUSTER, Rule
from stook.model.sampling import sample_of
from stook.model.state import Segment, State
from stook.model.summary import Tally, tally
from stook.model.tree import Group
from stook.readers import Findings, all_read
from stook.readers.stretches import DocumentStream

_NAMING_SAMPLE = 20_000
_SURPRISE = 2.5  # standard deviations, before a cluster counts as growing or fading
_SMALLEST_SHIFT = 1.25
_FEWEST_ROWS = 5


class Shift(NamedTuple):
    """A cluster's share of the rows before an update, and of the rows that the update brought."""

    cluster: int
    label: str
    rows: int
    share_before: float
    share_of_update: float


class Update(NamedTuple):
    added: int
    replaced: int
    unchanged: int
    new: list[Shift]
    growing: list[Shift]
    fading: list[Shift]
    input: Tally


def update(runner: Runner, state: State, documents: DocumentStream, findings: Findings) -> tuple[State, Update]:
    reconciler = Reconciler(state.catalogue)
    intake = take_in(runner, in_lots(reconciler.news(all_read(documents, findings))), state.features.views, findings)
    if not intake.batches and not reconciler.unchanged:
        raise no_documents(findings)
    brought, reading = Catalogue((), 0).followed_by(intake.batches), Reading.of(findings)
    counts = len(brought) - len(reconciler.replacements), len(reconciler.replacements), reconciler.unchanged
    if not intake.batches:
        return state, Update(*counts, [], [], [], tally(brought, reading))

    catalogue = reconciler.applied(brought)
    texts = shuffle(intake.texts.lazily(Texts.without_keys, brought.keys[state.placed.has(brought.keys)]))
    rule = grown_by(state, sample_of(texts, None, np.zeros(0, np.uint64))) if len(texts) else state.rule
    segments = tuple(counted(list(_with_texts(state, texts, rule)), catalogue.keys))
    grown = replace(state, catalogue=catalogue, segments=segments, rule=rule)
    born = Group("", tuple(rule.cluster_of[len(state.rule) :].tolist()))
    names = state.names
    if born.children:
        members = np.concatenate([grown.members(cluster)[:_NAMING_SAMPLE] for cluster in born.clusters()])
        names = {**names, **name_new(grown, born, members)}
    updated = state.changed(
        f"added {counts[0]:,} and replaced {counts[1]:,} documents",
        reading=state.reading.followed_by(reading),
        catalogue=catalogue,
        segments=segments,
        rule=rule,
        names=names,
        tree=Group("", state.tree.children + born.children),
        next_id=state.next_id + len(born.children),
    )
    return updated, Update(*counts, *_shifts(state, updated, brought.keys), tally(brought, reading))


def _with_texts(state: State, texts: Shards[Texts], rule: Rule) -> Iterator[Segment]:
    """The segments, old and new. A text that was once replaced and is now back takes up its old place in them."""
    segments = list(state.segments)
    gone = np.concatenate([each.keys[each.copies == 0] for each in segments])
    for back in texts.collect(Texts.with_keys, gone):
        if len(back.keys):
            placement = scored_by(back, state.features, rule).placement(rule)
            segments = list(relocated(segments, back.keys, placement))
    if len(gone) and len(texts):
        texts = shuffle(texts.lazily(Texts.without_keys, gone))
    yield from segments
    yield from segments_of(texts, state.features, rule)


def _shifts(before: State, after: State, keys: np.ndarray) -> tuple[list[Shift], list[Shift], list[Shift]]:
    """The new clusters, and those with a larger or smaller share of the update than chance explains."""
    rows = Counter(after.placed.at(keys).clusters.tolist())
    del rows[NO_CLUSTER]
    earlier, later = max(1, sum(before.sizes.values())), max(1, rows.total())
    shifts = [
        Shift(cluster, naming.label, rows[cluster], before.sizes.get(cluster, 0) / earlier, rows[cluster] / later)
        for cluster, naming in after.names.items()
    ]

    def surprise(shift: Shift) -> float:
        low, high = sorted([shift.share_before, shift.share_of_update])
        pooled = (shift.share_before * earlier + shift.rows) / (earlier + later)
        spread = np.sqrt(pooled * (1 - pooled) * (1 / earlier + 1 / later))
        is_notable = shift.cluster in before.names and high > _SMALLEST_SHIFT * low and high * later >= _FEWEST_ROWS
        return float((shift.share_of_update - shift.share_before) / spread) if is_notable else 0.0

    shifts.sort(key=lambda shift: -abs(surprise(shift)))
    new = [shift for shift in shifts if shift.cluster not in before.names]
    return (
        new,
        [each for each in shifts if surprise(each) > _SURPRISE],
        [each for each in shifts if surprise(each) < -_SURPRISE],
    )
