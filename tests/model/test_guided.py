import pytest
from model_samples import METHODS, check_sound, forgetful, read_csv, rows, texts

import stook
from stook.model.topics import read_topics

TOPICS = {"Money": ["invoice", "refund"], "Post": ["Where is the courier with my parcel?"]}
KNITTING = {"Knitting": ["yarn", "needles", "stitch", "wool"]}


def subjects_under(model, label):
    return [each.id.partition("-")[0] for each in model.assignments if each.label == label]


@pytest.mark.parametrize("method", METHODS)
def test_topics_become_clusters_and_the_rest_is_discovered(method):
    model = stook.cluster(rows(), 4, method, topics={**TOPICS, **KNITTING})
    check_sound(model)
    assert subjects_under(model, "Money") == ["billing"] * 25
    assert subjects_under(model, "Post") == ["delivery"] * 25
    assert len(model.clusters) == 4
    assert model.evaluate("topic").scores["nmi"] > 0.85
    assert [note for note in model.summary.input.notes if "'Knitting' matches no documents" in note]
    assert forgetful(model).assign(rows()) == model.assignments
    assert {each.label for each in model.assign(texts("billing", 5, seed=1))} == {"Money"}


def test_a_topic_can_join_subjects_that_would_be_apart():
    model = stook.cluster(rows(), topics={"Orders": "invoice, refund, parcel, courier"})
    assert subjects_under(model, "Orders") == ["delivery"] * 25 + ["billing"] * 25


def test_with_k_topics_every_document_joins_one():
    model = stook.cluster(rows(), 2, topics=TOPICS)
    assert {each.label for each in model.assignments} == set(TOPICS)
    model.split("Money")
    check_sound(model)


def test_topics_that_all_match_nothing_leave_an_ordinary_run():
    model = stook.cluster(rows(), 4, topics={**KNITTING, "Symbols": ["?!"], "Little words": ["the", "and"]})
    assert model.evaluate("topic").scores["nmi"] == pytest.approx(1)
    assert len(model.summary.input.notes) == 3


def test_k_cannot_be_below_the_topics():
    with pytest.raises(stook.StookError, match="there are 2 topics"):
        stook.cluster(rows(), 1, topics=TOPICS)


@pytest.mark.parametrize(
    ("content", "topics"),
    [
        ("Money: [invoice, 404, no]\nPost:\n", {"Money": ["invoice", "404", "no"], "Post": ["Post"]}),
        ("Money: invoice,refund\nErrors: 404", {"Money": ["invoice", "refund"], "Errors": ["404"]}),
        ('{"Geld": ["Gebühr"]}', {"Geld": ["Gebühr"]}),
        ("- Money\n- Post\n", {"Money": ["Money"], "Post": ["Post"]}),
    ],
)
def test_ways_to_write_topics(tmp_path, content, topics):
    (path := tmp_path / "topics.yaml").write_text(content, encoding="utf-8")
    assert read_topics(path) == topics


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "a topic to a line"),
        ("A: [x", "line 1"),
        ("A: {b: c}", "needs a list"),
        ("A: x\na: y", "Two topics"),
        ("'': x", "1 to 200"),
    ],
)
def test_mistakes_in_topics(tmp_path, content, message):
    (path := tmp_path / "topics.yaml").write_text(content)
    with pytest.raises(stook.StookError, match=message):
        read_topics(path)


def test_on_real_news_only_the_subjects_that_are_there_match(corpus):
    present = {"sport": "football, tennis, rugby", "politics": "election, minister, parliament"}
    absent = {**KNITTING, "Astronomy": "galaxy, telescope, planet, orbit", "Gardening": "roses, compost, lawn"}
    truth = {row["id"]: row["label"] for row in read_csv(corpus("bbc") / "labels.csv")}
    found = stook.cluster(corpus("bbc") / "docs.jsonl", topics={**present, **absent}).assignments
    assert not {each.label for each in found} & set(absent)
    for topic in present:
        claimed, real = (
            {each.id for each in found if each.label == topic},
            {name for name in truth if truth[name] == topic},
        )
        assert 2 * len(claimed & real) / (len(claimed) + len(real)) > 0.8


def test_topics_need_prose():
    matrix = [stook.Document(None, {"terms": f"term {number}\t1\nshared\t2"}, kind="matrix") for number in range(6)]
    with pytest.raises(stook.StookError, match="needs prose"):
        stook.cluster(matrix, topics=TOPICS)
