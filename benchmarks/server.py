"""Search and assign over HTTP, and what 32 clients meet while the model is updated.

Usage: python benchmarks/server.py [DOCUMENTS]
"""

import json
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import httpx
import numpy as np
from harness import STOOK, print_table, source

CORPUS, K = "20ng", 20
HELD_OUT = 0.1
REQUESTS = 500
CLIENTS = 32


def search(client, row):
    return client.get("/api/search", params={"q": row["title"], "top": 10})


def assign(client, row):
    return client.post("/api/assign", json={"records": [row]})


def attempt(request, client, row):
    """Milliseconds, and whether it failed."""
    start = time.perf_counter()
    try:
        failed = request(client, row).is_error
    except httpx.HTTPError:
        failed = True
    return 1000 * (time.perf_counter() - start), failed


def figures(attempts):
    times, failures = zip(*attempts, strict=True)
    return len(times), sum(failures), *(f"{each:.1f}" for each in np.percentile(times, [50, 95, 100]))


@contextmanager
def serving(folder):
    with subprocess.Popen([STOOK, "serve", folder, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            url, limits = server.stdout.readline().split()[-1], httpx.Limits(max_keepalive_connections=CLIENTS + 1)
            with httpx.Client(base_url=url, limits=limits, timeout=60, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def during_update(client, folder, path, rows):
    """Every request that the clients make, from the start of an update until the server has picked it up."""
    finished, before = threading.Event(), client.get("/api/summary").json()["input"]["records"]

    def keep_asking(first):
        attempts = []
        own_rows = islice(cycle(rows), first, None, CLIENTS)
        while not finished.is_set():
            attempts += [attempt(request, client, next(own_rows)) for request in (search, assign)]
        return attempts

    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(keep_asking, range(CLIENTS))
        try:
            subprocess.run([STOOK, "update", folder, path], check=True, stdout=subprocess.DEVNULL)
            while client.get("/api/summary").json()["input"]["records"] == before:
                time.sleep(0.1)
        finally:
            finished.set()
    return [each for attempts in clients for each in attempts]


def measure(scratch, size):
    with source(CORPUS).open("rb") as file:
        lines = list(islice(file, size))
    cut = int(len(lines) * (1 - HELD_OUT))
    old, new, folder = scratch / "old.jsonl", scratch / "new.jsonl", scratch / "model"
    old.write_bytes(b"".join(lines[:cut]))
    new.write_bytes(b"".join(lines[cut:]))
    subprocess.run([STOOK, "cluster", old, "-k", str(K), "-o", folder, "--no-report"], check=True, capture_output=True)
    # Documents that the model has never seen: one that it holds would only be looked up.
    rows = [json.loads(line) for line in lines[cut:]]
    with serving(folder) as client:
        for request in (search, assign):
            yield request.__name__, 1, *figures(attempt(request, client, row) for row in rows[:REQUESTS])
        yield "both, during an update", CLIENTS, *figures(during_update(client, folder, new, rows))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        header = ["Request", "Clients", "Requests", "Errors", "p50 ms", "p95 ms", "Slowest ms"]
        print_table(header, measure(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else None))
