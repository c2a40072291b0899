from urllib.parse import quote

import pytest

import stook
from stook.model.plain import plain


def test_clusters_are_the_models(client, folder):
    clusters = plain(stook.load(folder).clusters)
    assert client.get("/api/clusters").json() == {"clusters": clusters}
    for name in (clusters[2]["id"], clusters[2]["label"]):
        assert client.get(f"/api/clusters/{quote(str(name))}").json() == clusters[2]
    assert client.get("/api/summary").json() == plain(stook.load(folder).summary)


@pytest.mark.parametrize("path", ["/", "/api/clusters", "/api/clusters/99"])
def test_head_is_get_without_the_body(client, path):
    head, get = client.head(path), client.get(path)
    assert (head.status_code, head.content) == (get.status_code, b"")
    assert int(head.headers["content-length"]) == len(get.content)
    assert set(client.delete(path).headers["allow"].split(", ")) == {"GET", "HEAD"}


def test_pages_cover_a_cluster_from_its_most_confident_document(client, folder):
    members = [each.id for each in stook.load(folder).assignments if each.cluster == 1]
    pages = [client.get("/api/documents", params={"cluster": 1, "offset": at, "limit": 30}) for at in range(0, 330, 30)]
    listed = [each for page in pages for each in page.json()["documents"]]
    assert {page.json()["total"] for page in pages} == {len(members)}
    assert sorted(each["id"] for each in listed) == sorted(members)
    assert listed == sorted(listed, key=lambda each: -each["confidence"])


def test_without_a_cluster_every_record_is_listed_in_input_order(client, folder):
    listed = client.get("/api/documents?limit=1000").json()["documents"]
    found = [(each["id"], each["cluster"], each["label"], each["confidence"], each["status"]) for each in listed]
    assert found == [each[:5] for each in stook.load(folder).assignments]
    assert max(len(each["snippet"]) for each in listed) == 300


def test_a_document_is_found_by_any_id(client):
    name = "https://example.test/a b?c=1#d"
    found = client.get(f"/api/documents/{quote(name, safe='')}").json()
    assert (found["id"], found["columns"], found["length"]) == (name, {"id": name}, len(found["text"]))
    assert "refund" in found["words"]
    assert client.get("/api/documents/blank%0Arow").json()["status"] == "empty"


def test_search_is_the_models(client, folder):
    model = stook.load(folder)
    assert client.get("/api/search?q=broken+glass&top=3").json()["hits"] == plain(model.search("broken glass", top=3))
    assert client.get("/api/search?like=T-1015").json()["hits"] == plain(model.search(like="T-1015"))
    assert client.get("/api/search?q=").json() == {"hits": []}


def test_assign_agrees_with_the_fit(client, folder):
    model = stook.load(folder)
    records = [model.explain(each.id).document.columns for each in model.assignments[:20]]
    found = client.post("/api/assign", json={"records": records}).json()["assignments"]
    assert [(each["id"], each["cluster"]) for each in found] == [each[:2] for each in model.assignments[:20]]
    found = client.post("/api/assign", json={"texts": ["I forgot my password", ""]}).json()["assignments"]
    assert [each["cluster"] for each in found] == [model.assign(["I forgot my password"])[0].cluster, None]
    assert client.post("/api/assign", json={"texts": []}).json() == {"assignments": []}


def test_no_string_is_read_as_a_path(client, tmp_path):
    (path := tmp_path / "rows.csv").write_text("id,text\na,my parcel is late\nb,refund my money\nc,reset my password\n")
    assert len(client.post("/api/assign", json={"texts": [str(path)]}).json()["assignments"]) == 1
    assert client.post("/api/assign", json={"texts": str(path)}).status_code == 422
    assert client.post("/api/assign", json={"records": [str(path)]}).status_code == 422
    assert "No document has the id" in client.get("/api/search", params={"like": str(path)}).json()["detail"]


