"""Whole PDDP fits beside one written with SciPy's svds, and beside HiPart on k1a. Usage: pddp.py [ROWS]"""

import heapq
import sys
from functools import partial

import numpy as np
from harness import print_table, timed
from kmeans import tfidf
from li import k1a, weighed
from scipy.sparse.linalg import LinearOperator, svds

from stook.estimators.pddp import PDDP
from stook.metrics import nmi


def sides_by_svds(rows, mean):
    if min(rows.shape) <= 2:
        return np.arange(rows.shape[0]) > 0
    columns = rows.T
    centred = LinearOperator(
        rows.shape,
        matvec=lambda v: rows @ v.ravel() - mean @ v.ravel(),
        rmatvec=lambda u: columns @ u.ravel() - mean * u.sum(),
        dtype=rows.dtype,
    )
    return svds(centred, 1, random_state=0)[0][:, 0] > 0


def pddp_by_svds(matrix, k):
    def leaf(members):
        rows = matrix[members]
        mean = np.asarray(rows.sum(axis=0)).ravel() / len(members)
        return len(members) * (mean @ mean) - rows.data @ rows.data, members[0], members, rows, mean

    leaves, labels = [leaf(np.arange(matrix.shape[0]))], np.zeros(matrix.shape[0], int)
    for label in range(1, k):
        *_, members, rows, mean = heapq.heappop(leaves)
        above = sides_by_svds(rows, mean)
        labels[members[above]] = label
        heapq.heappush(leaves, leaf(members[above]))
        heapq.heappush(leaves, leaf(members[~above]))
    return labels


def hipart(matrix, k):
    from HiPart.clustering import PDDP

    return PDDP(max_clusters_number=k, visualization_utility=False).fit_predict(matrix.toarray())


def race(name, matrix, labels, k, peer):
    ours, our_time = timed(partial(PDDP(k).fit_predict, matrix))
    theirs, their_time = timed(partial(peer, matrix, k))
    scores = [nmi(labels, each) for each in (ours, theirs, PDDP(k, refine=True).fit_predict(matrix))]
    return name, k, our_time, their_time, f"{their_time / our_time:.1f}x", *scores


def header(peer):
    return ["Corpus", "k", "Stook, s", f"{peer}, s", "Speed-up", "Stook, NMI", f"{peer}, NMI", "Refined, NMI"]


if __name__ == "__main__":
    size = int(sys.argv[1]) if len(sys.argv) > 1 else None
    corpora = {corpus: tfidf(corpus, size) for corpus in ("20ng", "stackoverflow")}
    print_table(header("svds"), (race(name, *corpora[name], k, pddp_by_svds) for name in corpora for k in (20, 200)))
    counts, classes = k1a(size)
    print_table(header("HiPart"), [race("k1a", weighed(counts), classes, 20, hipart)])
