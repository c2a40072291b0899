"""What only some methods, or some kinds of document, have to show in a report."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from stook.algorithms.kmeans import NearestCentre
from stook.algorithms.measures import Affinity, SectionedMeasure
from stook.algorithms.section_quality import section_quality
from stook.algorithms.symbolic_pca import symbolic_pca
from stook.algorithms.topics import Topics
from stook.compute.collection import Block, Collection
from stook.compute.packed import offsets_of
from stook.compute.products import sums_by_label
from stook.compute.rows import stacked
from stook.compute.runner import Runner
from stook.features.spaces import Section
from stook.features.views import view_title
from stook.model.reporting_documents import Shown
from stook.model.state import State
from stook.report import data

_TOPIC_WORDS = 10
_RELEVANCE = 0.6  # Sievert and Shirley's λ: a word that is likely in every topic says little about any
_TOPICS_A_DOCUMENT = 5
_BARS = 6
_TEXTS_FOR_SPELLING = 500
_MOST_MEASURED = 3000
_MOST_BYTES_MEASURED = 12_000_000
_MOST_RECTANGLES = 700


def dendrogram(state: State) -> data.Dendrogram | None:
    if state.merges is None or not len(state.merges):
        return None
    merges = [(int(left), int(right), float(height)) for left, right, height in state.merges[:, :3].tolist()]
    return data.Dendrogram(state.rule.cluster_of[: len(merges) + 1].tolist(), merges)


def topics(state: State, shown: Shown) -> data.Topics | None:
    scorer, space = state.rule.scorer, state.features.terms
    if not isinstance(scorer, Topics) or space is None:
        return None
    leading, shares = [], []
    for segment, positions in shown.located:
        if segment.index.topics is None:
            return None
        mixtures = segment.index.topics.at(positions) ** 2
        leading.append(np.argsort(-mixtures, axis=1, kind="stable")[:, :_TOPICS_A_DOCUMENT].copy())
        shares.append(np.rint(100 * np.take_along_axis(mixtures, leading[-1], axis=1)).astype(int))
    terms = [term for section in space.parts for term in _spelled_terms(state, shown, section)]
    commonness = scorer.words.mean(axis=0).clip(min=1e-12) ** (1 - _RELEVANCE)
    of_point = shown.unsorting[shown.text_of_point]
    return data.Topics(
        state.rule.cluster_of[: scorer.k].tolist(),
        [_largest(row, terms, _TOPIC_WORDS, by=row / commonness) for row in scorer.words],
        np.concatenate(leading)[of_point].tolist(),
        np.concatenate(shares)[of_point].tolist(),
    )


def symbolic(runner: Runner, state: State, shown: Shown) -> data.Symbolic | None:
    """Measured on a fair sample of the texts, since each has to be read again."""
    scorer, space = state.rule.scorer, state.features.terms
    measure = scorer.measure if isinstance(scorer, NearestCentre) else None
    if state.settings.method != "symbolic" or space is None or not isinstance(measure, SectionedMeasure):
        return None
    points = shown.first_points[:_MOST_MEASURED]
    points = points[: 1 + np.cumsum(shown.sizes[points]).searchsorted(_MOST_BYTES_MEASURED)]
    keys, corpus = state.features.corpus_of(state.catalogue.documents(shown.rows[points]))
    keys, firsts = np.unique(keys, return_index=True)
    points, rows = points[firsts], stacked(space.rows(corpus).values())
    collection = Collection.of(runner, Block(rows, np.ones(len(keys), np.float32), keys))
    ids, labels = np.unique(shown.placed.clusters[points], return_inverse=True)

    sums = sums_by_label(measure.sections.histograms(rows), labels, np.ones(len(labels)), len(ids))
    histograms, qualities = measure.sections.histograms(sums), section_quality(collection, labels, measure)
    sections = []
    for at, (start, stop) in enumerate(pairwise(offsets_of(space.widths))):
        section, own = space.parts[at], histograms[:, start:stop]
        terms = _spelled_terms(state, shown, section)
        bars = {cluster: _largest(own[[row]].toarray()[0], terms, _BARS) for row, cluster in enumerate(ids.tolist())}
        weight = float(measure.sections.shares[at])
        sections.append(data.Section(view_title(section.bag.view), weight, float(qualities[at]), bars))

    plane = symbolic_pca(collection, Affinity(measure.widths, measure.weights))
    centres, lows, highs = (each.astype(float).round(4) for each in plane.project(rows[:_MOST_RECTANGLES]))
    drawn, rectangles = points[:_MOST_RECTANGLES].tolist(), np.hstack([lows, highs]).tolist()
    return data.Symbolic(sections, len(points), plane.inertia_shares.tolist(), drawn, rectangles, centres.tolist())


def services(shown: Shown) -> data.Services | None:
    inputs, outputs = [each.inputs for each in shown.excerpts], [each.outputs for each in shown.excerpts]
    return data.Services(inputs, outputs) if any(inputs) or any(outputs) else None


def _spelled_terms(state: State, shown: Shown, section: Section) -> list[str]:
    """Each column of a section as the word with its stem that a sample of the texts uses most, or else the shortest."""
    sample = [shown.excerpts[point] for point in shown.first_points[:_TEXTS_FOR_SPELLING]]
    uses = Counter(re.findall(r"\w+", " ".join(f"{each.title} {each.text[:1000]}" for each in sample).lower()))
    vocabulary = state.features.vocabularies[section.bag.view]
    words: dict[int, str] = {}
    for word, term in zip(vocabulary.words, vocabulary.term_of_word.tolist(), strict=True):
        rival = words.setdefault(term, word)
        if rival is not word and (uses[word], len(rival)) > (uses[rival], len(word)):
            words[term] = word
    return [words.get(term, stem) for term, stem in enumerate(vocabulary.terms[: section.bag.width])]


def _largest(values: np.ndarray, names: list[str], count: int, by: np.ndarray | None = None) -> data.Shares:
    """The largest values, or those that lead `by` another measure, in their own order."""
    chosen = np.argsort(-(values if by is None else by), kind="stable")[:count]
    order = chosen[np.argsort(-values[chosen], kind="stable")].tolist()
    return [(names[at], round(float(values[at]), 4)) for at in order if values[at] > 0]
