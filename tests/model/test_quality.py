"""Floors on real corpora, a little under the figures in docs/benchmarks.md."""

import json

import pytest
from model_samples import read_csv
from sklearn.metrics import normalized_mutual_info_score

import stook


def truth_of(folder):
    return {row["id"]: row["label"] for row in read_csv(folder / "labels.csv")}


@pytest.mark.parametrize(
    ("name", "k", "floor"),
    [
        ("20ng", 20, 0.70),
        ("bbc", 5, 0.87),
        ("stackoverflow", None, 0.75),
        ("tweet", None, 0.90),
        ("de-10kgnad", 9, 0.50),
        ("zh-thucnews", 10, 0.48),
        ("webkb", 4, 0.39),
        ("news-pages", 36, 0.87),
    ],
)
def test_nmi(corpus, name, k, floor):
    folder = corpus(name)
    truth, model = truth_of(folder), stook.cluster(next(folder.glob("docs.jsonl"), folder / "files"), k)
    pairs = [(truth[each.id], each.cluster or 0) for each in model.assignments if each.id in truth]
    assert len(pairs) == len(truth)
    assert normalized_mutual_info_score(*zip(*pairs, strict=True)) > floor


def test_an_update_finds_two_missing_newsgroups_and_nothing_in_more_of_the_same(corpus):
    folder = corpus("20ng")
    truth, records = truth_of(folder), list(map(json.loads, (folder / "docs.jsonl").read_bytes().splitlines()))
    missing = [each for each in records if truth[each["id"]] in ("sci.med", "sci.space")]
    others = [each for each in records if truth[each["id"]] not in ("sci.med", "sci.space")]
    model = stook.cluster(others[2000:], 18)
    assert model.update(others[:2000]).new == []
    before = [each.cluster for each in model.assignments]
    born = {each.cluster for each in model.update(missing).new}
    after = [each.cluster for each in model.assignments]
    assert after[: len(before)] == before
    assert sum(cluster in born for cluster in after) > 0.7 * len(missing)
