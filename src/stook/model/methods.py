"""Each `--method`: how it gets from a collection to a scorer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from stook.algorithms import measures, symbolic
from stook.algorithms.agglomerative import agglomerate
from stook.algorithms.discriminant import settled_discriminant
from stook.algorithms.global_kmeans import global_kmeans
from stook.algorithms.graph import cluster_points
from stook.algorithms.kmeans import kmeans
from stook.algorithms.lda import lda
from stook.algorithms.pddp import pddp
from stook.algorithms.plsa import plsa
from stook.algorithms.strong_forms import strong_forms
from stook.compute.collection import Block, Collection
from stook.compute.rows import stacked
from stook.compute.runner import Runner
from stook.compute.shards import Shards
from stook.errors import StookError
from stook.features.corpus import Corpus
from stook.features.spaces import TermSpace
from stook.features.texts import Texts
from stook.features.views import view_title
from stook.features.vocabulary import Vocabulary
from stook.model.features import Features
from stook.model.fitting import Reserved
from stook.model.scorers import AnyScorer
from stook.model.settings import Settings

_MEASURES: dict[str, measures.Measure] = {
    "cosine": measures.Cosine(),
    "euclidean": measures.Euclidean(),
    "jaccard": measures.Jaccard(),
    "extended-jaccard": measures.ExtendedJaccard(),
}
_DISTANCES: dict[str | None, symbolic.Distance] = {
    None: "affinity",
    "affinity": "affinity",
    "jensen-shannon": "jensen-shannon",
    "l1": "l1",
    "weighted-jaccard": "jaccard",
}


class Fit(NamedTuple):
    scorer: AnyScorer
    merges: np.ndarray | None = None
    stability: Sequence[float] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Job:
    """What a method has to work with. `vectors` are the sample's, in the latent space."""

    settings: Settings
    features: Features
    texts: Shards[Texts]
    sample: Corpus
    vectors: Block
    reserved: Reserved
    random: np.random.Generator

    @property
    def runner(self) -> Runner:
        return self.sample.runner

    @property
    def free(self) -> np.ndarray:
        """The texts of the sample that are left to the method. It needs at least one to make a scorer from."""
        return np.flatnonzero(self.reserved.is_free) if self.reserved.is_free.any() else np.zeros(1, np.intp)

    @property
    def k(self) -> int | None:
        return self.settings.k and int(np.clip(self.settings.k - self.reserved.clusters, 1, len(self.free)))

    def graph_labels(self) -> np.ndarray:
        return cluster_points(self.runner, self.vectors.take(self.free), self.k, self.random).labels

    def settled_k(self) -> int:
        """For a method that cannot choose k, the default method does."""
        return self.k or int(self.graph_labels().max()) + 1

    def collection(self, space: TermSpace) -> Collection:
        sizes = self.texts.collect(Texts.size)
        leaves_some_out = self.reserved.topic_count or (self.reserved.clusters and len(self.sample) == sum(sizes))
        if self.sample.texts is self.texts or leaves_some_out:
            whole = self.sample.collection(space.rows(self.sample))
            return Collection.of(self.runner, whole.take(self.free)) if self.reserved.clusters else whole
        blocks = self.texts.lazily(_block, self.features.vocabularies, space).kept()
        return Collection(blocks, sizes, sum(space.widths))


def fit(job: Job) -> Fit:
    if job.features.terms is None:
        return Fit(settled_discriminant(job.vectors.rows[job.free], job.graph_labels()))
    method = _symbolic if job.settings.has_sections else _IN_TERM_SPACE[job.settings.method]
    return method(job, job.collection(job.features.terms))


def _kmeans(job: Job, rows: Collection) -> Fit:
    k, measure, start = job.settled_k(), _MEASURES[job.settings.metric or "cosine"], job.settings.start
    if job.settings.method == "global-kmeans" or start == "global":
        return Fit(global_kmeans(rows, k, measure).scorer)
    if start == "strong-forms":
        forms = strong_forms(rows, k, measure, job.random)
        return Fit(forms.scorer, stability=forms.stability.tolist())
    return Fit(kmeans(rows, k, measure, job.random, candidates=k if start == "random" else None).scorer)


def _symbolic(job: Job, rows: Collection) -> Fit:
    settings, space = job.settings, job.features.terms
    assert space
    start = "global" if settings.method == "global-kmeans" else settings.start
    found = symbolic.symbolic_kmeans(
        rows,
        job.settled_k(),
        space.widths,
        job.random,
        distance=_DISTANCES[settings.metric],
        algorithm=start if start in ("global", "strong-forms") else "kmeans",
        weights=_section_weights(settings, [view_title(section.bag.view) for section in space.parts]),
    )
    return Fit(found.scorer, stability=found.strong.stability.tolist() if found.strong else ())


def _section_weights(settings: Settings, sections: list[str]) -> symbolic.Weights:
    given = settings.section_weights
    if not isinstance(given, dict):
        return "learned" if given else "auto"
    if unknown := sorted(given.keys() - set(sections)):
        raise StookError(f"There is no section {unknown[0]!r} to weigh. The sections are: {', '.join(sections)}.")
    return [given.get(section, 0) for section in sections]


def _agglomerative(job: Job, rows: Collection) -> Fit:
    settings = job.settings
    k = job.k if settings.threshold is not None else job.settled_k()
    metric: Any = settings.metric or "cosine"
    found = agglomerate(rows, k, job.random, settings.linkage or "ward", settings.threshold, metric)
    return Fit(found.scorer, found.merges, notes=[found.notice] if found.notice else [])


def _pddp(job: Job, rows: Collection) -> Fit:
    found = pddp(rows, job.k, job.random, refine=bool(job.settings.refine))
    return Fit(found.scorer, found.merges)


def _topics(job: Job, rows: Collection) -> Fit:
    model: Any = plsa if job.settings.method == "plsa" else lda
    start = "random" if job.settings.start == "random" else "kmeans"
    return Fit(model(rows, job.settled_k(), job.random, start=start, share=job.settings.train_share or 1).scorer)


_IN_TERM_SPACE: dict[str, Callable[[Job, Collection], Fit]] = {
    "kmeans": _kmeans,
    "global-kmeans": _kmeans,
    "agglomerative": _agglomerative,
    "pddp": _pddp,
    "plsa": _topics,
    "lda": _topics,
}


def _block(texts: Texts, vocabularies: dict[str, Vocabulary], space: TermSpace) -> Block:
    rows = stacked(space.rows(Corpus.alone(texts, vocabularies)).values())
    return Block(rows, np.ones(len(texts.keys), np.float32), texts.keys)
