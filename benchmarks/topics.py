"""PLSA beside scikit-learn's KL NMF, and LDA beside tomotopy: whole fits on the same counts and every core.

Usage: python benchmarks/topics.py [--method plsa lda] [--corpus 20ng stackoverflow] [-k 20 200] [--rows N]
"""

import argparse
import warnings

import numpy as np
from harness import print_table, texts_and_labels, timed
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer

from stook.compute.runner import usable_cores
from stook.estimators.topics import LDA, PLSA
from stook.metrics import nmi

PEER_SWEEPS = 200


def counts_and_labels(corpus, rows):
    """Without the empty documents, which tomotopy refuses."""
    texts, labels = texts_and_labels(corpus)
    counts = CountVectorizer(stop_words="english", min_df=3, max_df=0.5).fit_transform(texts[:rows])
    has_words = np.diff(counts.indptr) > 0
    return counts[has_words], np.array(labels[:rows])[has_words]


def plsa_row(counts, labels, k):
    ours, our_time = timed(lambda: PLSA(k, random_state=0).fit(counts))
    peer = NMF(k, beta_loss="kullback-leibler", solver="mu", random_state=0)
    weights, peer_time = timed(lambda: peer.fit_transform(counts))
    # The scale of NMF's factors is arbitrary, so it gets the better of two readings: as they come, and as P(z|d).
    peer_nmi = max(nmi(labels, (weights * scale).argmax(axis=1)) for scale in (1, peer.components_.sum(axis=1)))
    return our_time, peer_time, peer_time / our_time, nmi(labels, ours.labels_), peer_nmi


def tomotopy_fit(documents, k):
    """The labels, and the time of the sweeps alone: loading the documents is not charged to the peer."""
    import tomotopy

    model = tomotopy.LDAModel(k=k, seed=0)
    for words in documents:
        model.add_doc(words)
    model.train(0, workers=usable_cores())
    _, seconds = timed(lambda: model.train(PEER_SWEEPS, workers=usable_cores()), repeats=1)
    return [int(document.get_topic_dist().argmax()) for document in model.docs], seconds


def lda_row(counts, labels, k):
    ours, our_time = timed(lambda: LDA(k, random_state=0).fit(counts))
    # The peer's chain: a random start and its priors. Two lengths of it differ by nothing but sweeps.
    settings = {"init": "random", "alpha": 0.1, "beta": 0.01, "random_state": 0}
    short, long = (timed(lambda n=n: LDA(k, max_iter=n, **settings).fit(counts))[1] for n in (20, 20 + PEER_SWEEPS))
    peer_labels, peer_time = tomotopy_fit([np.repeat(row.indices, row.data).astype(str).tolist() for row in counts], k)
    whole = our_time, peer_time, peer_time / our_time, nmi(labels, ours.labels_), nmi(labels, peer_labels)
    return *whole, 1000 * (long - short) / PEER_SWEEPS, 1000 * peer_time / PEER_SWEEPS, peer_time / (long - short)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--method", nargs="+", choices=["plsa", "lda"], default=["plsa", "lda"])
    parser.add_argument("--corpus", nargs="+", default=["20ng", "stackoverflow"])
    parser.add_argument("-k", nargs="+", type=int, default=[20, 200])
    parser.add_argument("--rows", type=int, help="use only the first rows of each corpus")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", message="The training result may differ")

    data = {corpus: counts_and_labels(corpus, options.rows) for corpus in options.corpus}
    tables = {
        "plsa": (PLSA, plsa_row, ["PLSA, s", "KL NMF, s", "Speed-up", "PLSA NMI", "KL NMF NMI"]),
        "lda": (
            LDA,
            lda_row,
            ["LDA, s", "tomotopy, s", "Speed-up", "LDA NMI", "tomotopy NMI", "Sweep, ms", "Its sweep, ms", "Speed-up"],
        ),
    }
    for model, row, header in (tables[method] for method in options.method):
        model(2).fit(data[options.corpus[0]][0][:200])  # Loads the kernels.
        rows = ((corpus, k, *row(*data[corpus], k)) for corpus in data for k in options.k)
        print_table(["Corpus", "k", *header], rows)


if __name__ == "__main__":
    main()
