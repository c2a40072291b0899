import re
from importlib.resources import files
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect
from report_reader import exported, open_cluster, open_tab, tour

import stook

MARKUP = '</script><img src="x.png" onerror="alert(1)"><script>alert(2)</script>'
FORMULAS = ["=1+1", "+SUM(A1)", "-2+A1", "@SUM(A1)", "＝1+1"]
TITLES = [MARKUP, "<!--", "$policy ${data}", "__proto__", '"a", \\b', "\u202eright to left", "W" * 190, *FORMULAS]


@pytest.fixture(scope="module")
def hostile():
    rows = [
        {"id": f"{title} {at}", "title": title, "text": f"{subject} {MARKUP}", "<b>kind</b>": ("=A1", "<i>")[at]}
        for title in TITLES
        for at, subject in enumerate(["my parcel is late", "reset my password"])
    ]
    model = stook.cluster(rows, 2, text=["title", "text"], id="id")
    model.rename(1, MARKUP)
    model.rename(2, "=2+2")
    return model.report("<b>kind</b>")


def test_markup_stays_text_in_every_view(show, hostile):
    page = show(hostile)
    assert {"Breakdown", "Confusion"} <= set(tour(page))
    page.fill("#search", "<img (")
    expect(page.locator("#panel mark").first).to_be_visible()
    page.get_by_role("button", name="Clear all").click()
    open_cluster(page, 1)
    open_tab(page, "Breakdown")
    expect(page.locator("#panel h2")).to_have_text(MARKUP)
    assert page.locator("img, b, i").count() == 0
    assert page.locator("script").count() == 1
    assert "onerror" not in hostile


def test_the_export_holds_no_formula(show, hostile):
    rows = exported(show(hostile))
    assert {row["title"] for row in rows} == {f"'{title}" if title in FORMULAS else title for title in TITLES}
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]


def test_the_policy_lets_only_a_live_page_connect(tickets):
    offline, live = (re.search(r'Policy" content="([^"]+)', tickets.report(live=each))[1] for each in (False, True))
    assert offline.startswith("default-src 'none'; script-src 'sha256-")
    assert "unsafe" not in live
    assert set(live.split("; ")) ^ set(offline.split("; ")) == {"connect-src 'self'"}


# Machado, Oliveira and Fernandes's matrices, on linear RGB.
VISIONS = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


@pytest.mark.parametrize("vision", VISIONS)
def test_the_hues_of_both_themes_can_be_told_apart(vision):
    theme = (files("stook.report") / "assets" / "theme.css").read_text()
    colours = np.array([list(bytes.fromhex(each)) for each in re.findall(r"--hue-\d: #(\w{6})", theme)]) / 255
    linear = np.where(colours < 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)
    seen = np.cbrt((linear @ np.transpose(VISIONS[vision])).clip(0, 1) @ TO_CONES.T) @ TO_OKLAB.T
    for palette in seen.reshape(2, 10, 3):
        assert min(np.linalg.norm(a - b) for a, b in combinations(palette, 2)) > 0.08
