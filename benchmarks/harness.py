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


def process_cost(*command, repeats=3):
    """The shortest time of a whole process, and its peak resident memory."""

    def run():
        process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(errors.decode())
        return usage.ru_maxrss / 1024

    megabytes, seconds = timed(run, repeats)
    return Cost(seconds, megabytes)


def print_table(header, rows):
    """A Markdown table, each row as soon as it is ready."""
    print("\n| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )
