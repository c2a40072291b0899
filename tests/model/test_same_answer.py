"""Promise 1: the same input gives the same answer, whatever the row order or thread count."""

import os
import random
import subprocess
import sys

import pytest
from model_samples import METHODS, TICKETS, files_in, read_csv, rows

import stook


def answer(model):
    return sorted(model.assignments), model.clusters, model.tree


def shuffled(records):
    return random.Random(1).sample(records, len(records))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("k", [7, None])
def test_row_order_and_threads_change_nothing(method, k):
    tickets = read_csv(TICKETS)
    assert answer(stook.cluster(tickets, k, method, threads=1)) == answer(
        stook.cluster(shuffled(tickets), k, method, threads=3)
    )


def test_nor_do_they_across_several_shards():
    many = rows(count=2500)
    first, second = stook.cluster(many, 6, threads=1), stook.cluster(shuffled(many), 6, threads=4)
    assert len(first.state.segments) > 1
    assert sorted(first.assignments) == sorted(second.assignments)


def test_nor_for_guided_topics_updates_and_splits():
    def worked(arrange, threads):
        model = stook.cluster(arrange(rows()), 4, topics={"Money": "invoice, refund"}, threads=threads)
        model.update(arrange(rows(["space", "login"], seed=1)))
        model.split("Money")
        return answer(model)

    assert worked(list, 1) == worked(shuffled, 3)


def test_another_process_writes_the_same_bytes(scratch):
    stook.cluster(TICKETS).save("here", report=False)
    command = [sys.executable, "-m", "stook", "cluster", TICKETS, "-o", "there", "--no-report"]
    subprocess.run(command, env={**os.environ, "PYTHONHASHSEED": "7"}, check=True, capture_output=True)
    here, there = ({path.name: data for path, data in files_in(scratch / name).items()} for name in ("here", "there"))
    assert here.keys() == there.keys()
    assert [name for name in here if here[name] != there[name]] == []


def test_the_order_of_the_text_columns_changes_nothing():
    records = [{"id": row["id"], "title": row["text"][:30], "text": row["text"]} for row in rows()]
    one, other = (stook.cluster(records, 4, text=names) for names in (["title", "text"], ["text", "title"]))
    assert answer(one) == answer(other)
