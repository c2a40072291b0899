"""A real scheduler and real worker processes, on loopback."""

import gzip
import logging
import os
import signal
import socket
import sys
from contextlib import contextmanager

import pytest
from distributed import Client, LocalCluster
from distributed.client import AllExit
from file_samples import response
from model_samples import METHODS, SUBJECTS, rows, texts

import stook
from stook.compute.connecting import runner_for
from stook.model import manifest
from stook.progress import watched_by
from stook.readers.stretches import Stretch

pytestmark = pytest.mark.xdist_group("dask")
MANY = rows(SUBJECTS, 400)  # enough for more than one shard


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def checksum(model):
    return manifest.encode(model.state)[1]


@pytest.mark.parametrize("method", METHODS)
def test_the_model_is_the_local_one_to_the_last_bit(client, method):
    local = stook.cluster(MANY, 4, method)
    assert len(local.state.segments) > 1
    assert checksum(stook.cluster(MANY, 4, method, client=client)) == checksum(local)


def test_assign_and_update_match_the_local_ones(client):
    local, remote, news = stook.cluster(rows(), 4), stook.cluster(rows(), 4), rows(SUBJECTS, 30, seed=1)
    assert remote.assign(news, client=client.scheduler.address) == local.assign(news)
    assert remote.update(news, client=client) == local.update(news)
    assert checksum(remote) == checksum(local)


def test_workers_parse_the_files(client, scratch, monkeypatch):
    for number, text in enumerate(texts("space", 20) + texts("music", 20)):
        (scratch / f"{number}.html").write_text(f"<html><title>{text}</title><p>{text}</p></html>")
    local = stook.cluster(scratch, 2)
    monkeypatch.setattr("stook.compute.children.Child.run", None)
    assert checksum(stook.cluster(scratch, 2, client=client)) == checksum(local)


@pytest.fixture
def large_table(scratch, monkeypatch):
    """A table that counts as large, with a stretch of nothing but blank rows."""
    monkeypatch.setattr("stook.readers.stretches.STRETCH_BYTES", 4000)
    monkeypatch.setattr("stook.readers.tables.documents.SAMPLE_ROWS", 50)
    lines = [f"{number},{text}\n" for number, text in enumerate(texts("space", 300) + texts("music", 300))]
    (scratch / "a.csv").write_text("".join(["id,text\n", *lines[:300], ",\n" * 5000, *lines[300:]]))
    return scratch / "a.csv"


def test_workers_and_child_processes_read_their_own_stretches(client, large_table, monkeypatch):
    local = stook.cluster(large_table, 2)
    assert (len(local.assignments), local.state.reading.skipped) == (600, {"blank row": 5000})
    read_here, open_stored = [], Stretch.open_stored
    monkeypatch.setattr(Stretch, "open_stored", lambda self: read_here.append(self.start) or open_stored(self))
    monkeypatch.setattr("stook.model.intake._WORTH_PROCESSES", 1)
    assert checksum(stook.cluster(large_table, 2, client=client)) == checksum(local)
    assert checksum(stook.cluster(large_table, 2, threads=2)) == checksum(local)
    assert max(read_here) < large_table.stat().st_size / 4


def test_workers_read_their_own_stretches_of_a_crawl(client, scratch, monkeypatch):
    pages = enumerate(texts("space", 30) + texts("music", 30))
    records = [gzip.compress(response(f"http://a.test/{page}", f"<p>{text}".encode())) for page, text in pages]
    (scratch / "a.warc.gz").write_bytes(b"".join(records))
    local = stook.cluster(scratch / "a.warc.gz", 2)
    monkeypatch.setattr("stook.readers.stretches.STRETCH_BYTES", 2000)
    monkeypatch.setattr("stook.readers.warc.captures", None)
    monkeypatch.setattr("stook.compute.children.Child.run", None)
    assert checksum(stook.cluster(scratch / "a.warc.gz", 2, client=client)) == checksum(local)


def test_a_table_that_the_workers_cannot_see_is_sent_to_them(client, large_table, monkeypatch):
    monkeypatch.setattr("stook.compute.dask_runner.DaskRunner.everywhere", lambda *_: False)
    assert checksum(stook.cluster(large_table, 2, client=client)) == checksum(stook.cluster(large_table, 2))


def test_a_worker_that_is_killed_in_mid_run_changes_nothing(client):
    before = set(client.run(os.getpid).values())

    @contextmanager
    def kill_when_fitting(description, total):
        if description == "Finding clusters":
            holder = max(client.has_what().items(), key=lambda item: len(item[1]))[0]
            os.kill(client.run(os.getpid)[holder], signal.SIGKILL)
        yield lambda done: None

    with watched_by(kill_when_fitting):
        remote = stook.cluster(MANY, 4, "kmeans", client=client)
    client.wait_for_workers(2)
    assert set(client.run(os.getpid).values()) != before
    assert checksum(remote) == checksum(stook.cluster(MANY, 4, "kmeans"))


def test_a_version_mismatch_is_named(client, monkeypatch):
    monkeypatch.setattr("stook.compute.connecting.version", lambda name: "0.0")
    with pytest.raises(stook.StookError, match=r"has stook .*, but this machine has 0\.0"):
        stook.cluster(rows(), client=client)


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("stook.compute.connecting._PATIENCE", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(stook.StookError, match="Cannot reach a Dask scheduler"):
            stook.cluster(rows(), client=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.skipif(sys.platform == "win32", reason="It has no signal masks.")
def test_ctrl_c_is_this_process_alone_to_handle_and_prints_no_traceback(caplog):
    with runner_for(1, "local") as runner:
        assert signal.SIGINT in runner.submit(signal.pthread_sigmask, signal.SIG_BLOCK, ()).result()
        assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, ())
    logging.getLogger("asyncio").error("abandoned wait", exc_info=AllExit())
    assert "abandoned wait" not in caplog.text
