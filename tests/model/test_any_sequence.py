"""Any sequence of updates, edits, undos and reloads keeps every document and every promise."""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from model_samples import METHODS, SUBJECTS, check_in_step, check_sound, forgetful, rows, texts

import stook

picks = st.integers(0, 999)
some_texts = st.builds(
    lambda subject, seed: texts(subject, 1, seed)[0], st.sampled_from(list(SUBJECTS)), st.integers(0, 2)
)
some_ids = st.sampled_from([None, "new-1", "new-2", *(row["id"] for row in rows(count=2))])
PROBES = [text for subject in SUBJECTS for text in texts(subject, 2, seed=99)]


@cache
def fitted(method, is_guided):
    return stook.cluster(rows(count=8), 4, method, topics={"Money": "invoice, refund"} if is_guided else None).state


class Taxonomy(RuleBasedStateMachine):
    """`held` is the oracle: the id and the text that each row should have."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())

    def teardown(self):
        shutil.rmtree(self.folder)

    @initialize(method=st.sampled_from(METHODS), is_guided=st.booleans())
    def fit(self, method, is_guided):
        self.model = stook.Model(fitted(method, is_guided))
        self.held = [(row["id"], row["text"]) for row in rows(count=8)]
        self.history, self.highest_id, self.has_new_subjects = [], 4, False

    def snapshot(self):
        return self.model.assignments, self.model.clusters, self.model.tree, self.model.assign(PROBES)

    def change(self, action, touched=()):
        """Do something that may move only the rows that were in some clusters, or got a new text."""
        before, held, state = self.snapshot(), list(self.held), self.model.state
        action()
        if self.model.state is not state:
            self.history.append((before, held))
        for old, new, had, has in zip(before[0], self.model.assignments, held, self.held, strict=False):
            assert old.cluster == new.cluster or old.cluster in touched or had != has
        born = {each.id for each in self.model.clusters} - {each.id for each in before[1]}
        assert all(each > self.highest_id for each in born)
        self.highest_id = max([self.highest_id, *born])

    def cluster(self, pick):
        return self.model.clusters[pick % len(self.model.clusters)].id

    @rule(
        given=st.lists(
            st.tuples(some_ids, some_texts | st.just("")), min_size=1, max_size=4, unique_by=lambda each: each[0]
        )
    )
    def update(self, given):
        def action():
            self.has_new_subjects |= bool(
                self.model.update([stook.Document(name, {"text": text}) for name, text in given]).new
            )
            for name, text in given:
                places = [at for at, (own, _) in enumerate(self.held) if name and own == name] or [len(self.held)]
                self.held[places[0] : places[0] + 1] = [(name, text)]

        self.change(action)

    @rule(subject=st.sampled_from(["space", "music"]))
    def bring_a_subject(self, subject):
        def action():
            given = texts(subject, 20, seed=len(self.held))
            self.has_new_subjects |= bool(self.model.update(given).new)
            self.held += [(None, text) for text in given]

        self.change(action)

    @rule(pick=picks)
    def rename(self, pick):
        self.change(lambda: self.model.rename(self.cluster(pick), f"Name {len(self.history)}"))

    @rule(first=picks, second=picks)
    def merge(self, first, second):
        kept, gone = self.cluster(first), self.cluster(second)
        if kept != gone:
            self.change(lambda: self.model.merge(kept, gone), [gone])

    @rule(pick=picks, parts=st.integers(2, 3))
    def split(self, pick, parts):
        with suppress(stook.StookError):  # It may have too few texts.
            self.change(lambda: self.model.split(self.cluster(pick), parts), [self.cluster(pick)])

    @rule(row=picks, pick=picks)
    def move(self, row, pick):
        row, target = row % len(self.held), self.cluster(pick)
        if (moved := self.model.assignments[row]).status == "ok":
            self.change(lambda: self.model.move(moved.id, target), [moved.cluster])
            assert self.model.assignments[row].cluster == target

    @precondition(lambda self: self.history)
    @rule()
    def undo(self):
        before, self.held = self.history.pop()
        self.model.undo()
        assert self.snapshot() == before

    @rule()
    def reload(self):
        before = self.snapshot()
        self.model.save(self.folder, report=False)
        self.model = stook.load(self.folder)
        assert self.snapshot() == before
        check_in_step(self.folder)

    @invariant()
    def every_row_is_there_and_follows_the_rule(self):
        check_sound(self.model)
        found, given = self.model.assignments, [text for _, text in self.held]
        assert [each.id for each in found] == [name or f"row {at}" for at, (name, _) in enumerate(self.held, 1)]
        # A new subject's branch may want an old row, which the update kept in place.
        assigner = self.model if self.has_new_subjects else forgetful(self.model)
        assert [each.cluster for each in assigner.assign(given)] == [each.cluster for each in found]
        assert {each.cluster for each in self.model.assign(PROBES)} <= set(self.model.tree.clusters())


TestTaxonomy = Taxonomy.TestCase
TestTaxonomy.settings = settings(
    max_examples=int(os.environ.get("STOOK_SEQUENCES", "10")),
    stateful_step_count=15,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
