"""The docs' `console` and `python` examples run, their links lead somewhere, and no option is left out."""

import re
import shlex
import shutil
from pathlib import Path

import matplotlib
import pytest
import scipy

import stook
from stook.cli import _COMMANDS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    return re.findall(r"^```(console|python)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture(scope="module")
def given():
    """The names that the methods' pages take for granted."""
    texts = [each.fields["message"] for each in stook.read(ROOT / "examples" / "tickets.csv")]
    counts = stook.Vectorizer(weighting="counts").fit_transform(texts)
    matrices = dict.fromkeys(["matrix", "counts", "new_counts", "text_counts", "title_counts"], counts)
    return {"stook": stook, "scipy": scipy, "texts": texts, **matrices}


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=name_of)
def test_examples_run(page, run, given, scratch):
    matplotlib.use("agg")
    shutil.copytree(ROOT / "examples", scratch / "examples")
    names = dict(given)
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
        for command in re.findall(r"^\$ (?:uv run )?stook (.*)", code, re.MULTILINE):
            result = run(*shlex.split(command, comments=True))
            assert result.status == 0, result.err


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("command", _COMMANDS)
def test_the_reference_has_every_option(command, run):
    reference = (ROOT / "docs" / "cli.md").read_text("utf-8")
    options = set(re.findall(r"--[a-z][a-z-]+", run(command, "--help").out))
    assert options
    assert options <= set(re.findall(r"--[a-z][a-z-]+", reference))
