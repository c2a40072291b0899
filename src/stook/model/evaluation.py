"""How good the clusters are: against known classes where there are any, and by their own shape."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stook import metrics
from stook.algorithms.kmeans import NearestCentre
from stook.algorithms.measures import SectionedMeasure
from stook.algorithms.section_quality import section_quality
from stook.compute.collection import Collection
from stook.compute.products import sums_by_label
from stook.compute.rows import stacked, with_values
from stook.compute.runner import Runner
from stook.errors import StookError
from stook.features.corpus import Corpus
from stook.features.views import view_title
from stook.model.rule import NO_CLUSTER, Seen
from stook.model.state import State
from stook.readers.tables.cells import cell_text
from stook.readers.tables.documents import match_name
from stook.readers.truth import read_truth

Truth = str | os.PathLike[str] | Mapping[object, object] | Iterable[object]

_SAMPLE = 10_000
_TOP_TERMS = 10
_AGAINST_TRUTH = {
    "nmi": metrics.nmi,
    "adjusted_rand": metrics.adjusted_rand,
    "rand": metrics.rand,
    "purity": metrics.purity,
    "entropy": metrics.entropy,
    "mutual_information": metrics.mutual_information,
    "strehl_mutual_information": metrics.strehl_mutual_information,
}


class ClusterScore(NamedTuple):
    cluster: int
    label: str
    scored: int
    commonest_class: str
    purity: float


class SectionScore(NamedTuple):
    section: str
    weight: float
    quality: float


class Evaluation(NamedTuple):
    """Attributes:
    scored: How many rows have both a cluster and a class.
    sections: For a model that compares documents field by field, how well each field bears the clusters out.
    """

    scores: dict[str, float]
    scored: int
    clusters: list[ClusterScore]
    sections: list[SectionScore]
    notes: list[str]


def evaluate(runner: Runner, state: State, truth: Truth | None) -> Evaluation:
    scores, scored, clusters, notes = {}, 0, [], []
    if truth is not None:
        placed = state.placed.at(state.catalogue.keys).clusters.tolist()
        pairs = [
            pair for pair in zip(classes_of(state, truth), placed, strict=True) if pair[0] and pair[1] != NO_CLUSTER
        ]
        if not pairs:
            raise StookError("No clustered document has a class. The truth's ids must be those in the assignments.")
        classes, found = zip(*pairs, strict=True)
        scores = {name: metric(classes, found) for name, metric in _AGAINST_TRUTH.items()}
        scored, clusters = len(pairs), _cluster_scores(state, pairs)
        if missing := sum(state.sizes.values()) - scored:
            notes.append(f"{missing:,} clustered documents have no class, and are not scored.")
        if isinstance(truth, str) and match_name(truth, state.reading.text_columns):
            notes.append(f"The column {truth!r} was clustered as text, which flatters these scores. See --text.")
    keys = state.placed.keys[1 : 1 + _SAMPLE]
    if not len(keys):
        raise StookError("No document has any text, so there is nothing to score.")
    labels = np.unique(state.placed.at(keys).clusters, return_inverse=True)[1]
    corpus = state.features.corpus_of(state.documents(keys))[1]
    seen = state.features.see(corpus)
    if 0 < labels.max() < len(labels) - 1:
        scores["silhouette"] = metrics.silhouette(seen.vectors, labels)
        scores.update(_coherence(state, corpus, labels))
    else:
        notes.append("Silhouette and coherence need at least two clusters, and more different texts than clusters.")
    return Evaluation(scores, scored, clusters, section_scores(runner, state, seen, labels), notes)


def classes_of(state: State, truth: Truth) -> list[str]:
    """Each row's class, or "", from a column, a file, a mapping from ids, or a sequence in row order."""
    catalogue = state.catalogue
    if isinstance(truth, str) and (column := match_name(truth, catalogue.columns)):
        return [cell.strip() for _, batch in catalogue.each_batch() for cell in batch.column(column).texts()]
    if isinstance(truth, str | os.PathLike):
        if not os.path.isfile(truth):  # noqa: PTH113 (pathlib raises on a long name)
            columns = f" The columns are: {', '.join(catalogue.columns)}." if catalogue.columns else ""
            raise StookError(f"{str(truth)!r} is neither a file nor a column.{columns}")
        truth = read_truth(Path(truth))
    if isinstance(truth, Mapping):
        by_id = {cell_text(name): cell_text(value) for name, value in truth.items()}
        return [by_id.get(name, "") for each in catalogue.each_batch() for name in catalogue.ids(*each).texts()]
    classes = [cell_text(value) for value in truth]
    if len(classes) != len(catalogue):
        raise StookError(
            f"The truth has no ids, so it needs a class for each of the {len(catalogue):,} rows, not {len(classes):,}."
        )
    return classes


def section_scores(runner: Runner, state: State, seen: Seen, labels: np.ndarray) -> list[SectionScore]:
    scorer, space = state.rule.scorer, state.features.terms
    if not (space and isinstance(scorer, NearestCentre) and isinstance(scorer.measure, SectionedMeasure)):
        return []
    qualities = section_quality(Collection.of(runner, seen.block), labels, scorer.measure)
    names = [view_title(section.bag.view) for section in space.parts]
    return list(map(SectionScore, names, scorer.measure.sections.shares.tolist(), qualities.tolist()))


def _cluster_scores(state: State, pairs: list[tuple[str, int]]) -> list[ClusterScore]:
    classes: dict[int, Counter[str]] = defaultdict(Counter)
    for (name, cluster), count in sorted(Counter(pairs).items()):
        classes[cluster][name] = count
    return [
        ClusterScore(cluster, state.names[cluster].label, each.total(), name, count / each.total())
        for cluster, each in sorted(classes.items())
        for name, count in each.most_common(1)
    ]


def _coherence(state: State, corpus: Corpus, labels: np.ndarray) -> dict[str, float]:
    """Of the terms whose share of a cluster's documents most exceeds their share of all."""
    indexed = corpus.views[next(iter(state.features.view_weights))]
    counts = stacked(indexed.term_counts(len(indexed.vocabulary.terms)).values())
    if counts.shape[1] < 2:
        return {}
    present, sizes = with_values(counts, np.ones(counts.nnz)), np.bincount(labels)
    within, overall = sums_by_label(present, labels, 1 / sizes[labels], len(sizes)), present.mean(axis=0)
    rows = (within[[cluster]] for cluster in range(len(sizes)))
    tops = [row.indices[np.argsort(-row.data * np.log(row.data / overall[row.indices]))[:_TOP_TERMS]] for row in rows]
    tops = [top for top in tops if len(top) > 1]
    return {"npmi_coherence": metrics.npmi_coherence(counts, tops)} if tops else {}
