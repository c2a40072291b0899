import subprocess
import sys

import pytest

from stook.readers.services import may_be_service
from stook.readers.source import MemoryFile


@pytest.mark.parametrize(
    ("suffix", "head"),
    [
        (".csv", b"openapi: 3,text\n"),
        ("", b"id,text\n1,swagger\n"),
        (".json", b'{"text": "a", "info": {}}\n{"text": "b", "info": {}}\n'),
        (".json", b'[{"id": 1, "swagger": "2.0", "paths": {}}]'),
        (".json", b'{"data": [{"text": "a"}]}'),
        (".md", b"Start your file like this.\n\nopenapi: 3.0.0\n"),
        (".txt", b"ontology is the study of being"),
        (".html", b"<!DOCTYPE html><html><!-- <rdf:RDF> --><body>definitions"),
        (".xml", b'<?xml version="1.0"?><rss><description>news</description></rss>'),
        (".json", b'{"@context": "https://schema.org", "@type": "Article", "headline": "Owls"}'),
        (".md", b"<https://example.org/a>\n<https://example.org/b>\n<https://example.org/c>"),
        (".md", b"# Notes\n\nOntology: <https://example.org/o>"),
        ("", b""),
    ],
)
def test_ordinary_files_are_passed_over_at_a_glance(suffix, head):
    assert not may_be_service(MemoryFile(f"a{suffix}", len(head), head), head)


def test_other_files_in_the_same_syntaxes_are_left_to_other_readers(read_services):
    files = {
        "broken.yaml": "a: [",
        "config.yaml": "name: build",
        "data.json": '{"info": {"count": 1}, "tools": [{"name": "hammer"}]}',
        "people.ttl": '<urn:a> <urn:name> "A" .',
    }
    assert read_services(files).others == list(files)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.wsdl", "<definitions>\n<types></definitions>", "line 2"),
        ("a.wsdl", "<error/>", "root <error>"),
        ("a.wsdl", "Not found", "not well-formed XML"),
        ("a.owls", "", "empty"),
        ("a.ttl", "@prefix : <urn:a#> .\n:a :b", "not valid Turtle"),
        ("a.json", '{"openapi": "3.0.0",\n"paths": {', "line 2"),
        ("a.yaml", "openapi: 3.0.0\npaths: [}\n", "line 2"),
        ("a.yaml", "openapi: 3.0.0\ninfo: {title: Café}".encode("cp1252"), "save it as UTF-8"),
        ("a.wsml", "Not found", "no WSML"),
        ("a.wsml", "", "no WSML"),
        ("a.yaml", "openapi: 3.0.0\npaths: {}\n---\nopenapi: 3.0.0\npaths: {}", "2 OpenAPI documents"),
        ("a.jsonld", '{"@context": "context.jsonld", "@id": "A", "subClassOf": "B"}', "@context is in another file"),
        ("a.owl", "Prefix(:=<urn:o#>)\nOntology(<urn:o>)", "functional syntax"),
        ("a.omn", "Prefix: : <urn:o#>\nOntology: <urn:o>", "Manchester syntax"),
        ("a.yaml", "asyncapi: 3.0.0\ncomponents: {schemas: {A: {}}}", "AsyncAPI"),
        ("a.json", '{"swaggerVersion": "1.2", "apis": []}', "Swagger 1"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read_services, name, content, reason):
    assert reason in read_services({name: content}).problems[name]


def test_importing_the_package_imports_no_parser():
    check = "import sys, stook.readers.services; assert not {'lxml', 'pyoxigraph', 'yaml_rs'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