def test_edits_are_saved_and_seen_at_once(client, folder):
    def edit(**request):
        response = client.post("/api/edits", json=request)
        assert response.status_code == 200, response.text
        assert client.get("/api/clusters").json()["clusters"] == plain(stook.load(folder).clusters)
        return response.json()

    before = client.get("/api/clusters").json()
    assert [each["label"] for each in edit(action="rename", cluster=3, label="a/b")["clusters"]] == ["a/b"]
    assert client.get("/api/clusters/a/b").json()["id"] == 3
    assert "a/b" in (folder / "clusters.csv").read_text()
    assert edit(action="merge", clusters=[1, 2])["change"] == "merged 2 into 1"
    assert [each["id"] for each in edit(action="split", cluster="a/b", parts=2)["clusters"]] == [9, 10]
    edit(action="move", documents=["T-1015"], cluster=9)
    assert client.get("/api/documents/T-1015").json()["cluster"] == 9
    undone = [edit(action="undo")["change"] for _ in range(4)]
    assert undone[0] == "undid: moved 'T-1015' to 9"
    assert client.get("/api/clusters").json() == before


def test_the_page_is_live_and_follows_edits(client):
    first = client.get("/")
    assert first.headers["content-type"].startswith("text/html")
    assert "connect-src 'self'" in first.text
    client.post("/api/edits", json={"action": "rename", "cluster": 1, "label": "Another name"})
    renamed = client.get("/")
    client.post("/api/edits", json={"action": "undo"})
    assert renamed.text != first.text == client.get("/").text


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/api/clusters/99", None, 404, "no cluster"),
        ("/api/documents?cluster=99", None, 404, "no cluster"),
        ("/api/documents/nobody", None, 404, "No document"),
        ("/api/documents?offset=-1", None, 422, "offset"),
        ("/api/search", None, 400, "what to search for"),
        ("/api/search?q=a&top=1001", None, 422, "top"),
        ("/api/search?q=a&limit=3", None, 422, "limit"),
        ("/api/documents?top=3", None, 422, "top"),
        ("/api/search?input=Book", None, 400, "services"),
        pytest.param("/api/search?q=" + "é" * 10_001, None, 422, "10000", id="long query"),
        ("/docs", None, 404, "Not Found"),
        ("/api/assign", "{}", 422, "texts"),
        ("/api/assign", '{"texts": [], "records": []}', 422, "either"),
        ("/api/assign", "{", 422, "JSON"),
        pytest.param("/api/assign", "[" * 100_000, 400, "parsing", id="deep JSON"),
        pytest.param("/api/assign", '{"records": [' + '{"a":' * 400 + "1" + "}" * 400 + "]}", 422, "", id="deep row"),
        ("/api/edits", '{"action": "merge", "clusters": [1]}', 422, "at least 2"),
        ("/api/edits", '{"action": "delete"}', 422, "rename"),
        ("/api/edits", '{"action": "rename", "cluster": 1, "label": " "}', 400, "1 to 200"),
        ("/api/edits", '{"action": "rename", "cluster": true, "label": "x"}', 422, "cluster"),
        ("/api/edits", '{"action": "split", "cluster": 1, "k": 3}', 422, "k"),
        ("/api/edits", '{"action": "move", "documents": ["\\ud800"], "cluster": 1}', 400, "No document"),
    ],
)
def test_a_mistake_gets_a_message(client, path, body, status, words):
    response = client.request(
        "POST" if body else "GET", path, content=body, headers={"Content-Type": "application/json"}
    )
    assert response.status_code == status
    assert isinstance(response.json()["detail"], str)
    assert words in response.json()["detail"]


def test_the_description_says_what_a_request_needs(client):
    description = client.get("/openapi.json").json()
    assert description["security"] == [{"token": []}, {}]
    assert description["components"]["securitySchemes"]["token"] == {"type": "http", "scheme": "bearer"}
    documents = description["components"]["schemas"]["NewDocuments"]
    assert (documents["minProperties"], documents["maxProperties"]) == (1, 1)


def test_the_description_covers_every_answer(client):
    description = client.get("/openapi.json").json()
    operations = [operation for path in description["paths"].values() for operation in path.values()]
    assert {"search", "assign", "edit", "list_clusters", "get_document"} <= {each["operationId"] for each in operations}
    for operation in operations:
        assert operation["responses"].keys() - {"500"} == {"200", "4XX"}
        assert "$ref" in operation["responses"]["200"]["content"]["application/json"]["schema"]
