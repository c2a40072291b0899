"""The one object that Python, the command line and the server all work through."""

import html
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from stook.compute.connecting import runner_for
from stook.compute.runner import Runner
from stook.features.document_vectors import check_given_vectors
from stook.model.catalogue import Catalogue
from stook.model.intake import Reading, documents_in, no_documents, take_in
from stook.model.lots import in_lots
from stook.model.placing import placed
from stook.model.results import (
    Assigned,
    Assignment,
    Cluster,
    Edited,
    assignments_of,
    cluster_table,
    clusters_of,
    edit_between,
)
from stook.model.settings import Format
from stook.model.state import State
from stook.model.store import REPORT, Store, Writer, table_names
from stook.model.summary import Summary, summary_of
from stook.model.tables import check_format, write_table
from stook.model.tree import Group
from stook.readers import Findings, ReadOptions
from stook.readers.stretches import DocumentStream

if TYPE_CHECKING:
    from stook.model.browsing import Page
    from stook.model.duplicates import Duplicates
    from stook.model.evaluation import Evaluation, Truth
    from stook.model.explaining import Explanation
    from stook.model.queries import Query
    from stook.model.searching import Hit
    from stook.model.updating import Update

Columns = str | Sequence[str]
ClusterName = int | str


class Model:
    """Named clusters, the documents in them, and the rule that places more. `stook.cluster` and `stook.load` make one.

    A cluster can be named by its id or its label. Edits and updates change this object; `save` writes them.
    """

    def __init__(self, state: State, threads: int | None = None) -> None:
        self.state = state
        self._threads = threads
        self._format: Format = "csv"
        self._has_report = True
        self._saved_as: dict[Path, str] = {}

    @staticmethod
    def load(path: str | os.PathLike[str], threads: int | None = None) -> "Model":
        store = Store(path)
        state, manifest = store.load()
        model = Model(state, threads)
        model._format, model._has_report = manifest.table_format, REPORT in manifest.outputs
        model._saved_as[store.path.resolve()] = manifest.checksum
        return model

    @staticmethod
    @contextmanager
    def editing(path: str | os.PathLike[str], threads: int | None = None) -> Iterator["Model"]:
        """Load a model, and save it at the end of the block. Other writers wait, so none overwrites another."""
        store = Store(path)
        with store.locked():
            model = Model.load(path, threads)
            loaded = model.state
            yield model
            if model.state is not loaded or store.is_behind():
                model._save(store, None, model._write_report if model._has_report else None, force=False)

    @staticmethod
    def write_report(path: str | os.PathLike[str], truth: "Truth | None" = None, threads: int | None = None) -> Path:
        """Give a saved model its report."""
        store = Store(path)
        with store.locked():
            model = Model.load(path, threads)
            model._save(store, None, partial(model._write_report, truth=truth), force=False)
        return store.path / REPORT

    def __repr__(self) -> str:
        return f"<stook.Model: {len(self.state.catalogue):,} documents in {len(self.state.names)} clusters>"

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts allow-downloads" style="width:100%;height:760px;border:0"'
        return f'<iframe srcdoc="{html.escape(self.report())}" {frame}></iframe>'

    @property
    def clusters(self) -> list[Cluster]:
        return clusters_of(self.state, self.state.names)

    @property
    def assignments(self) -> list[Assignment]:
        """One for each input record, in input order."""
        return list(assignments_of(self.state))

    @property
    def tree(self) -> Group:
        return self.state.tree

    @property
    def summary(self) -> Summary:
        return summary_of(self.state)

    def assign(
        self,
        inputs: object,
        *,
        text: Columns = (),
        id: str | None = None,
        vectors: object = None,
        client: object = None,
    ) -> list[Assignment]:
        """Place documents without adding them. One string is a path; give texts as a list."""
        return list(self.assigned(inputs, text=text, id=id, vectors=vectors, client=client))

    def assigned(
        self,
        inputs: object,
        *,
        text: Columns = (),
        id: str | None = None,
        vectors: object = None,
        client: object = None,
    ) -> Assigned:
        """What `assign` gives, in a form that can be written as a table without all being in memory."""
        state, findings = self.state, Findings()
        with runner_for(self._threads, client) as runner:
            documents = self._read(runner, inputs, text, id, vectors, findings)
            intake = take_in(runner, in_lots(documents), state.features.views, findings)
            if not intake.batches:
                raise no_documents(findings)
            catalogue = Catalogue((), 0).followed_by(intake.batches)
            return Assigned(catalogue, Reading.of(findings), placed(state, intake.texts, catalogue.keys), state.names)

    def cluster_named(self, name: ClusterName) -> Cluster:
        """The cluster that has an id or a label."""
        return clusters_of(self.state, [self.state.cluster_named(name)])[0]

    def documents(self, cluster: ClusterName | None = None, *, offset: int = 0, limit: int = 50) -> "Page":
        """A page of one cluster's documents, the most confident first, or of all records in input order."""
        from stook.model.browsing import page_of

        return page_of(self.state, None if cluster is None else self.state.cluster_named(cluster), offset, limit)

    def explain(self, id: str | int) -> "Explanation":
        """Why a document is where it is."""
        from stook.model.explaining import explain

        return explain(self.state, str(id))

    def evaluate(self, truth: "Truth | None" = None) -> "Evaluation":
        """`truth` is a column, a file, a mapping from ids to classes, or a class for each row."""
        from stook.model.evaluation import evaluate

        with Runner(self._threads) as runner:
            return evaluate(runner, self.state, truth)

    def search(
        self,
        text: str | None = None,
        *,
        like: str | int | os.PathLike[str] | None = None,
        inputs: Columns = (),
        outputs: Columns = (),
        top: int = 10,
    ) -> list["Hit"]:
        """The best matches for some words, for an example, or for a service's signature.

        `like` is a document's id, or a file if it is a `Path`. A string is never read as a path.
        """
        from stook.model.queries import Query

        return self.search_many([Query(text, like, listed(inputs), listed(outputs))], top)[0]

    def search_many(
        self, queries: Sequence["Query | str"], top: int = 10, *, explain: bool = True
    ) -> list[list["Hit"]]:
        """The hits of each query. Without `explain` they come sooner, with no snippet, reasons or operation."""
        from stook.model.queries import Query
        from stook.model.searching import search

        asked = [Query(each) if isinstance(each, str) else each for each in queries]
        return search(self.state, asked, top, explain=explain)

    def duplicates(self, threshold: float | None = None) -> "Duplicates":
        """Groups of documents that share `threshold` of their wording, and services that share operations."""
        from stook.model.duplicates import find

        return find(self.state, threshold, self._threads)

    def report(self, truth: "Truth | None" = None, *, live: bool = False) -> str:
        """The report, as one self-contained page. With a truth, as for `evaluate`, it has a confusion matrix.

        A `live` page searches and edits through the server that sends it.
        """
        from stook.model.reporting import page

        classes = None
        if truth is not None:
            from stook.model.evaluation import classes_of

            classes = dict(zip((each.id for each in self.assignments), classes_of(self.state, truth), strict=True))
        return page(self.state, live, classes, self._threads)

    def update(
        self,
        inputs: object,
        *,
        text: Columns = (),
        id: str | None = None,
        vectors: object = None,
        client: object = None,
    ) -> "Update":
        """Add documents. One whose own id is already here replaces that row, or is skipped if it has not changed."""
        from stook.model.updating import update

        findings = Findings()
        with runner_for(self._threads, client) as runner:
            documents = self._read(runner, inputs, text, id, vectors, findings)
            self.state, outcome = update(runner, self.state, documents, findings)
        return outcome

    def rename(self, cluster: ClusterName, label: str) -> Edited:
        from stook.model.editing import rename

        return self._become(rename(self.state, self.state.cluster_named(cluster), label))

    def merge(self, *clusters: ClusterName, label: str | None = None) -> Edited:
        """The first cluster takes in the others."""
        from stook.model.editing import merge

        with Runner(self._threads) as runner:
            return self._become(merge(runner, self.state, [self.state.cluster_named(each) for each in clusters], label))

    def split(self, cluster: ClusterName, parts: int = 2) -> Edited:
        """Divide a cluster. The result's `clusters` are its parts."""
        from stook.model.editing import split

        with Runner(self._threads) as runner:
            return self._become(split(runner, self.state, self.state.cluster_named(cluster), parts))

    def move(self, documents: str | int | Sequence[str | int], cluster: ClusterName) -> Edited:
        """Put documents in a cluster by id. Every copy of their texts goes too, now and later."""
        from stook.model.editing import move

        ids = [documents] if isinstance(documents, str | int) else documents
        return self._become(move(self.state, [str(each) for each in ids], self.state.cluster_named(cluster)))

    def undo(self) -> Edited:
        """Take back the latest edit or update."""
        from stook.model.editing import undo

        return self._become(undo(self.state))

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        format: Format | None = None,
        report: bool | None = None,
        force: bool = False,
    ) -> None:
        """Write the tables, the report and the model. `format` and `report` default to what they last were."""
        wants_report = self._has_report if report is None else report
        self._save(Store(path), format, self._write_report if wants_report else None, force=force)

    def _become(self, edited: State) -> Edited:
        before, self.state = self.state, edited
        return edit_between(before, edited)

    def _save(self, store: Store, format: Format | None, report: Writer | None, *, force: bool) -> None:
        state, format = self.state, format or self._format
        check_format(format)
        tables = assignments_of(state).table(), cluster_table(state)
        outputs: dict[str, Writer] = {
            name: partial(write_table, table, format) for name, table in zip(table_names(format), tables, strict=True)
        }
        if report:
            outputs[REPORT] = report
        where = store.path.resolve()
        manifest = store.save(state, outputs, format, force=force, parent=self._saved_as.get(where))
        self._format, self._has_report, self._saved_as[where] = format, bool(report), manifest.checksum

    def _write_report(self, path: Path, truth: "Truth | None" = None) -> None:
        path.write_bytes(self.report(truth).encode())

    def _read(
        self, runner: Runner, inputs: object, text: Columns, id: str | None, vectors: object, findings: Findings
    ) -> DocumentStream:
        state, views = self.state, self.state.features.views
        check_given_vectors(vectors, 0 if views.encoder else views.vector_width)
        options = ReadOptions(listed(text), id, state.reading.text_columns, state.settings.unit)
        return documents_in(runner, inputs, options, state.settings, findings, vectors)


def listed(names: Columns) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
