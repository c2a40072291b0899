"""Whole agglomerative fits beside SciPy's linkage and the distances it needs. Usage: agglomerative.py [ROWS]

SciPy's pdist takes no sparse rows, so it gets its distances from scikit-learn. It has no cosine between centroids, so
both sides run the centroid method on Euclidean distances. All 20,000 rows take about 7 GB on SciPy's side.
"""

import sys
from functools import partial

from harness import print_table, timed
from kmeans import tfidf
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.metrics import pairwise_distances

from stook.algorithms.linkage import cut
from stook.estimators.agglomerative import Agglomerative
from stook.metrics import nmi

METRICS = {"ward": "euclidean", "average": "cosine", "centroid": "euclidean"}


def scipys(matrix, linkage, metric):
    return hierarchy.linkage(squareform(pairwise_distances(matrix, metric=metric), checks=False), linkage)


def races(size):
    for corpus in ("20ng", "stackoverflow"):
        matrix, labels = tfidf(corpus, size)
        for linkage, metric in METRICS.items():
            fitted, ours = timed(partial(Agglomerative(20, linkage=linkage, metric=metric).fit, matrix))
            tree, theirs = timed(partial(scipys, matrix, linkage, metric))
            scores = [nmi(labels, cut(each, k)) for k in (20, 200) for each in (fitted.linkage_, tree)]
            yield corpus, linkage, ours, theirs, f"{theirs / ours:.1f}x", *scores


if __name__ == "__main__":
    header = ["Corpus", "Linkage", "Stook, s", "SciPy, s", "Speed-up"]
    header += [f"{side}, NMI at {k}" for k in (20, 200) for side in ("Stook", "SciPy")]
    print_table(header, races(int(sys.argv[1]) if len(sys.argv) > 1 else None))
