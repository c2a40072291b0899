"""Every method, command, endpoint and reader at three sizes, on Debian's package descriptions.

Usage: apt-cache dumpavail > packages.txt; python benchmarks/sizes.py packages.txt [methods] [commands] [calls] ...
"""

import random
import re
import shutil
import statistics
import sys
import tempfile
from copy import copy
from functools import partial
from pathlib import Path
from typing import get_args

from formats import WRITERS, as_lines, as_records
from harness import STOOK, clustering_cost, peer, print_table, process_cost, timed
from server import attempt, serving

import stook
from stook.model.settings import Method

SIZES = (600, 6000, 60_000)
K = 30
NEWS = 500


def descriptions(path):
    found = re.findall(r"^Description(?:-en)?: (.*)((?:\n .*)*)", path.read_text("utf-8"), re.MULTILINE)
    random.Random(0).shuffle(found)
    return [(title, body.replace("\n .", "\n").strip()) for title, body in found]


def methods(work, texts, news):
    yield "recipe", process_cost(*peer("recipe"), work / "old.jsonl", K, work / "peer.csv", repeats=2).seconds
    for method in get_args(Method):
        yield method, clustering_cost(work / "old.jsonl", work / "out", "-k", K, "--method", method, repeats=2).seconds
    yield "auto, choosing k", clustering_cost(work / "old.jsonl", work / "out", repeats=2).seconds


def commands(work, texts, news):
    out = work / "out"
    yield "cluster", process_cost(STOOK, "cluster", work / "old.jsonl", "-k", K, "-o", out).seconds
    for name, *arguments in (
        ["show"],
        ["search", "text editor"],
        ["duplicates"],
        ["evaluate"],
        ["report"],
        ["assign", work / "new.jsonl"],
        ["update", work / "new.jsonl"],
        ["edit", "rename", "1", "Renamed"],
        ["edit", "merge", "3", "4"],
        ["edit", "split", "2"],
        ["edit", "move", "0", "1"],
        ["edit", "undo"],
    ):
        label = f"{name} {arguments[0]}" if name == "edit" else name
        yield label, process_cost(STOOK, name, out, *arguments, repeats=1).seconds
    flags = "--method", "auto", "--method", "kmeans", "-k", "10:30:10", "--repeats", 2, "-o", work / "compared"
    yield "compare, 12 runs", process_cost(STOOK, "compare", work / "old.jsonl", *flags, repeats=1).seconds


def calls(work, texts, news):
    model, seconds = timed(partial(stook.cluster, as_records(texts), K))
    yield "cluster", seconds
    jobs = {
        "save": lambda: model.save(tempfile.mkdtemp(dir=work), report=False),
        "assignments": lambda: model.assignments,
        "search": partial(model.search, "text editor"),
        "explain": partial(model.explain, 0),
        "assign": partial(model.assign, news),
        "duplicates": model.duplicates,
        "evaluate": model.evaluate,
        "report": model.report,
        "update": lambda: copy(model).update(news),
        "merge": lambda: copy(model).merge(3, 4),
        "split": lambda: copy(model).split(2),
    }
    yield from ((name, timed(job)[1]) for name, job in jobs.items())


def endpoints(work, texts, news):
    stook.cluster(work / "old.jsonl", K).save(work / "out")
    requests = {
        "page": lambda client, _: client.get("/"),
        "summary": lambda client, _: client.get("/api/summary"),
        "clusters": lambda client, _: client.get("/api/clusters"),
        "cluster": lambda client, _: client.get("/api/clusters/1"),
        "documents": lambda client, _: client.get("/api/documents", params={"cluster": 1}),
        "document": lambda client, _: client.get("/api/documents/0"),
        "search": lambda client, row: client.get("/api/search", params={"q": row["title"]}),
        "assign": lambda client, row: client.post("/api/assign", json={"records": [row]}),
        "edits": lambda client, row: client.post(
            "/api/edits", json={"action": "rename", "cluster": 1, "label": f"Name {row['id']}"}
        ),
    }
    with serving(work / "out") as client:
        for name, request in requests.items():
            times, failures = zip(*(attempt(request, client, row) for row in news[:9]), strict=True)
            if any(failures):
                sys.exit(f"A request for {name} failed.")
            yield name, statistics.median(times) / 1000


def readers(work, texts, news):
    for name, write in WRITERS.items():
        write(work / name, texts)
        problems, seconds = timed(lambda name=name: {each.problem for each in stook.read(work / name)}, repeats=2)
        if problems != {None}:
            sys.exit(f"{name} was not read: {problems}")
        yield name, seconds
        shutil.rmtree(work / name, ignore_errors=True)


def at_size(table, texts, size):
    with tempfile.TemporaryDirectory() as name:
        work, news = Path(name), as_records(texts[-NEWS:], size)
        (work / "old.jsonl").write_bytes(as_lines(texts[:size]))
        (work / "new.jsonl").write_bytes(as_lines(texts[-NEWS:], size))
        return dict(table(work, texts[:size], news))


if __name__ == "__main__":
    everything = descriptions(Path(sys.argv[1]))
    for table in (methods, commands, calls, endpoints, readers):
        if table.__name__ in sys.argv[2:] or len(sys.argv) == 2:
            columns = [at_size(table, everything, size) for size in SIZES]
            header = [f"{table.__name__.title()}, s", *(f"{size:,}" for size in SIZES)]
            print_table(header, ([name, *(column[name] for column in columns)] for name in columns[0]))
