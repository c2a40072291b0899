import csv
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect
from report_reader import exported, open_cluster, open_tab, tour

import stook
from stook.describe.map import lay_out
from stook.model import reporting_points


@pytest.fixture(scope="module", autouse=True)
def even_map():
    """Where a map is empty differs between processors. Spread over a grid, it has dots wherever a test looks."""

    def on_a_grid(*arguments):
        x, y = lay_out(*arguments).T
        columns = np.argsort(np.argsort(x)) // 16
        return np.column_stack([columns, np.argsort(np.lexsort((y, columns))) % 16]).astype(float)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reporting_points, "lay_out", on_a_grid)
        yield


@pytest.fixture(scope="module")
def html(ticket_state):
    return stook.Model(ticket_state).report("topic")


@pytest.fixture
def page(show, html):
    page = show(html)
    page.wait_for_selector(".labels .name")
    return page


@pytest.fixture(scope="module")
def rows(tickets_file):
    with tickets_file.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def selected(page):
    return page.locator("#filters strong")


def await_drawing(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def label_boxes(page, selector=".labels span"):
    await_drawing(page)
    return page.eval_on_selector_all(selector, "all => all.map(each => each.getBoundingClientRect().toJSON())")


def first_uncovered(page, spots, selector):
    """The first spot at which a certain element is on top, since a name or a button may lie over another."""
    is_on_top = "([spot, selector]) => document.elementFromPoint(...spot)?.matches(selector)"
    return next(spot for spot in spots if page.evaluate(is_on_top, [spot, selector]))


def overlaps(boxes):
    return [
        (a, b)
        for a, b in combinations(boxes, 2)
        if min(a["right"], b["right"]) > max(a["left"], b["left"])
        and min(a["bottom"], b["bottom"]) > max(a["top"], b["top"])
    ]


def test_the_first_screen_lists_the_clusters_by_size(page, tickets):
    expect(page.locator("h1")).to_have_text("320 documents in 8 clusters")
    page.get_by_role("button", name="By size").click()
    listed = [tuple(row.split("\n")) for row in page.get_by_role("treeitem").all_inner_texts()]
    assert set(listed) == {(each.label, str(each.size)) for each in tickets.clusters}
    assert [int(size) for _, size in listed] == sorted((each.size for each in tickets.clusters), reverse=True)


def test_a_document_shows_what_explain_says(page, tickets):
    why = tickets.explain("T-1015")
    page.fill("#search", "T-1015")
    page.locator("#panel .entry").click()
    expect(page.locator("#panel .body")).to_have_text(why.document.fields["message"])
    expect(page.locator("#panel dd .link")).to_have_text([why.label, why.second_label])
    expect(page.locator("#panel .bars .text")).to_have_text([word for word, _ in why.words[:6]])


def test_search_and_filters_narrow_every_view_and_the_export(page, rows):
    page.fill("#search", "RÉFUND")
    expect(selected(page)).to_be_visible()
    page.get_by_role("button", name="Filter").click()
    page.get_by_label("channel", exact=True).select_option("email")
    page.keyboard.press("Escape")
    wanted = [
        row for row in rows if "refund" in (row["subject"] + row["message"]).lower() and row["channel"] == "email"
    ]
    expect(selected(page)).to_have_text(str(len(wanted)))
    assert sum(map(int, page.locator('#outline [aria-level="1"] .figure').all_inner_texts())) == len(wanted)
    open_tab(page, "Trends")
    expect(page.locator(".total .figure")).to_have_text(str(len(wanted)))
    open_tab(page, "Confusion")
    assert sum(map(int, page.locator("tbody .figure").all_inner_texts())) == len(wanted)
    assert [(row["id"], row["text"], row["created"]) for row in exported(page)] == [
        (row["id"], row["message"], row["created"]) for row in wanted
    ]
    page.get_by_role("button", name="Clear all").click()
    expect(page.locator("#search")).to_have_value("")
    expect(selected(page)).to_have_count(0)


def test_a_period_or_a_cell_can_be_clicked_to_filter(page, rows):
    open_tab(page, "Trends")
    page.locator(".total svg").click(position={"x": 5, "y": 50})
    january = [row for row in rows if row["created"].startswith("2026-01")]
    expect(selected(page)).to_have_text(str(len(january)))
    open_tab(page, "Breakdown")
    totals = page.locator("tfoot button:not(.link)")
    expect(totals).to_have_text([str(count) for _, count in Counter(row["channel"] for row in january).most_common()])
    cell = page.locator("tbody td button").first
    count = cell.inner_text()
    cell.click()
    expect(selected(page)).to_have_text(count)


def test_a_name_on_the_map_opens_its_cluster(page):
    names = ".labels .name:not(.group)"
    middles = [[box["x"] + box["width"] / 2, box["y"] + box["height"] / 2] for box in label_boxes(page, names)]
    spot = first_uncovered(page, middles, names)
    label = page.locator(names).nth(middles.index(spot)).text_content()
    page.mouse.click(*spot)
    expect(page.locator("#panel h2")).to_contain_text(label.removesuffix("…"))


def test_a_dot_shows_its_title_and_opens_its_document(page):
    for _ in range(3):
        page.get_by_role("button", name="Zoom in").click()
    dots = [[box["x"] + box["width"] / 2, box["y"] - 4] for box in label_boxes(page, ".caption")]
    spot = first_uncovered(page, dots, "canvas")
    page.mouse.move(*spot)
    title = page.locator(".tooltip strong").inner_text()
    page.mouse.click(*spot)
    expect(page.locator("#panel h2")).to_have_text(title)


def test_an_area_of_the_map_can_be_selected(page):
    area = page.locator("#map").bounding_box()
    middle = area["x"] + area["width"] / 2
    page.get_by_role("button", name="Select an area").click()
    left, top, bottom = area["x"] + 2, area["y"] + 2, area["y"] + area["height"] - 2
    page.mouse.move(middle, top)
    page.mouse.down()
    for corner in [(left, top), (left, bottom), (middle, bottom)]:
        page.mouse.move(*corner)
    page.mouse.up()
    assert 0 < int(selected(page).inner_text()) < 320


def test_labels_never_overlap_and_grow_finer(show, tickets_file):
    page = show(stook.cluster(tickets_file, 70).report(), viewport={"width": 1100, "height": 600})
    page.wait_for_selector(".labels .group")
    for _ in range(3):
        assert overlaps(label_boxes(page)) == []
        page.locator("#map").press("+")
    assert overlaps(label_boxes(page)) == []
    assert page.locator(".labels .caption").count() > 0
    assert page.locator(".labels .group").count() < page.locator(".labels .name:not(.group)").count()


def test_the_keyboard_reaches_clusters_views_and_search(page):
    page.get_by_role("button", name="By size").press("Enter")
    for key in ["Tab", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    second = page.get_by_role("treeitem").nth(1)
    expect(second).to_be_focused()
    expect(page.locator("#panel h2")).to_have_text(second.locator(".text").inner_text())
    for key in ["Tab", "ArrowRight"]:
        page.keyboard.press(key)
    expect(page.get_by_role("tabpanel", name="Trends")).to_be_visible()
    for _ in range(3):  # up the tree
        page.keyboard.press("Escape")
    expect(page.locator("#panel h2")).to_have_text("What was read")
    page.keyboard.press("/")
    expect(page.locator("#search")).to_be_focused()


def test_a_dark_phone_needs_no_sideways_scrolling(show, html):
    page = show(html, viewport={"width": 360, "height": 740}, color_scheme="dark", device_scale_factor=2)
    for name in tour(page):
        open_tab(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    open_tab(page, "Map")
    corner = """() => {
        const copy = new OffscreenCanvas(1, 1).getContext("2d");
        copy.drawImage(document.querySelector("canvas"), 0, 0);
        return copy.getImageData(0, 0, 1, 1).data[0];
    }"""
    await_drawing(page)
    assert page.evaluate(corner) < 60
    page.get_by_role("button", name="Switch between light and dark").click()
    await_drawing(page)
    assert page.evaluate(corner) > 200


def test_a_model_displays_itself_in_a_notebook(show, tickets):
    page = show(f"<!doctype html>{tickets._repr_html_()}")
    frame = page.frame_locator("iframe")
    expect(frame.locator(".labels .name").first).to_be_visible()
    open_cluster(frame, 1)
    assert len(exported(page, frame)) == tickets.clusters[0].size
