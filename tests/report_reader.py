"""Things that a reader does on the report's page, and a way to see the data inside it."""

import csv
import gzip
import json
import re
from base64 import b64decode
from pathlib import Path


def data_of(html):
    pieces = re.findall(r'<script type="application/gzip">([^<]*)</script>', html)
    return json.loads(b"".join(gzip.decompress(b64decode(piece)) for piece in pieces))


def exported(page, frame=None):
    with page.expect_download() as download:
        (frame or page).get_by_role("button", name="Export").click()
    with Path(download.value.path()).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def open_cluster(page, cluster):
    page.locator(f'#outline [data-key="{cluster}"]').click()


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def tour(page):
    """Open every view, then a cluster and one of its documents, then every view again. Gives the views' names."""
    page.wait_for_selector(".labels .name")
    every_view = "document.querySelectorAll('[role=tab]').forEach((_, at) => tabs.children[at].click())"
    page.evaluate(every_view)
    page.locator(".briefs .link").first.click()
    page.locator("#panel .entry").first.click()
    page.wait_for_selector("#panel dt:has-text('Confidence')")
    page.evaluate(every_view)
    return page.get_by_role("tab").all_inner_texts()
