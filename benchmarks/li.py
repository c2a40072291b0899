"""Li, Gao and Yu's experiment with PDDP on their own matrix, k1a, and threads on a million rows. Usage: li.py [ROWS]"""

import json
import sys
from functools import partial
from itertools import islice

import numpy as np
from harness import folder, print_table, source, timed
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer

from stook.compute.runner import usable_cores
from stook.estimators.kmeans import KMeans
from stook.estimators.pddp import PDDP
from stook.estimators.vectorizer import Vectorizer
from stook.metrics import entropy, nmi, purity
from stook.readers import Findings, ReadOptions, read
from stook.readers.matrices import read_classes

K = 20
SEEDS = range(5)
DICTIONARIES = {"D1": 21_839, "D3": 8104, "D9": 7358, "D10": 1458}
COLLECTIONS = (98, 185, 585, 1170, 2340)


def k1a(size=None):
    documents = islice(read(folder("cluto") / "k1a.mat", ReadOptions(), Findings()), size)
    entries = ((line.split("\t") for line in each.fields["terms"].splitlines()) for each in documents)
    counts = DictVectorizer().fit_transform({term: float(value) for term, value in row} for row in entries)
    return counts, read_classes(folder("cluto") / "k1a.mat.rclass")[:size]


def weighed(counts, terms=None):
    """TF-IDF rows of length 1. Li's dictionaries are not published, so these keep the most widespread terms."""
    frequencies = np.bincount(counts.indices)
    kept = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)][:terms]
    return TfidfTransformer().fit_transform(counts[:, kept]).astype(np.float32)


def seconds(matrix, threads=None):
    return timed(partial(PDDP(K, n_jobs=threads).fit, matrix))[1]


def by_collection(counts):
    order = np.random.default_rng(0).permutation(counts.shape[0])
    for size in COLLECTIONS:
        matrix = weighed(counts[order[:size]], DICTIONARIES["D10"])
        yield *matrix.shape, matrix.nnz, seconds(matrix)


def by_dictionary(counts):
    for name, terms in DICTIONARIES.items():
        matrix = weighed(counts, terms)
        yield name, matrix.shape[1], matrix.nnz, seconds(matrix)


def by_threads(matrices):
    for name, matrix in matrices.items():
        times = [seconds(matrix, threads) for threads in range(1, usable_cores() + 1)]
        for threads, time in enumerate(times, 1):
            yield name, matrix.shape[0], threads, time, f"{times[0] / time:.2f}x"


def quality(counts, classes):
    for name, terms in DICTIONARIES.items():
        matrix = weighed(counts, terms)
        for method, estimator in {"PDDP": PDDP(K), "Refined PDDP": PDDP(K, refine=True), "k-means": KMeans(K)}.items():
            runs = [estimator.set_params(random_state=seed).fit_predict(matrix) for seed in SEEDS]
            yield name, method, *(np.mean([metric(classes, run) for run in runs]) for metric in (entropy, purity, nmi))


def reddit(size):
    with source("reddit-1m").open(encoding="utf-8") as file:
        texts = [f"{row['title']}\n{row['text']}" for row in map(json.loads, islice(file, size))]
    return Vectorizer(min_df=2).fit_transform(texts)


if __name__ == "__main__":
    size = int(sys.argv[1]) if len(sys.argv) > 1 else None
    counts, classes = k1a(size)
    print_table(["Documents", "Terms", "Non-zeros", "Seconds"], by_collection(counts))
    print_table(["Dictionary", "Terms", "Non-zeros", "Seconds"], by_dictionary(counts))
    print_table(["Dictionary", "Method", "Entropy", "Purity", "NMI"], quality(counts, classes))
    matrices = {"k1a": weighed(counts), "reddit-1m": reddit(size)}
    print_table(["Corpus", "Rows", "Threads", "Seconds", "Speed-up"], by_threads(matrices))
