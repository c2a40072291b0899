"""Texts to rows beside TfidfVectorizer, with the NMI that one k-means reaches on each. Usage: vectorizer.py [ROWS]"""

import sys
from functools import partial

import numpy as np
from harness import print_table, texts_and_labels, timed
from sklearn.feature_extraction.text import TfidfVectorizer

from stook.estimators.kmeans import KMeans
from stook.estimators.vectorizer import Vectorizer
from stook.metrics import nmi


def mean_nmi(matrix, labels, k):
    return np.mean([nmi(labels, KMeans(k, random_state=seed).fit_predict(matrix)) for seed in range(3)])


def races(size):
    peer = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True, dtype=np.float32)
    for corpus in ("20ng", "stackoverflow"):
        texts, labels = (each[:size] for each in texts_and_labels(corpus))
        our_rows, ours = timed(partial(Vectorizer(min_df=2).fit_transform, texts))
        their_rows, theirs = timed(partial(peer.fit_transform, texts))
        scores = [mean_nmi(rows, labels, k) for k in (20, 200) for rows in (our_rows, their_rows)]
        yield corpus, ours, theirs, f"{theirs / ours:.1f}x", *scores


if __name__ == "__main__":
    header = ["Corpus", "Stook, s", "scikit-learn, s", "Speed-up"]
    header += [f"{side}, NMI at {k}" for k in (20, 200) for side in ("Stook", "scikit-learn")]
    print_table(header, races(int(sys.argv[1]) if len(sys.argv) > 1 else None))
