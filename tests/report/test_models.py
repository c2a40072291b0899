"""The page for each kind of model."""

import json

import pytest
from playwright.sync_api import expect
from report_reader import data_of, open_cluster, open_tab, tour

import stook
from stook.errors import StookError
from stook.model import reporting

APIS = {"weather": ("city", "forecast"), "books": ("isbn", "author"), "flights": ("airport", "departure")}


@pytest.mark.parametrize(
    ("method", "view", "marks", "count"),
    [
        ("pddp", "Dendrogram", ".forks path", 5),
        ("agglomerative", "Dendrogram", ".dendrogram li", 6),
        ("plsa", "Topics", ".card", 6),
        ("lda", "Topics", ".mixture span", 6),
        ("symbolic", "Sections", ".plane .mean", 6),
    ],
)
def test_a_method_has_its_own_view_which_outlasts_changes(show, tickets_file, method, view, marks, count):
    model = stook.cluster(tickets_file, 6, method)
    page = show(model.report())
    open_tab(page, view)
    expect(page.locator(marks)).to_have_count(count)

    model.merge(1, 2)
    model.split(3)
    model.update([{"id": "new", "subject": "Refund please", "message": "I want my money back for the lamp"}])
    assert view in tour(show(model.report()))


def test_services_show_their_inputs_and_outputs(show, tmp_path):
    folder = tmp_path / "tools"
    folder.mkdir()
    for name, (takes, gives) in APIS.items():
        schemas = [{"type": "object", "properties": {each: {"type": "string"}}} for each in (takes, gives)]
        tool = {"name": name, "description": f"Find {name}", "inputSchema": schemas[0], "outputSchema": schemas[1]}
        (folder / f"{name}.json").write_text(json.dumps({"tools": [tool]}))
    page = show(stook.cluster(folder, 2).report())
    open_tab(page, "Services")
    page.locator("#view").get_by_role("button", name="isbn", exact=True).click()
    expect(page.locator("#filters strong")).to_have_text("1")
    expect(page.locator(".sides .link")).to_have_text(["isbn", "author"])


@pytest.mark.parametrize(
    "texts", [["a lonely parcel"], ["the same parcel"] * 3, ["late parcel", "lost parcel", "torn parcel"]]
)
def test_the_smallest_models_have_a_page(show, texts):
    page = show(stook.cluster(texts, 1).report())
    assert ("Duplicates" in tour(page)) == (len(set(texts)) < len(texts))
    expect(page.locator("h1")).to_contain_text("in 1 cluster")


def test_empty_records_and_changes_are_accounted_for(show, tickets):
    tickets.rename(1, "My own name")
    tickets.move("T-1015", 1)
    tickets.update(
        [{"id": "blank", "subject": "", "message": ""}, {"id": "T-1265", "subject": "Hi", "message": "Late"}]
    )
    page = show(tickets.report())
    expect(page.locator(".tiles strong")).to_have_text(["320", "1", "0", "0"])
    expect(page.locator("#panel")).to_contain_text("blank: empty")
    expect(page.locator("#panel")).to_contain_text("3 changes")
    open_cluster(page, 1)
    expect(page.locator("#panel h2")).to_have_text("My own name")


def test_a_sample_keeps_the_counts_exact_and_says_so(show, tickets, monkeypatch):
    whole = data_of(tickets.report())
    monkeypatch.setattr(reporting, "_MOST_POINTS", 100)
    monkeypatch.setattr(reporting, "_TEXT_BYTES", 4000)
    html = tickets.report()
    sample = data_of(html)
    assert len(sample["documents"]["ids"]) == 100
    assert sum(map(len, sample["documents"]["texts"])) <= 4000
    assert sample["facets"][0]["counts"] == whole["facets"][0]["counts"]
    assert sample["timelines"][0]["calendars"] == whole["timelines"][0]["calendars"]
    page = show(html)
    expect(page.locator("#panel")).to_contain_text("a fair sample of 100 documents")
    open_tab(page, "Trends")
    expect(page.locator(".total .figure")).to_have_text("320")
    page.fill("#search", "order")
    expect(page.locator("#filters")).to_contain_text("of a sample of 100")


def test_a_page_that_is_too_large_holds_fewer_documents(tickets, monkeypatch):
    limit = len(tickets.report().encode())
    monkeypatch.setattr(reporting, "_LARGEST_PAGE", limit)
    html = tickets.report()
    assert len(html.encode()) < limit
    assert len(data_of(html)["documents"]["ids"]) == 160


def test_the_page_is_the_same_on_any_number_of_threads(ticket_state):
    assert stook.Model(ticket_state, 1).report() == stook.Model(ticket_state, 3).report()


def test_a_truth_for_other_documents_is_refused(tickets):
    with pytest.raises(StookError, match="truth"):
        tickets.report({"nobody": "nothing"})
