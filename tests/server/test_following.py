import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import stook
from stook.model.store import Store


@pytest.fixture(scope="module")
def folder(saved):
    return saved()


@pytest.fixture(scope="module")
def client(serving, folder):
    with serving(folder) as client:
        yield client


def another(client):
    """A client for one thread. A shared pool can close a connection that it has just given to another."""
    return httpx.Client(base_url=client.base_url, timeout=client.timeout, trust_env=False, verify=False)


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_readers_get_no_error_during_an_update(client, folder):
    finished = threading.Event()

    def read(number):
        statuses = set()
        with another(client) as own:
            while not (statuses and finished.wait(0.1)):
                statuses.add(own.get("/api/search", params={"q": f"refund {number}"}).status_code)
                statuses.add(own.post("/api/assign", json={"texts": [f"late parcel {number}"]}).status_code)
        return statuses

    with ThreadPoolExecutor(32) as pool:
        readers = pool.map(read, range(32))
        try:
            with stook.edit(folder) as model:
                model.update([{"id": "new", "subject": "Zeppelin", "message": "My zeppelin came with a hole in it"}])
            wait_until(lambda: client.get("/api/documents/new").status_code == 200)
        finally:
            finished.set()
    assert set().union(*readers) == {200}
    assert client.get("/api/search?q=zeppelin").json()["hits"][0]["id"] == "new"


def test_edits_that_wait_for_another_writer_hold_up_no_reader_and_are_all_kept(client, folder):
    def rename(cluster):
        request = {"action": "rename", "cluster": cluster, "label": f"Name {cluster}"}
        with another(client) as own:
            return own.post("/api/edits", json=request).status_code

    with ThreadPoolExecutor(44) as pool, Store(folder).locked():  # That is more than the server has threads.
        statuses = pool.map(rename, [1, 2, 3, *[99] * 41])
        time.sleep(0.5)
        assert client.get("/api/clusters").status_code == 200
    assert list(statuses) == [200] * 3 + [400] * 41
    assert [each.label for each in stook.load(folder).clusters[:3]] == ["Name 1", "Name 2", "Name 3"]


def test_an_edit_that_cannot_be_saved_is_the_servers_fault(client, folder):
    table, clusters = folder / "clusters.csv", client.get("/api/clusters").json()
    sound = table.read_bytes()
    table.write_text("corrected by hand")
    response = client.post("/api/edits", json={"action": "rename", "cluster": 4, "label": "Lost"})
    table.write_bytes(sound)
    assert (response.status_code, "will not replace" in response.json()["detail"]) == (500, True)
    assert client.get("/api/clusters").json() == clusters


def test_a_damaged_model_leaves_the_last_one_in_service(client, folder):
    manifest = folder / "model" / "model.json"
    sound, clusters = manifest.read_bytes(), client.get("/api/clusters").json()
    manifest.write_text("{")
    wait_until(lambda: "Still serving the previous model" in (folder / "log.txt").read_text())
    assert client.get("/api/clusters").json() == clusters
    manifest.write_bytes(sound)
    with stook.edit(folder) as model:
        model.rename(2, "Restored")
    wait_until(lambda: client.get("/api/clusters/2").json()["label"] == "Restored")
