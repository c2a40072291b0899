"""Cassar, Barnaghi and Moessner's experiment on OWLS-TC3, with the paper's settings and with Stook's defaults.

Usage: python benchmarks/cassar.py OUTPUT_FOLDER [--repeats N]
Prints the tables, and draws Figures 3 and 4 in the folder.
"""

import argparse
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import folder, print_table, source, timed, truth
from matplotlib.figure import Figure

import stook
from stook.compute.rows import stacked
from stook.compute.runner import Runner
from stook.compute.shards import Shards
from stook.estimators.agglomerative import Agglomerative
from stook.estimators.kmeans import KMeans
from stook.estimators.topics import LDA, PLSA
from stook.features.bags import TermBag
from stook.features.corpus import Corpus
from stook.features.texts import shuffle, texts_of
from stook.features.views import FUNCTIONAL, TEXT, Views
from stook.metrics import cluster_purities, purity
from stook.readers import Findings, ReadOptions, read

CORPUS = "owls-tc3"
CLASSES = 7
COUNTS = sorted([CLASSES, *range(5, 51, 5)])
SHARES = (1.0, 0.5, 0.25, 0.1)
COUNT_FOR_SHARES = 20
IN_THE_PAPER = {TEXT: (3, 2), FUNCTIONAL: (4, 3)}  # the numbers of each view's figure and table


class Method(NamedTuple):
    make: Callable
    weighting: str


class Settings(NamedTuple):
    name: str
    methods: dict[str, Method]
    as_published: bool = False  # every term is kept, and prose goes through the part-of-speech filter
    uses_ontology: bool = False


PAPER = Settings(
    "the paper's settings",
    {
        "Agglomerative": Method(partial(Agglomerative, linkage="centroid"), "tfidf"),
        "K-Means": Method(partial(KMeans, init="random"), "tfidf"),
        "PLSA": Method(partial(PLSA, init="random", held_out=0.5), "tfidf"),
        "LDA": Method(partial(LDA, init="random"), "counts"),
    },
    as_published=True,
)
DEFAULTS = Settings(
    "Stook's defaults",
    {
        "Agglomerative": Method(Agglomerative, "sublinear"),
        "K-Means": Method(KMeans, "sublinear"),
        "PLSA": Method(PLSA, "counts"),
        "LDA": Method(LDA, "counts"),
    },
)
WITH_ONTOLOGY = DEFAULTS._replace(name="Stook's defaults and the ontologies", uses_ontology=True)


class Run(NamedTuple):
    clusters: np.ndarray
    seconds: float


class Experiment:
    """One view of the services under some settings. Equal services are clustered once, and each is scored."""

    def __init__(self, view, settings):
        self.settings = settings
        findings, ontology = Findings(), (folder(CORPUS) / "ontology",) if settings.uses_ontology else ()
        services, classes = list(read(source(CORPUS), ReadOptions(ontology=ontology), findings)), truth(CORPUS)
        self.classes = [classes[service.id] for service in services]
        broader = {name: sorted(parents) for name, parents in findings.broader.items()}
        keys, texts = texts_of(Views((view,), broader, settings.as_published and has_tagger()), services)
        # A service with nothing in this view goes to one past the last row.
        self.places = np.where(np.isin(keys, texts.keys), np.searchsorted(texts.keys, keys), len(texts.keys))
        with Runner() as runner:
            corpus = Corpus.learn(shuffle(Shards.of(runner, [texts])), (view,))
            vocabulary = corpus.vocabularies[view]
            width = len(vocabulary.terms) if settings.as_published else None
            self.rows = {
                name: stacked(TermBag.of(view, vocabulary, method.weighting, width).rows(corpus).values())
                for name, method in settings.methods.items()
            }

    def run(self, name, k, seed, **options):
        model = self.settings.methods[name].make(k, random_state=seed, **options)
        clusters, seconds = timed(lambda: model.fit_predict(self.rows[name]), repeats=1)
        return Run(np.append(clusters, -1)[self.places], seconds)

    def mean_purity(self, runs):
        return float(np.mean([purity(self.classes, run.clusters) for run in runs]))


def has_tagger():
    return bool(find_spec("spacy") and find_spec("en_core_web_sm"))


