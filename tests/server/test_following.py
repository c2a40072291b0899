import threading
import time
from concurrent.futures import ThreadPoolExecutor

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


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_readers_get_no_error_during_an_update(client, folder):
    finished = threading.Event()

    def read(number):
        statuses = set()
        while not (statuses and finished.wait(0.1)):
            statuses.add(client.get("/api/search", params={"q": f"refund {number}"}).status_code)
            statuses.add(client.post("/api/assign", json={"texts": [f"late parcel {number}"]}).status_code)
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
        return client.post("/api/edits", json=request).status_code

    with ThreadPoolExecutor(44) as pool, Store(folder).locked():  # That is more than the server has threads.
        statuses = pool.map(rename, [1, 2, 3, *[99] * 41])
        time.sleep(0.5)
        assert client.get("/api/clusters", timeout=10).status_code == 200
    assert list(statuses) == [200] * 3 + [400] * 41
    assert [each.label for each in stook.load(folder).clusters[:3]] == ["Name 1", "Name 2", "Name 3"]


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
