"""Whole k-means fits on TF-IDF beside scikit-learn's, and fast global k-means. Usage: kmeans.py [ROWS]"""

import sys

import numpy as np
from harness import print_table, texts_and_labels, timed
from sklearn import cluster
from sklearn.feature_extraction.text import TfidfVectorizer

from stook.estimators.kmeans import GlobalKMeans, KMeans
from stook.metrics import nmi

SEEDS = range(3)


def tfidf(corpus, rows):
    texts, labels = texts_and_labels(corpus)
    vectorizer = TfidfVectorizer(stop_words="english", min_df=2, max_df=0.5, sublinear_tf=True, dtype=np.float32)
    return vectorizer.fit_transform(texts[:rows]), labels[:rows]


def mean_cost_and_nmi(estimator, matrix, labels):
    runs = [timed(lambda seed=seed: estimator.set_params(random_state=seed).fit_predict(matrix)) for seed in SEEDS]
    return np.mean([(seconds, nmi(labels, clusters)) for clusters, seconds in runs], axis=0)


def against_scikit_learn(corpora):
    for corpus, (matrix, labels) in corpora.items():
        for k in (20, 200):
            ours, our_nmi = mean_cost_and_nmi(KMeans(k), matrix, labels)
            theirs, their_nmi = mean_cost_and_nmi(cluster.KMeans(k, n_init=1), matrix, labels)
            yield corpus, k, ours, theirs, f"{theirs / ours:.1f}x", our_nmi, their_nmi


def global_fits(corpora):
    for corpus, (matrix, labels) in corpora.items():
        clusters, seconds = timed(lambda matrix=matrix: GlobalKMeans(20).fit_predict(matrix))
        yield corpus, 20, seconds, nmi(labels, clusters)


if __name__ == "__main__":
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else None
    corpora = {corpus: tfidf(corpus, rows) for corpus in ("20ng", "stackoverflow")}
    header = ["Corpus", "k", "Stook, s", "scikit-learn, s", "Speed-up", "Stook, NMI", "scikit-learn, NMI"]
    print_table(header, against_scikit_learn(corpora))
    print_table(["Corpus", "k", "Fast global k-means, s", "NMI"], global_fits(corpora))