def report(view, settings, seeds):
    """Print one experiment's tables, and give each method's purity at each k."""
    experiment, names, (figure, table) = Experiment(view, settings), list(settings.methods), IN_THE_PAPER[view]
    for name in names:
        experiment.run(name, CLASSES, 0)  # Loads the kernels.
    runs = {name: {k: [experiment.run(name, k, seed) for seed in seeds] for k in COUNTS} for name in names}
    curves = {name: [experiment.mean_purity(runs[name][k]) for k in COUNTS] for name in names}

    print(f"\n## The {view} view, with {settings.name}\n\nFigure {figure}: mean purity of {len(seeds)} runs.")
    times = [float(np.mean([run.seconds for each in runs[name].values() for run in each])) for name in names]
    print_table(["k", *names], [*zip(COUNTS, *curves.values(), strict=True), ("Seconds a fit", *times)])

    print(f"\nTable {table}: the purity of each of {CLASSES} clusters, in the first run.")
    each = (cluster_purities(experiment.classes, runs[name][CLASSES][0].clusters) for name in names)
    columns = [sorted((value for cluster, value in found.items() if cluster >= 0), reverse=True) for found in each]
    means = [float(np.mean(column)) for column in columns]
    print_table(["Cluster", *names], [*zip(range(1, CLASSES + 1), *columns, strict=True), ("Mean", *means)])

    def purity_from(name, share):
        return experiment.mean_purity(experiment.run(name, COUNT_FOR_SHARES, seed, train_share=share) for seed in seeds)

    print(f"\nPurity at k={COUNT_FOR_SHARES}, trained on a share of the services with the rest folded in.")
    rows = ((name, *(purity_from(name, share) for share in SHARES)) for name in ("PLSA", "LDA"))
    print_table(["Method", *(f"{share:.0%}" for share in SHARES)], rows)
    return curves


def report_whole_runs():
    """What a user gets from `stook cluster`, by LDA and by the default method."""
    cases, classes = list(product(("lda", "auto"), (CLASSES, COUNTS[-1]))), truth(CORPUS)

    def row(view, ontology):
        models = (stook.cluster(source(CORPUS), k, method, view=view, ontology=ontology) for method, k in cases)
        placed = ([(classes[each.id], each.cluster or -1) for each in model.assignments] for model in models)
        return view, "yes" if ontology else "no", *(purity(*zip(*pairs, strict=True)) for pairs in placed)

    print("\n## Purity of `stook cluster`, with its default seed")
    rows = (row(*each) for each in product((TEXT, FUNCTIONAL, "all"), ([], [folder(CORPUS) / "ontology"])))
    print_table(["--view", "--ontology", *(f"{method}, k={k}" for method, k in cases)], rows)


def draw(view, panels, path):
    figure = Figure(figsize=(5 * len(panels), 4.2), layout="constrained")
    figure.suptitle(f"Figure {IN_THE_PAPER[view][0]}: purity of clusters in the {view} view")
    for axes, (title, curves) in zip(figure.subplots(1, len(panels), sharey=True), panels.items(), strict=True):
        for (name, purities), marker in zip(curves.items(), "^sDo", strict=True):
            axes.plot(COUNTS, purities, marker=marker, markersize=4, label=name)
        axes.set(title=f"With {title}", xlabel="Number of clusters", ylabel="Purity", ylim=(0.35, 1))
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
    figure.savefig(path, dpi=150)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path, help="a folder for the figures")
    parser.add_argument("--repeats", type=int, default=5, help="runs to average, each with its own seed")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    options.output.mkdir(parents=True, exist_ok=True)
    print(f"The part-of-speech filter is {'on' if has_tagger() else 'off: it needs spaCy and en_core_web_sm'}.")
    for view, variants in {TEXT: (PAPER, DEFAULTS), FUNCTIONAL: (PAPER, DEFAULTS, WITH_ONTOLOGY)}.items():
        panels = {settings.name: report(view, settings, range(options.repeats)) for settings in variants}
        draw(view, panels, options.output / f"figure-{IN_THE_PAPER[view][0]}.png")
    report_whole_runs()


if __name__ == "__main__":
    main()
