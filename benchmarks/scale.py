"""Time and memory from ten thousand documents to ten million, and with more threads or Dask workers.

Usage: python benchmarks/scale.py [million] [commands] [workers] [fits] [curve]
Past a million, each title is the first half of one reddit-1m title and the second half of another.
"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import (
    STOOK,
    classes_and_clusters,
    clustering_cost,
    peer,
    print_table,
    process_cost,
    source,
    texts_and_labels,
    timed,
)

import stook
from stook.metrics import nmi

K = 100
REDDIT = source("reddit-1m")


def write_titles(path, count, start=0):
    with REDDIT.open(encoding="utf-8") as file:
        titles = [f"{row['title']} {row['text']}".split() for row in map(json.loads, file)]
    with path.open("w", encoding="utf-8") as file:
        for number in range(start, start + count):
            lap, at = divmod(number, len(titles))
            first, second = titles[at], titles[(at + 7919 * lap) % len(titles)]
            text = " ".join(first[: len(first) // 2] + second[len(second) // 2 :])
            file.write(json.dumps({"id": f"t{number}", "text": text}) + "\n")
    return path


def cells(cost):
    return cost.seconds, round(cost.megabytes)


def million(work):
    ours = clustering_cost(REDDIT, work / "out", "-k", K)
    yield "Stook", *cells(ours), nmi(*classes_and_clusters("reddit-1m", work / "out" / "assignments.csv"))
    theirs = process_cost(*peer("recipe"), REDDIT, K, work / "peer.csv")
    yield "Recipe", *cells(theirs), nmi(*classes_and_clusters("reddit-1m", work / "peer.csv"))


def commands(work):
    out, news = work / "out", write_titles(work / "news.jsonl", 1000, 1_000_000)
    clustering_cost(REDDIT, out, "-k", K, repeats=1)
    for name, *arguments in (
        ["show"],
        ["search", "cute kitten"],
        ["assign", news],
        ["update", news],
        ["edit", "rename", "1", "Renamed"],
        ["edit", "split", "2"],
        ["duplicates"],
        ["report"],
    ):
        label = f"{name} {arguments[0]}" if name == "edit" else name
        yield label, *cells(process_cost(STOOK, name, out, *arguments, repeats=1))


def workers(work):
    for method in ("auto", "kmeans", "pddp", "lda"):
        flags = ["--threads", 1], ["--threads", 2], ["--threads", 2, "--scheduler", "local"]
        one, two, dask = (
            clustering_cost(REDDIT, work / "out", "-k", K, "--method", method, *each, repeats=1).seconds
            for each in flags
        )
        yield method, one, two, dask, one / two, dask / two


def fits(work):
    """The estimators alone, on rows that are already in memory."""
    texts = texts_and_labels("reddit-1m")[0]
    for estimator, weighting in ((stook.KMeans, "sublinear"), (stook.PDDP, "sublinear"), (stook.LDA, "counts")):
        rows = stook.Vectorizer(weighting, max_features=30_000).fit_transform(texts)
        one, two = (timed(partial(estimator(K, random_state=0, n_jobs=n).fit, rows), repeats=1)[1] for n in (1, 2))
        yield estimator.__name__, one, two, one / two


def curve(work):
    for count in (10_000, 100_000, 1_000_000, 10_000_000):
        yield f"{count:,}", *cells(clustering_cost(write_titles(work / "titles.jsonl", count), work / "out", "-k", K))


TABLES = {
    million: ["reddit-1m", "Seconds", "Peak MB", "NMI"],
    commands: ["Command", "Seconds", "Peak MB"],
    workers: ["Method", "1 thread, s", "2 threads, s", "2 workers, s", "Gain from a thread", "Workers' cost"],
    fits: ["Fit", "1 thread, s", "2 threads, s", "Gain"],
    curve: ["Documents", "Seconds", "Peak MB"],
}

if __name__ == "__main__":
    for table, header in TABLES.items():
        if table.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder:
                print_table(header, table(Path(folder)))
