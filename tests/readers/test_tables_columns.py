import random

import pytest
from readers.table_files import read

from stook.errors import StookError, UnreadableError
from stook.readers.context import Findings, ReadOptions
from stook.readers.tables import read_items

WORDS = ["parcel", "late", "card", "refund", "login", "broken", "screen", "order", "wrong", "size", "slow", "invoice"]
SIZE = 60


def phrases(length, count=SIZE):
    rng = random.Random(length)
    return [" ".join(rng.choices(WORDS, k=length)) for _ in range(count)]


def repeated(*values):
    return [values[row % len(values)] for row in range(SIZE)]


def numbered(pattern):
    return [pattern.format(row + 1) for row in range(SIZE)]


def chosen(columns, **options):
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    findings = Findings()
    next(read_items(rows, ReadOptions(**options), findings))
    return findings.text_columns, findings.id_columns


NOT_TEXT = {
    "dates": numbered("Monday, 3 March 19{:02} at 10:15 PM"),
    "urls": numbered("https://example.org/a-long-story-about-{}"),
    "mail": numbered("Ann van Lee <ann{}@example.org>"),
    "people": [f"{first.title()} van {last.title()}" for first in WORDS for last in WORDS[:5]],
    "codes": numbered("AB-{}-XY"),
    "json": numbered('{{"seen by": "the team", "times": {}}}'),
    "categories": repeated("Problem with a purchase shown on your statement", "Trouble using the card abroad"),
}


@pytest.mark.parametrize("kind", NOT_TEXT)
def test_what_is_never_text(kind):
    assert chosen({"head": phrases(4), "x": NOT_TEXT[kind], "rest": phrases(30)})[0] == ["head", "rest"]


@pytest.mark.parametrize("name", ["label", "Category", "label_text", "topic_name", "subject"])
def test_labels_are_never_text(name):
    assert chosen({name: repeated("cards and payments", "late or lost parcels"), "x": phrases(2)})[0] == ["x"]


def test_chinese():
    headlines = [f"第{row}届建筑双年展在上海开幕" for row in range(SIZE)]
    assert chosen({"频道": repeated("体育", "财经"), "新闻": headlines})[0] == ["新闻"]


def test_texts_of_one_word():
    assert chosen({"team": repeated("north", "south"), "term": phrases(1), "n": numbered("{}")})[0] == ["term"]


def test_blank_columns():
    assert chosen({"x": repeated(""), "title": phrases(3), "text": repeated("")})[0] == ["title", "text"]
    assert chosen({"team": repeated("north", "south"), "text": repeated("")})[0] == ["text"]


def test_every_text_the_same():
    assert chosen({"id": numbered("{}"), "said": repeated("no comment")}) == (["said"], ["id"])


@pytest.mark.parametrize("order", [1, -1])
def test_a_stock_phrase_that_outlasts_the_first_sample(order):
    said = (["No comment"] * 30_000 + phrases(8, 300))[::order]
    assert chosen({"team": ["north east", "south west", "head office"] * 10_100, "said": said})[0] == ["said"]


def test_stooks_own_output():
    columns = {
        "id": numbered("{}"),
        "cluster": numbered("{}"),
        "label": phrases(4),
        "confidence": numbered("0.{}"),
        "status": numbered("unreadable: line {} is not valid JSON"),
        "said": phrases(8),
    }
    assert chosen(columns) == (["said"], ["id"])


@pytest.mark.parametrize(
    ("name", "values", "is_id"),
    [
        ("ID", repeated("1", "2"), True),
        ("ticketId", numbered("{}"), True),
        ("ticket", numbered("T-{}"), True),
        ("product_id", repeated("1", "2"), False),
        ("price", numbered("{}"), False),
    ],
)
def test_ids(name, values, is_id):
    assert chosen({name: values, "text": phrases(5)})[1] == [name] * is_id


def test_options_override():
    columns = {"id": numbered("{}"), "Code": numbered("c{}"), "label": phrases(2), "text": phrases(9)}
    assert chosen(columns, text=("label",), id="code") == (["label"], ["Code"])
    assert chosen(columns, likely_text=("label",))[0] == ["label"]
    assert chosen(columns, likely_text=("absent",))[0] == ["text"]


@pytest.mark.parametrize(("options", "flag"), [({"text": ("nope",)}, "--text"), ({"id": "nope"}, "--id")])
def test_a_wrong_name_lists_the_columns(options, flag):
    with pytest.raises(StookError, match=f"no column 'nope'. Give {flag} one of its columns: 'a', 'text'") as caught:
        chosen({"a": numbered("{}"), "text": phrases(5)}, **options)
    assert not isinstance(caught.value, UnreadableError)


def test_a_table_without_text():
    with pytest.raises(UnreadableError, match="--text: 'id', 'label'"):
        chosen({"id": numbered("{}"), "label": repeated("sport", "business")})


@pytest.mark.parametrize("name", ["bbc", "banking77", "tweet", "de-10kgnad", "zh-thucnews"])
def test_public_corpora(corpus, name):
    content = (corpus(name) / "docs.jsonl").read_bytes()
    findings = Findings()
    assert len(read("docs.jsonl", content, findings)) == content.count(b"\n")
    assert (findings.text_columns, findings.id_columns) == (["title", "text"], ["id"])


def test_a_remark_on_one_row_is_not_a_text_column():
    assert chosen({"text": phrases(8), "note": ["checked"] + [""] * (SIZE - 1)})[0] == ["text"]
