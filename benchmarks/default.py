"""The default method as a whole process: quality, time and peak memory beside the scikit-learn recipe."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import (
    STOOK,
    class_count,
    classes_and_clusters,
    clustering_cost,
    peer,
    print_table,
    process_cost,
    source,
    texts_and_labels,
)
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from stook.metrics import adjusted_rand, nmi

EIGHT = ["20ng", "bbc", "agnews", "banking77", "stackoverflow", "searchsnippets", "tweet", "programmableweb"]
OTHERS = ["de-10kgnad", "zh-thucnews", "webkb", "news-pages"]
ENCODER = "Xenova/all-MiniLM-L6-v2"


def ours(corpus, work, *flags, repeats=3):
    cost = clustering_cost(source(corpus), work / "out", *flags, repeats=repeats)
    return cost, classes_and_clusters(corpus, work / "out" / "assignments.csv")


def beside_the_recipe(corpus, work):
    k = class_count(corpus)
    cost, given = ours(corpus, work, "-k", k)
    _, chosen = ours(corpus, work, repeats=1)
    theirs = process_cost(*peer("recipe"), source(corpus), k, work / "peer.csv")
    scores = nmi(*given), nmi(*classes_and_clusters(corpus, work / "peer.csv")), nmi(*chosen), adjusted_rand(*chosen)
    costs = cost.seconds, theirs.seconds, f"{theirs.seconds / cost.seconds:.1f}x"
    return corpus, k, *scores, len(set(chosen[1])), *costs, round(cost.megabytes), round(theirs.megabytes)


def with_means(rows, columns):
    """Some rows, then the means of some of their columns."""
    seen = []
    for row in rows:
        seen.append(row)
        yield row
    yield "Mean", *(np.mean([row[at] for row in seen]) if at in columns else "" for at in range(1, len(seen[0])))


def bigram_nmi(corpus):
    texts, labels = texts_and_labels(corpus)
    rows = TfidfVectorizer(analyzer="char", ngram_range=(2, 2), min_df=2, sublinear_tf=True).fit_transform(texts)
    return nmi(labels, KMeans(len(set(labels)), n_init=3, random_state=0).fit_predict(rows))


def with_encoder(corpus, work):
    cost, found = ours(corpus, work, "-k", class_count(corpus), "--encoder", ENCODER, repeats=1)
    return corpus, nmi(*found), cost.seconds


def beside_bertopic(corpus, work, python):
    k = class_count(corpus)
    cost, _ = ours(corpus, work, "-k", k)
    command = [python, peer("with_bertopic")[1], source(corpus), str(k), work / "peer.csv"]
    seconds = float(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()[-1])
    return corpus, cost.seconds, seconds, seconds / cost.seconds, nmi(*classes_and_clusters(corpus, work / "peer.csv"))


def start_up(work):
    example = Path(__file__).parents[1] / "examples" / "tickets.csv"
    command = STOOK, "cluster", example, "-o", work / "out"
    yield "stook --help", process_cost(STOOK, "--help", repeats=10).seconds
    os.environ["NUMBA_CACHE_DIR"] = str(work / "kernels")
    yield "The example, first run ever", process_cost(*command, repeats=1).seconds
    yield "The example, afterwards", process_cost(*command).seconds
    del os.environ["NUMBA_CACHE_DIR"]


def main(work):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", action="store_true", help="measure the sentence encoder instead")
    parser.add_argument("--bertopic", metavar="PYTHON", help="race BERTopic instead, in this interpreter")
    options = parser.parse_args()
    if options.encoder:
        print_table(["Corpus", "NMI", "Seconds"], with_means((with_encoder(each, work) for each in EIGHT), {1}))
    elif options.bertopic:
        races = (beside_bertopic(each, work, options.bertopic) for each in ("stackoverflow", "programmableweb", "bbc"))
        print_table(["Corpus", "Stook, s", "BERTopic, s", "Speed-up", "BERTopic, NMI"], races)
    else:
        header = ["Corpus", "k", "NMI", "Recipe's NMI", "NMI, k chosen", "ARI, k chosen", "k chosen"]
        header += ["Stook, s", "Recipe, s", "Speed-up", "Stook, MB", "Recipe, MB"]
        print_table(header, with_means((beside_the_recipe(each, work) for each in EIGHT), {2, 3, 4, 5}))
        print_table(header, (beside_the_recipe(each, work) for each in OTHERS))
        print_table(["Corpus", "NMI of k-means on character bigrams"], [("zh-thucnews", bigram_nmi("zh-thucnews"))])
        print_table(["Command", "Seconds"], start_up(work))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
