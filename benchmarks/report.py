"""What the report costs, how faithful its map is, and how the page behaves at its largest.

python benchmarks/report.py [share] [layout] [sizes] [browser]
"""

import shutil
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
from harness import STOOK, print_table, process_cost, source, timed
from sklearn.manifold import trustworthiness

import stook
from stook.compute.runner import Runner
from stook.describe.map import lay_out
from stook.model.reporting_documents import shown_of

SCORED = 5000
FRAMES = 120

FRAME_TIMES = """async ([keys, frames]) => {
  const map = document.getElementById("map"), times = [];
  let before = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < frames; frame++) {
    map.dispatchEvent(new KeyboardEvent("keydown", { key: keys[frame % keys.length] }));
    const now = await new Promise(requestAnimationFrame);
    times.push(now - before);
    before = now;
  }
  return times;
}"""


@cache
def model_of(corpus):
    return stook.cluster(source(corpus))


@cache
def page_of(corpus):
    return model_of(corpus).report().encode()


def share(scratch):
    command = STOOK, "cluster", source("20ng"), "-o"
    bare = process_cost(*command, scratch / "bare", "--no-report").seconds
    whole = process_cost(*command, scratch / "whole").seconds
    print_table(["corpus", "without, s", "with, s", "added"], [["20ng", bare, whole, f"{whole / bare - 1:.0%}"]])


def layout_rows(corpus):
    """Both lay out the vectors that the report uses. Trustworthiness is of 10 neighbours, among a fixed sample."""
    from umap import UMAP

    shown = shown_of(model_of(corpus).state, 100_000, 0)
    vectors, clusters = shown.vectors(), shown.placed.clusters[shown.first_points]
    scored = np.random.default_rng(0).permutation(len(vectors))[:SCORED]
    with Runner(None) as runner:
        jobs = {
            "Stook": lambda: lay_out(runner, vectors, clusters, np.random.default_rng(0)),
            "umap-learn": partial(UMAP(metric="cosine").fit_transform, vectors),
        }
        for name, job in jobs.items():
            job()  # Both compile on first use.
            positions, seconds = timed(job)
            score = trustworthiness(vectors[scored], positions[scored], n_neighbors=10, metric="cosine")
            yield corpus, name, seconds, score


def layout(_):
    rows = (row for corpus in ("20ng", "banking77") for row in layout_rows(corpus))
    print_table(["corpus", "layout", "seconds", "trustworthiness"], rows)


def sizes(_):
    corpora = "owls-tc3", "webkb", "banking77", "20ng", "zh-thucnews", "reddit-1m"
    rows = ([each, f"{len(model_of(each).state.catalogue):,}", f"{len(page_of(each)) / 1e6:.1f}"] for each in corpora)
    print_table(["corpus", "records", "MB"], rows)


def browser_row(chromium, path, density):
    page = chromium.new_page(viewport={"width": 1440, "height": 900}, device_scale_factor=density)

    def open_page():
        page.goto(path.as_uri())
        page.wait_for_selector(".labels .name")

    seconds = timed(open_page)[1]
    moves = [page.evaluate(FRAME_TIMES, [keys, FRAMES]) for keys in (["ArrowLeft", "ArrowRight"], ["+", "-"])]
    page.close()
    return density, seconds, *(f"{np.median(times):.0f} / {np.percentile(times, 95):.0f}" for times in moves)


def browser(scratch):
    """At 100,000 points. A frame cannot take less than the display's 17 ms."""
    from playwright.sync_api import sync_playwright

    path = scratch / "report.html"
    path.write_bytes(page_of("reddit-1m"))
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        header = ["pixel density", "opens, s", "pan frame, ms (median / p95)", "zoom frame, ms"]
        print_table(header, (browser_row(chromium, path, density) for density in (1, 2)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (share, layout, sizes, browser)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
