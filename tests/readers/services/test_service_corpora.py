import json

import pytest


@pytest.mark.parametrize(
    ("name", "services", "unreadable"),
    [
        ("owls-other", 615, 1),
        ("sawsdl-tc3", 1080, 0),
        ("wsdl-wild", 381, 1),
        ("wsml", 8, 0),
        ("openapi-guru", 866, 0),
        ("mcp-tools", 70, 0),
    ],
)
def test_every_well_formed_service_is_read(corpus, read_folder, name, services, unreadable):
    reading = read_folder(corpus(name) / "files")
    assert (len(set(reading.ids)), len(reading.problems), reading.others) == (services, unreadable, [])


def test_every_mcp_tool_is_a_record(corpus, read_folder):
    assert len(set(read_folder(corpus("mcp-tools") / "files", unit="operation").ids)) == 527


def test_owls_tc_with_its_ontologies(corpus, read_folder):
    reading = read_folder(corpus("owls-tc3") / "files", ontology=corpus("owls-tc3") / "ontology")
    assert (len(reading.documents), reading.problems, reading.findings.notes) == (1007, {}, [])
    assert "Book" in reading.findings.broader["Novel"]


def test_signatures_match_the_published_queries(corpus, read_folder):
    documents = {document.id: document for document in read_folder(corpus("owls-tc3") / "queries").documents}
    for line in (corpus("owls-tc3") / "queries.jsonl").read_text().splitlines():
        query = json.loads(line)
        operation = documents[query["id"]].operations[0]
        assert set(operation.inputs) == {iri.partition("#")[2] for iri in query["inputs"]}
        assert set(operation.outputs) == {iri.partition("#")[2] for iri in query["outputs"]}
