"""Search beside bm25s, and near-duplicates beside brute force.

Usage: python benchmarks/search.py [quality] [duplicates] [speed] [million]
"""

import argparse
import csv
import json
import random
import re
import tempfile
from itertools import combinations, pairwise
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from harness import STOOK, folder, print_table, process_cost, source, texts_and_labels, timed
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import CountVectorizer

import stook
from stook.features.views import prose_of, typed_parameters
from stook.model.queries import Query, read_queries
from stook.model.searching import search

STEMMER = Stemmer.Stemmer("english")
DISCOUNTS = 1 / np.log2(np.arange(2, 12))
JOINT = re.compile(r"_|(?<=[a-z])(?=[A-Z])")


def tokenised(texts):
    """The peer, too, gets names such as getUser in their parts."""
    split = [JOINT.sub(" ", text) for text in texts]
    return bm25s.tokenize(split, stopwords="en", stemmer=STEMMER, show_progress=False)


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


def both_ndcgs(path, queries, judgements, unit="service", ontology=()):
    ours = stook.cluster(path, unit=unit, ontology=ontology).search_many(queries, explain=False)
    documents = list(stook.read(path, unit=unit))
    ask = peer([" ".join([prose_of(each), *(name for _, name in typed_parameters(each))]) for each in documents])
    types = [[name.rpartition("#")[2] for name in (*query.inputs, *query.outputs)] for query in queries]
    theirs = ask([" ".join([query.title or "", query.text, *own]) for query, own in zip(queries, types, strict=True)])
    rankings = [[hit.id for hit in hits] for hits in ours], [[documents[at].id for at in each] for each in theirs]
    return len(queries), *(ndcg(each, judgements) for each in rankings)


def with_published_queries(corpus, ontology=()):
    queries, grades = read_queries(folder(corpus) / "queries.jsonl"), {}
    with (folder(corpus) / "qrels.tsv").open(encoding="utf-8") as file:
        for query, document, grade in csv.reader(file, delimiter="\t"):
            grades.setdefault(query, {})[document] = int(grade)
    return both_ndcgs(source(corpus), queries, [grades[query.id] for query in queries], ontology=ontology)


def with_descriptions_as_queries(unit):
    """Each MCP tool keeps only its name and schema, and its description has to find it, or its server."""
    queries, judgements = [], []
    with tempfile.TemporaryDirectory() as bare:
        for path in sorted(source("mcp-tools").iterdir()):
            server = json.loads(path.read_bytes())
            for tool in server["tools"]:
                if description := (tool.pop("description", None) or "").strip():
                    queries.append(Query(description))
                    judgements.append({f"{path.name}#{tool['name']}" if unit == "operation" else path.name: 1})
            (Path(bare) / path.name).write_text(json.dumps(server))
        return both_ndcgs(bare, queries, judgements, unit)


def quality():
    def rows():
        yield "toole", *with_published_queries("toole")
        yield "owls-tc3", *with_published_queries("owls-tc3")
        yield "owls-tc3, ontologies", *with_published_queries("owls-tc3", folder("owls-tc3") / "ontology")
        yield "mcp-tools, tools by their schemas", *with_descriptions_as_queries("operation")
        yield "mcp-tools, servers by their schemas", *with_descriptions_as_queries("service")

    print_table(["Corpus", "Queries", "Stook nDCG@10", "bm25s nDCG@10"], rows())


def brute_force_groups(texts, threshold):
    """By the Jaccard similarity of all pairs, with a tokeniser that shares no code with Stook's."""

    def shingles(text):
        words = re.findall(r"\b[a-z](?:#|\+\+)|[^\W_]+", text.casefold())
        return [*words, *map(" ".join, pairwise(words))]

    rows = CountVectorizer(analyzer=shingles, binary=True, dtype=np.int32).fit_transform(texts)
    sizes, links = np.diff(rows.indptr), []
    for start in range(0, len(texts), 1000):
        shared = (rows[start : start + 1000] @ rows.T).toarray()
        either = sizes[start : start + 1000, None] + sizes - shared
        links.append(sparse.csr_array(shared / either.clip(min=1) >= threshold))
    groups = {}
    for row, group in enumerate(connected_components(sparse.vstack(links))[1].tolist(), 1):
        groups.setdefault(group, []).append(str(row))
    return groups.values()


def duplicates():
    def pairs(groups):
        return {pair for group in groups for pair in combinations(group, 2)}

    def rows():
        for corpus in ("bbc", "banking77", "programmableweb", "stackoverflow"):
            texts = list(dict.fromkeys(texts_and_labels(corpus)[0]))  # Exact copies would flatter the figures.
            model = stook.cluster(texts, k=2)
            for threshold in (0.8, 0.5):
                found = pairs(group.ids for group in model.duplicates(threshold).groups)
                true = pairs(brute_force_groups(texts, threshold))
                yield corpus, str(threshold), len(true), len(found & true) / len(found), len(found & true) / len(true)

    print_table(["Corpus", "Threshold", "Pairs by brute force", "Precision", "Recall"], rows())


def one_at_a_time(ask, queries):
    """The median and the 95th percentile, in milliseconds."""
    ask(queries[0])
    times = [timed(lambda query=query: ask(query), repeats=1)[1] for query in queries]
    return (1000 * np.percentile(times, [50, 95])).tolist()


def some_titles(texts, count):
    return [text.strip().partition("\n")[0] for text in random.Random(0).sample(texts, count)]


def print_one_off_costs(model, query):
    with tempfile.TemporaryDirectory() as out:
        model.save(out, report=False)
        commands = {"search": ["--", query], "duplicates": []}
        rows = ((f"`stook {name}`", process_cost(STOOK, name, out, *more).seconds) for name, more in commands.items())
        print_table(["Whole process", "Seconds"], rows)


def speed():
    texts, _ = texts_and_labels("20ng")
    model, titles = stook.cluster(source("20ng"), k=20), some_titles(texts, 1000)
    askers = {
        "Stook, ids and scores": lambda queries: model.search_many(queries, explain=False),
        "Stook, with snippets and reasons": model.search_many,
        "bm25s": peer(texts),
    }

    def row(name, ask):
        return name, timed(lambda: ask(titles))[1], *one_at_a_time(ask, [[title] for title in titles[:200]])

    header = ["20ng", "ms a query, 1,000 at once", "Median ms, alone", "p95 ms, alone"]
    print_table(header, (row(*each) for each in askers.items()))
    print_one_off_costs(model, titles[0])


def million():
    model, titles = stook.cluster(source("reddit-1m"), k=100), some_titles(texts_and_labels("reddit-1m")[0], 300)
    longest_words = [" ".join(sorted(title.split(), key=len)[-2:]) for title in titles]

    def row(name, texts):
        queries = [Query(text) for text in texts]
        found, best = (search(model.state, queries, explain=False, exhaustive=each) for each in (False, True))
        kept = [hit.id in {each.id for each in ours} for ours, hits in zip(found, best, strict=True) for hit in hits]
        return name, float(np.mean(kept)), *one_at_a_time(model.search, texts)

    header = ["reddit-1m", "Share of the exhaustive top ten", "Median ms", "p95 ms"]
    print_table(header, [row("Whole titles", titles), row("Their two longest words", longest_words)])
    print_one_off_costs(model, titles[0])


def main():
    parts = {part.__name__: part for part in (quality, duplicates, speed, million)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}; the default is all")
    names = parser.parse_args().parts or parts
    if unknown := sorted({*names} - {*parts}):
        parser.error(f"there is no part called {unknown[0]}")
    for name in names:
        parts[name]()


if __name__ == "__main__":
    main()
