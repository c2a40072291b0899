import csv
import json
from pathlib import Path

import pytest

import stook
from stook import StookError
from stook.model.queries import read_queries

TICKETS = Path(__file__).parents[2] / "examples" / "tickets.csv"
TOOLS = {
    "people": [
        ("getUser", "Fetches one account", "userId", "User"),
        ("deleteUser", "Closes an account for good", "userId", "Receipt"),
    ],
    "crowd": [("get_users", "Get user after user: get every user", "page", "User")],
    "sky": [
        ("tides", "Times of high and low water", "Harbour", "Time"),
        ("forecast", "Tomorrow's rain and wind\nharbour", "City", "Weather"),
    ],
    "shop": [("priceOf", "What a book costs", "Book", "Price")],
}


@pytest.fixture(scope="module")
def tickets():
    return stook.cluster(TICKETS, 8, text=["subject", "message"], id="id")


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    def tool(name, description, takes, gives):
        takes, gives = ({"type": "object", "properties": {each: {"type": "string"}}} for each in (takes, gives))
        return {"name": name, "description": description, "inputSchema": takes, "outputSchema": gives}

    folder = tmp_path_factory.mktemp("tools")
    for name, own in TOOLS.items():
        (folder / name).write_text(json.dumps({"name": name, "tools": [tool(*each) for each in own]}))
    return stook.cluster(folder, 2)


def ids(hits):
    return [hit.id for hit in hits]


def test_a_hit_says_where_it_is_and_why(tickets):
    hits = tickets.search("two identical payments", top=5)
    [assignment] = (each for each in tickets.assignments if each.id == "T-1075")
    assert (hits[0].id, hits[0].cluster, hits[0].label) == assignment[:3]
    assert "Two identical payments" in hits[0].snippet
    assert hits[0].why[0].startswith("has the words identical")
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_a_paraphrase_with_no_word_in_common_is_found():
    model = stook.cluster(["The automobile needs fuel", "A recipe for bread", "Shares fell sharply", "Heavy rain"], 2)
    [hit] = model.search("car petrol", top=1)
    assert (hit.id, hit.why) == ("1", ("similar meaning",))


def test_a_query_gets_the_same_hits_alone_in_a_batch_and_after_a_reload(tickets, tmp_path):
    queries = ["late parcel", "cannot log in", "!!!", "broken glass"]
    tickets.save(tmp_path, report=False)
    alone = [ids(tickets.search(each)) for each in queries]
    assert [ids(hits) for hits in stook.load(tmp_path).search_many(queries)] == alone
    assert [len(each) for each in alone] == [10, 10, 0, 10]


def test_an_example_finds_others_on_its_subject_but_not_itself(tickets, tmp_path):
    with TICKETS.open(encoding="utf-8", newline="") as file:
        topics = {row["id"]: row["topic"] for row in csv.DictReader(file)}
    hits = tickets.search(like="T-1015", top=5)
    assert "T-1015" not in ids(hits)
    assert {topics[each] for each in ids(hits)} == {"damaged items"}

    (note := tmp_path / "note.txt").write_text("The vase came smashed.\nIts box was crushed.\n")
    assert {topics[each] for each in ids(tickets.search(like=note, top=3))} == {"damaged items"}
    with pytest.raises(StookError, match="No document has the id"):
        tickets.search(like=str(note))


def test_every_copy_is_a_hit_and_numbers_are_words():
    model = stook.cluster(["error 404 on the page", "error 500 on the page", "error 404 on the page", "a sunny day"], 2)
    assert ids(model.search("404", top=2)) == ["1", "3"]
    assert ids(model.search(like="1", top=2)) == ["3", "2"]


def test_an_update_brings_new_words_and_takes_replaced_texts_away():
    texts = ["red apples", "green pears", "ripe plums", "fast trains", "slow buses"]
    model = stook.cluster([{"id": f"d{number}", "text": text} for number, text in enumerate(texts)], 2)
    assert ids(model.search("apples", top=1)) == ["d0"]
    model.update([{"id": "d0", "text": "zorbly trams"}])
    assert model.search("zorbly")[0].id == "d0"
    assert not any("apples" in hit.snippet or hit.why != ("similar meaning",) for hit in model.search("red apples"))


@pytest.mark.parametrize("method", ["plsa", "lda"])
def test_topic_models_are_searched(method):
    model = stook.cluster(TICKETS, 8, method, text=["subject", "message"], id="id")
    assert model.search("two identical payments")[0].id == "T-1075"


@pytest.mark.parametrize("name", ["getUser", "get_user", "GET USER"])
def test_an_exact_name_ranks_first(tools, name):
    first, second = tools.search(name, top=2)
    assert (first.id, first.operation, first.why[0]) == ("people", "getUser", "exact name")
    assert first.score > 1 > second.score


def test_a_line_of_a_description_is_not_a_name(tools):
    assert "exact name" not in tools.search("harbour")[0].why


def test_a_hit_names_the_operation_that_fits(tools):
    assert tools.search("will it rain?")[0].operation == "forecast"
    hit = tools.search(inputs=["http://example.org/places#harbour"], outputs=["time"])[0]
    assert (hit.id, hit.operation, hit.why[:2]) == ("sky", "tides", ("takes Harbour", "gives Time"))


def test_mistakes_are_named(tickets, tmp_path):
    with pytest.raises(StookError, match="holds none"):
        tickets.search(inputs=["Book"])
    with pytest.raises(StookError, match="Say what to search for"):
        tickets.search()
    with pytest.raises(StookError, match="at least 1"):
        tickets.search("refund", top=0)
    (path := tmp_path / "queries.jsonl").write_text(json.dumps({"text": "fine"}) + '\n{"query": "misnamed"}\n')
    with pytest.raises(StookError, match="line 2"):
        read_queries(path)


def test_duplicates_are_grouped_exact_or_near():
    long = "the quick brown fox jumps over one lazy dog near an old barn by moonlight"
    model = stook.cluster(["call me back", long, "", "call me back", f"{long} again", "something else", ""], 2)
    groups = model.duplicates().groups
    assert [(each.kind, each.ids) for each in groups] == [("exact", ("1", "4")), ("near", ("2", "5"))]
    assert groups[1].similarities == (1, round(29 / 31, 3))
    assert [each.kind for each in model.duplicates(1).groups] == ["exact"]
