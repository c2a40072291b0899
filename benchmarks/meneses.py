"""Meneses's Tables 1 and 2 and Figure 1, on WebKB and on a sample of it as large as his collection."""

import argparse
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import print_table, source, timed, truth
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from stook.algorithms.global_kmeans import global_kmeans
from stook.algorithms.kmeans import kmeans
from stook.algorithms.measures import Affinity, ExtendedJaccard, Measure
from stook.algorithms.section_quality import section_quality
from stook.algorithms.symbolic import weights_by_richness
from stook.algorithms.symbolic_pca import classic_pca, symbolic_pca
from stook.compute.collection import Collection
from stook.compute.runner import Runner
from stook.compute.shards import Shards
from stook.features.bags import TermBag
from stook.features.corpus import Corpus
from stook.features.spaces import Section, TermSpace
from stook.features.texts import shuffle, texts_of
from stook.features.views import Views, field_view
from stook.metrics import nmi, rand, strehl_mutual_information
from stook.readers import Findings, ReadOptions, read

FIELDS = ("text", "bold", "links", "title")
VIEWS = tuple(map(field_view, FIELDS))
K = 4
SAMPLE = 684
RECTANGLES = 40  # More would hide each other.
COLUMNS = ["Model", "Rand index", "Mutual information", "NMI", "Time, ms"]


class Model(NamedTuple):
    collection: Collection
    measure: Measure


def indexed(runner, pages):
    """The distinct pages, and the class of each."""
    keys, texts = texts_of(Views(VIEWS), pages)
    corpus = Corpus.learn(shuffle(Shards.of(runner, [texts])), VIEWS, stemmer="porter")
    classes = truth("webkb")
    by_key = {key: classes[page.id] for key, page in zip(keys.tolist(), pages, strict=True)}
    return corpus, np.array([by_key[key] for key in corpus.keys.joined().tolist()])


def models_of(corpus):
    def rows(views, weighting, terms, scale):
        bags = (TermBag.of(view, corpus.vocabularies[view], weighting, terms) for view in views)
        space = TermSpace(tuple(Section(bag, scale) for bag in bags))
        return corpus.collection(space.rows(corpus)), space.widths

    models = {"Vector": Model(rows(VIEWS[:1], "counts", 200, "raw")[0], ExtendedJaccard())}
    models["Vector, unit rows"] = Model(rows(VIEWS[:1], "counts", 200, "unit")[0], ExtendedJaccard())
    for categories in (10, 30, 50):
        collection, widths = rows(VIEWS, "counts", categories, "histogram")
        models[f"Histogram-{categories}"] = Model(collection, Affinity(widths, (1.0,) * len(widths)))
    collection, widths = rows(VIEWS, "tfidf", None, "histogram")
    models["All terms, TF-IDF, auto weights"] = Model(
        collection, Affinity(widths, tuple(weights_by_richness(collection, widths)))
    )
    return models


def from_random_rows(model, seed):
    return kmeans(model.collection, K, model.measure, np.random.default_rng(seed), tolerance=0, candidates=K)


def from_best_candidates(model, seed, groups):
    return global_kmeans(model.collection, K, model.measure, groups=groups)


def table_rows(models, classes, method, repeats):
    for name, model in models.items():
        method(model, 0)  # Loading the kernels is no part of a run.
        runs = [timed(lambda model=model, seed=seed: method(model, seed), repeats=1) for seed in range(repeats)]
        scores = [[score(classes, fit.labels) for fit, _ in runs] for score in (rand, strehl_mutual_information, nmi)]
        yield name, *np.mean(scores, axis=1), round(1000 * np.mean([seconds for _, seconds in runs]))


def draw_planes(axes, title, models, classes):
    colours = np.array([f"C{number}" for number in np.unique(classes, return_inverse=True)[1]])
    print(f"Classic PCA of the raw counts: {classic_pca(models['Vector'].collection).inertia_shares.sum():.1%}")
    vector, histograms = models["Vector, unit rows"].collection, models["Histogram-30"]
    planes = {
        "Classic": (vector, classic_pca(vector)),
        "Symbolic": (histograms.collection, symbolic_pca(*histograms)),
    }
    for plot, (kind, (collection, plane)) in zip(axes, planes.items(), strict=True):
        centres, lows, highs = plane.project(collection.sample(len(collection)).rows)
        corners = np.stack([lows, np.c_[lows[:, 0], highs[:, 1]], highs, np.c_[highs[:, 0], lows[:, 1]]], axis=1)
        plot.add_collection(PolyCollection(corners[:RECTANGLES], facecolors="none", edgecolors=colours, linewidths=0.5))
        for name in np.unique(classes):
            plot.scatter(*centres[classes == name].T, s=6, alpha=0.6, label=name, zorder=2)
        plot.set_title(f"{kind} PCA, {title}: {plane.inertia_shares.sum():.1%} of the inertia")
        plot.legend()
        print(plot.get_title())


def reproduce(runner, pages, repeats, axes):
    corpus, classes = indexed(runner, pages)
    models, title = models_of(corpus), f"{len(pages):,} pages"
    print(f"\n## {title}\n\nTable 1: k-means from random rows, mean of {repeats} runs")
    print_table(COLUMNS, table_rows(models, classes, from_random_rows, repeats))
    print("\nTable 2: fast global k-means, as Likas describes it")
    print_table(COLUMNS, table_rows(models, classes, partial(from_best_candidates, groups=False), 1))
    print("\nFast global k-means with groups among the candidates")
    print_table(COLUMNS, table_rows(models, classes, partial(from_best_candidates, groups=True), 1))
    print(f"\nThe quality of each section of Histogram-30, mean of {repeats} runs")
    model = models["Histogram-30"]
    runs = (from_random_rows(model, seed).labels for seed in range(repeats))
    print_table(FIELDS, [np.mean([section_quality(model.collection, run, model.measure) for run in runs], axis=0)])
    print()
    draw_planes(axes, title, models, classes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=50)
    parser.add_argument("--figure", type=Path, default=Path("meneses.png"))
    options = parser.parse_args()
    pages = sorted(
        (page for page in read(source("webkb"), ReadOptions(), Findings()) if not page.problem),
        key=lambda page: page.id,
    )
    sample = [pages[at] for at in np.random.default_rng(0).choice(len(pages), SAMPLE, replace=False)]
    figure = Figure(figsize=(13, 11), layout="constrained")
    with Runner() as runner:
        for chosen, axes in zip((sample, pages), figure.subplots(2, 2), strict=True):
            reproduce(runner, chosen, options.repeats, axes)
    figure.savefig(options.figure, dpi=110)
    print(f"\nFigure 1 is in {options.figure}")
