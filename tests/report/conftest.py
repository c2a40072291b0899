import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import stook

TICKETS = Path(__file__).parents[2] / "examples" / "tickets.csv"
PATIENCE = 120_000  # milliseconds. The machine may be busy, and a server may have kernels to compile.

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def tickets_file():
    return TICKETS


@pytest.fixture(scope="session")
def ticket_state():
    return stook.cluster(TICKETS, 8).state


@pytest.fixture
def tickets(ticket_state):
    """A model that a test may edit."""
    return stook.Model(ticket_state)


# Playwright keeps an event loop running, which must be gone before other folders' tests start their own.
@pytest.fixture(scope="module")
def browser():
    names = ["chromium", "chromium-browser", "google-chrome", "chrome"]
    executable = next(filter(None, map(shutil.which, names)), None)
    if not executable:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def visit(browser):
    """Opens an address. The test fails on an error in the console, an alert, or a request for anything else."""
    faults, contexts = [], []

    def open_page(address, *, allowed=lambda error: False, **options):
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        expected = (address.partition("?")[0], "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(expected) or faults.append(request.url))
        page.on("console", lambda line: line.type != "error" or allowed(line.text) or faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def show(visit, tmp_path):
    """Opens some HTML from a file."""

    def open_file(html, **options):
        path = tmp_path / "report.html"
        path.write_text(html, encoding="utf-8")
        return visit(path.as_uri(), **options)

    return open_file
