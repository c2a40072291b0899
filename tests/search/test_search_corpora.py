import json
import re
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import CountVectorizer

import stook
from stook.model.queries import Query, read_queries
from stook.model.searching import search


def ndcg(model, queries, judgements):
    def gain(grades):
        return sum(grade / np.log2(rank) for rank, grade in enumerate(grades[:10], 2))

    answers = zip(judgements, model.search_many(queries, explain=False), strict=True)
    return np.mean(
        [gain([own.get(hit.id, 0) for hit in hits]) / gain(sorted(own.values())[::-1]) for own, hits in answers]
    )


def texts_in(folder):
    return [json.loads(line)["text"] for line in (folder / "docs.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize(
    ("name", "inputs", "ontologies", "target"),
    [("toole", "docs.jsonl", [], 0.68), ("owls-tc3", "files", ["ontology"], 0.9)],
)
def test_public_queries_are_answered_well(corpus, name, inputs, ontologies, target):
    folder, grades = corpus(name), {}
    for line in (folder / "qrels.tsv").read_text("utf-8").splitlines():
        query, document, grade = line.split("\t")
        grades.setdefault(query, {})[document] = int(grade)
    model = stook.cluster(folder / inputs, 10, ontology=[folder / each for each in ontologies])
    queries = read_queries(folder / "queries.jsonl")
    assert ndcg(model, queries, [grades[query.id] for query in queries]) >= target


def test_tools_known_only_by_their_schemas_are_found_better_than_by_bm25(corpus, tmp_path):
    queries, judgements = [], []
    for path in (corpus("mcp-tools") / "files").iterdir():
        server = json.loads(path.read_bytes())
        for tool in server["tools"]:
            if description := (tool.pop("description", None) or "").strip():
                queries.append(description)
                judgements.append({f"{path.name}#{tool['name']}": 1})
        (tmp_path / path.name).write_text(json.dumps(server))
    assert ndcg(stook.cluster(tmp_path, 10, unit="operation"), queries, judgements) >= 0.78  # bm25s has 0.773


def test_the_nearest_clusters_hold_nearly_all_of_the_best_hits(corpus):
    texts = texts_in(corpus("stackoverflow"))
    state, queries = stook.cluster(texts[300:], 20).state, [Query(text) for text in texts[:300]]
    found, best = (search(state, queries, explain=False, exhaustive=each) for each in (False, True))
    assert np.mean([hit in ours for ours, hits in zip(found, best, strict=True) for hit in hits]) >= 0.95


@pytest.mark.parametrize(("name", "threshold"), [("bbc", 0.8), ("programmableweb", 0.5), ("banking77", 0.8)])
def test_near_duplicates_agree_with_brute_force(corpus, name, threshold):
    def shingles(text):
        words = re.findall(r"[^\W_]+", text.casefold())
        return [*words, *map(" ".join, pairwise(words))]

    texts = list(dict.fromkeys(texts_in(corpus(name))))[:4000]
    rows = CountVectorizer(analyzer=shingles, binary=True, dtype=np.int32).fit_transform(texts)
    shared, sizes = (rows @ rows.T).toarray(), np.diff(rows.indptr)
    _, groups = connected_components(shared / (sizes[:, None] + sizes - shared).clip(min=1) >= threshold)
    true = {(str(one + 1), str(other + 1)) for one, other in np.argwhere(np.triu(groups[:, None] == groups, 1))}
    found = {
        pair for each in stook.cluster(texts, 2).duplicates(threshold).groups for pair in combinations(each.ids, 2)
    }
    assert len(found & true) >= 0.95 * max(len(found), len(true)) > 20


def test_a_small_api_is_found_inside_a_large_one(corpus):
    found = stook.cluster(corpus("openapi-guru") / "files" / "funtranslations.com", 2).duplicates().services
    pairs = {tuple(name.partition("/")[0] for name in each.ids): (each.relation, each.operations) for each in found}
    assert pairs["starwars", "index"] == ("subset", (6, 36))
