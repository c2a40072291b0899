import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

import stook

TICKETS = Path(__file__).parents[2] / "examples" / "tickets.csv"
ODD_ROWS = [
    {"id": "https://example.test/a b?c=1#d", "subject": "Refund", "message": "Please refund my money. " * 1000},
    {"id": "blank\nrow", "subject": "", "message": ""},
]


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Gives a new folder with a model of the example tickets and two odd rows."""
    model = stook.cluster([each.columns for each in stook.read(TICKETS)] + ODD_ROWS, 8, text=["subject", "message"])

    def folder():
        model.save(path := tmp_path_factory.mktemp("model"), report=False)
        return path

    return folder


@pytest.fixture(scope="session")
def serving():
    """Gives a client of a real server on loopback. The server must log no traceback."""

    @contextmanager
    def client(folder, token=""):
        command = [sys.executable, "-m", "stook", "serve", str(folder), "--port", "0"]
        log = folder / "log.txt"
        with (
            log.open("w") as errors,
            subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=errors, text=True, env={**os.environ, "STOOK_TOKEN": token}
            ) as process,
        ):
            try:
                announcement = process.stdout.readline()
                assert announcement.startswith("Serving"), log.read_text()
                with httpx.Client(base_url=announcement.split()[-1], trust_env=False, timeout=300) as client:
                    yield client
            finally:
                process.terminate()
        assert "Traceback" not in log.read_text()
        assert not token or token not in announcement + log.read_text()

    return client


@pytest.fixture(scope="session")
def folder(saved):
    return saved()


@pytest.fixture(scope="session")
def client(serving, folder):
    with serving(folder) as client:
        yield client
