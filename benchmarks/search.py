"""Search beside bm25s: quality on toole and owls-tc3, and time on 20ng. With --million, also reddit-1m."""

import csv
import random
import sys
import tempfile
import time

import bm25s
import numpy as np
import Stemmer
from harness import STOOK, folder, print_table, process_cost, source, texts_and_labels, timed

import stook
from stook.features.views import prose_of, typed_parameters
from stook.model.queries import read_queries
from stook.model.searching import Query, search
from stook.readers import Findings, ReadOptions, read

STEMMER = Stemmer.Stemmer("english")
DISCOUNTS = 1 / np.log2(np.arange(2, 12))


def tokenised(texts):
    return bm25s.tokenize(texts, stopwords="en", stemmer=STEMMER, show_progress=False)


def peer(texts):
    index = bm25s.BM25()
    index.index(tokenised(texts), show_progress=False)
    return lambda queries: index.retrieve(tokenised(queries), k=10, show_progress=False).documents


def ndcg(rankings, judgements):
    def gain(grades):
        return sum(grade * discount for grade, discount in zip(grades, DISCOUNTS, strict=False))

    pairs = zip(rankings, judgements, strict=True)
    return float(
        np.mean([gain(own.get(each, 0) for each in ids) / gain(sorted(own.values())[::-1]) for ids, own in pairs])
    )


def quality(corpus):
    ontology = [path for path in [folder(corpus) / "ontology"] if path.exists()]
    queries, grades = read_queries(folder(corpus) / "queries.jsonl"), {}
    with (folder(corpus) / "qrels.tsv").open(encoding="utf-8") as file:
        for query, document, grade in csv.reader(file, delimiter="\t"):
            grades.setdefault(query, {})[document] = int(grade)
    judgements = [grades[query.id] for query in queries]
    ours = search(stook.cluster(source(corpus), ontology=ontology).state, queries, explain=False)

    documents = list(read(source(corpus), ReadOptions(), Findings()))
    ask = peer([" ".join([prose_of(each), *(name for _, name in typed_parameters(each))]) for each in documents])
    types = [[name.rpartition("#")[2] for name in (*query.inputs, *query.outputs)] for query in queries]
    theirs = ask([" ".join([query.title or "", query.text, *own]) for query, own in zip(queries, types, strict=True)])
    rankings = [[hit.id for hit in hits] for hits in ours], [[documents[at].id for at in each] for each in theirs]
    return corpus, len(queries), *(ndcg(each, judgements) for each in rankings)


def one_at_a_time(ask, queries):
    """The median and the 95th percentile, in milliseconds."""
    times = []
    for query in queries:
        start = time.perf_counter()
        ask(query)
        times.append(1000 * (time.perf_counter() - start))
    return np.percentile(times, [50, 95]).tolist()


def speed(corpus):
    texts, _ = texts_and_labels(corpus)
    titles = [text.partition("\n")[0] for text in random.Random(0).sample(texts, 1000)]
    model, ask, queries = stook.cluster(source(corpus), k=20), peer(texts), [Query(title) for title in titles]
    for name, explain in (("Stook, ids and scores", False), ("Stook, with snippets and reasons", True)):
        _, seconds = timed(lambda explain=explain: search(model.state, queries, explain=explain))
        alone = one_at_a_time(
            lambda query, explain=explain: search(model.state, [query], explain=explain), queries[:200]
        )
        yield name, seconds, *alone
    yield "bm25s", timed(lambda: ask(titles))[1], *one_at_a_time(lambda title: ask([title]), titles[:200])
    with tempfile.TemporaryDirectory() as out:
        model.save(out)
        yield "`stook search`, the whole process", "", 1000 * process_cost(STOOK, "search", out, titles[0]).seconds, ""


if __name__ == "__main__":
    print_table(["Corpus", "Queries", "Stook nDCG@10", "bm25s nDCG@10"], map(quality, ["toole", "owls-tc3"]))
    for corpus in ["20ng", *["reddit-1m"] * ("--million" in sys.argv)]:
        print_table([corpus, "ms a query, 1,000 at once", "Median ms, alone", "p95 ms, alone"], speed(corpus))
