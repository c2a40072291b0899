"""What every benchmark needs: the corpora, a stopwatch and a table."""

import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

STOOK = str(Path(sys.executable).with_name("stook"))


def folder(corpus):
    if "STOOK_DATA" not in os.environ:
        sys.exit("Set STOOK_DATA to the folder that holds the corpora. docs/benchmarks.md lists them.")
    return Path(os.environ["STOOK_DATA"]) / corpus


def source(corpus):
    """What to point Stook at."""
    table = folder(corpus) / "docs.jsonl"
    return table if table.exists() else folder(corpus) / "files"


def truth(corpus):
    with (folder(corpus) / "labels.csv").open(encoding="utf-8", newline="") as file:
        return {row["id"]: row["label"] for row in csv.DictReader(file)}


def texts_and_labels(corpus):
    with source(corpus).open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    labels = truth(corpus)
    return [f"{row['title']}\n{row['text']}" for row in rows], [labels[str(row["id"])] for row in rows]


def timed(job, repeats=3):
    """A job's result and its shortest time in seconds. A job that is slow anyway runs once."""
    times = []
    while len(times) < repeats and sum(times) < 20:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return result, min(times)


class Cost(NamedTuple):
    seconds: float
    megabytes: float


# A child's peak memory starts at its parent's, so a small interpreter stands between the benchmark and the command.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def process_cost(*command, repeats=3):
    """The shortest time of a whole process, and its peak resident memory."""
    costs = []
    while len(costs) < repeats and sum(cost.seconds for cost in costs) < 20:
        run = subprocess.run([sys.executable, "-Sc", _STOPWATCH, *map(str, command)], capture_output=True, text=True)
        if run.returncode:
            sys.exit(run.stderr)
        costs.append(Cost(*map(float, run.stdout.split())))
    return min(costs)


def clustering_cost(inputs, out, *flags, repeats=3):
    return process_cost(STOOK, "cluster", inputs, "-o", out, "--no-report", "--force", *flags, repeats=repeats)


def peer(script):
    """The command for a script in peers/."""
    return sys.executable, Path(__file__).parent / "peers" / f"{script}.py"


def classes_and_clusters(corpus, table):
    """For each labelled document, its class and its cluster in a CSV file."""
    with Path(table).open(encoding="utf-8", newline="") as file:
        csv.field_size_limit(sys.maxsize)
        clusters = {row["id"]: row["cluster"] for row in csv.DictReader(file)}
    classes = truth(corpus)
    return list(classes.values()), [clusters.get(name, "") for name in classes]


def class_count(corpus):
    return len(set(truth(corpus).values()))


def print_table(header, rows):
    """A Markdown table, each row as soon as it is ready."""
    print("\n| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )
