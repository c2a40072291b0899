"""What every `--method` must do."""

from itertools import product

import pytest
from model_samples import METHODS, SUBJECTS, check_in_step, check_sound, cluster_about, clusters_by_id, rows, texts

import stook

VARIANTS = [
    *({"method": method} for method in METHODS),
    {"method": "kmeans", "metric": "jaccard"},
    {"method": "kmeans", "start": "strong-forms"},
    {"method": "symbolic", "metric": "jensen-shannon"},
    {"method": "agglomerative", "linkage": "average"},
    {"method": "pddp", "refine": True},
]


@pytest.fixture(scope="module", params=VARIANTS, ids=lambda options: "-".join(map(str, options.values())))
def fitted(request):
    return stook.cluster(rows(), 4, **request.param).state


@pytest.fixture
def model(fitted):
    return stook.Model(fitted)


def test_k_clusters_are_numbered_from_the_largest(model):
    check_sound(model)
    assert [each.id for each in model.clusters] == [1, 2, 3, 4]
    sizes = [each.size for each in model.clusters]
    assert sizes == sorted(sizes, reverse=True)
    assert all(each.size and each.keywords and each.examples for each in model.clusters)


def test_plain_subjects_are_found(model):
    assert model.evaluate("topic").scores["nmi"] > 0.75


def test_new_texts_join_their_subject(model):
    found = [each.cluster for each in model.assign(texts("garden", 10, seed=1))]
    assert found.count(cluster_about(model, "garden")) >= 8


def test_unknown_words_get_little_confidence(model):
    assert all(each.confidence < 0.15 for each in model.assign(["zxqv wkjhg", "blorptastic", "猫が好き", "the of and"]))


def test_search_finds_a_subject(model):
    assert all(hit.id.startswith("garden") for hit in model.search("compost for tulips", top=5))


def test_an_explanation_gives_the_documents_own_words(model):
    row, found = rows()[0], model.explain(rows()[0]["id"])
    assert (found.cluster, found.confidence) == (model.assignments[0].cluster, model.assignments[0].confidence)
    assert found.words
    assert {word for word, _ in found.words} <= set(row["text"].split()) & set(SUBJECTS["delivery"].split())
    assert found.second not in (None, found.cluster)


def test_updates_and_edits_survive_a_reload_and_can_be_undone(model, scratch):
    start, original = model.assignments, clusters_by_id(model)
    assert model.update(rows(count=3, seed=1)).added == 12
    assert clusters_by_id(model).items() >= original.items()
    parts = [each.id for each in model.split(1).clusters]
    model.merge(2, 3, label="Both")
    model.move("garden-0-0", parts[0])
    model.rename(parts[1], "Renamed")
    check_sound(model)
    assert all(model.explain(each.examples[0]).cluster == each.id for each in model.clusters)

    model.save("out", report=False)
    check_in_step(scratch / "out")
    loaded = stook.load("out")
    assert (loaded.assignments, loaded.clusters, loaded.tree) == (model.assignments, model.clusters, model.tree)
    assert loaded.assign(rows(seed=2)) == model.assign(rows(seed=2))
    assert loaded.search("parcel") == model.search("parcel")
    for _ in range(5):
        loaded.undo()
    assert loaded.assignments == start


@pytest.mark.parametrize("method", METHODS)
class TestAwkwardSizes:
    @pytest.mark.parametrize("k", [None, 5])
    @pytest.mark.parametrize("copies", [1, 40])
    def test_one_text_is_one_cluster(self, method, k, copies):
        model = stook.cluster(["my parcel is late"] * copies, k, method)
        check_sound(model)
        assert [each.size for each in model.clusters] == [copies]
        assert model.assign(["where is the parcel"])[0].cluster == model.explain(1).cluster == 1

    def test_k_is_lowered_to_the_distinct_texts(self, method):
        model = stook.cluster(["late parcel", "forgotten password", "wrong invoice"] * 4, 10, method)
        check_sound(model)
        assert [each.size for each in model.clusters] == [4, 4, 4]
        assert any("k was lowered from 10 to 3" in note for note in model.summary.input.notes)

    def test_no_cluster_is_empty_when_k_is_large(self, method):
        model = stook.cluster(rows(count=9), 20, method)
        check_sound(model)
        assert [bool(each.size) for each in model.clusters] == [True] * 20

    def test_equal_distances_give_one_answer_and_a_whole_tree(self, method):
        corners = [" ".join(words) for words in product(["red", "blue"], ["cat", "dog"], ["runs", "sleeps"])]
        forward, backward = stook.cluster(corners, 8, method), stook.cluster(corners[::-1], 8, method)
        check_sound(forward)
        assert [each.cluster for each in forward.assignments] == [each.cluster for each in backward.assignments][::-1]
        assert forward.tree == backward.tree
