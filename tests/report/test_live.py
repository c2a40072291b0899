"""The page under a real `stook serve`."""

import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from report_reader import open_cluster, open_tab

import stook


@pytest.fixture
def address(tickets, tmp_path):
    pytest.importorskip("fastapi")
    tickets.update([{"id": "long/one", "subject": "Saga", "message": "My parcel is late. " * 400 + "Finis"}])
    tickets.save(tmp_path / "out", report=False)
    command = [sys.executable, "-m", "stook", "serve", tmp_path / "out", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={**os.environ, "STOOK_TOKEN": "t"}) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line))) + "?token=t"
        finally:
            server.terminate()


def edit(page, verb, answer):
    page.get_by_role("button", name=f"{verb}…").click()
    field = page.locator("dialog :is(input, select)")
    field.select_option(str(answer)) if verb in ("Merge", "Move") else field.fill(str(answer))
    page.locator("dialog").get_by_role("button", name=verb).click()


def test_the_live_page_searches_and_edits(address, visit, tmp_path):
    """`address` comes first so that the server outlasts the page, which may still be calling it."""
    page = visit(address, allowed=lambda error: "status of 400" in error)
    count = len(stook.load(tmp_path / "out").clusters)
    open_tab(page, "Trends")
    open_cluster(page, 2)
    edit(page, "Rename", "<b>Mine</b>")
    expect(page.locator("#panel h2")).to_have_text("<b>Mine</b>")
    expect(page.get_by_role("tabpanel", name="Trends")).to_be_visible()

    edit(page, "Split", 5000)
    expect(page.locator("dialog .problem")).not_to_be_empty()
    page.get_by_role("button", name="Cancel", exact=True).click()
    edit(page, "Merge", 3)
    expect(page.locator("h1")).to_contain_text(f"in {count - 1} clusters")
    edit(page, "Split", 3)
    expect(page.locator("h1")).to_contain_text(f"in {count + 1} clusters")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("h1")).to_contain_text(f"in {count - 1} clusters")

    for chip in page.locator("#filters .chip").all():
        chip.click()
    page.fill("#search", "saga finis")  # The page holds only the opening of this text.
    page.locator("section", has_text="Best matches").locator(".entry").first.click()
    expect(page.locator("#panel .body")).to_contain_text("Finis")
    edit(page, "Move", 2)
    expect(page.locator("#panel dd .link").first).to_have_text("<b>Mine</b>")
    assert stook.load(tmp_path / "out").explain("long/one").cluster == 2
