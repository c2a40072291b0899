"""Promise 5: nothing that a document refers to is fetched, and no command needs the network."""

import socket

import pytest
from model_samples import rows

import stook

DOCUMENTS = {
    "page.html": '<html><head><title>Roses</title><link rel="stylesheet" href="{url}/a.css"></head>'
    '<body><p>Pruning roses in the greenhouse</p><img src="{url}/a.png"><iframe src="{url}/b"></iframe></body></html>',
    "api.yaml": "openapi: 3.0.0\ninfo: {{title: Parcels, version: '1'}}\npaths:\n  /track:\n    get:\n"
    "      summary: Track a parcel\n      parameters: [{{$ref: '{url}/p.yaml#/id'}}]\n",
    "service.wsdl": '<!DOCTYPE definitions SYSTEM "{url}/a.dtd">'
    '<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" name="Invoices"><import location="{url}/b.wsdl"/>'
    '<portType name="Billing"><operation name="sendInvoice"/></portType></definitions>',
}


def test_references_are_not_followed(scratch):
    """A real listener, because parsers run in C and in other processes, where no patch would see them."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for name, content in DOCUMENTS.items():
            (scratch / name).write_text(content.format(url=f"http://127.0.0.1:{listener.getsockname()[1]}"))
        assert [each.status for each in stook.cluster(scratch, 2).assignments] == ["ok"] * 3
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_models_whole_life_opens_no_socket(scratch, monkeypatch):
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError("offline")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    stook.cluster(rows()).save("out", report=False)
    with stook.edit("out") as model:
        model.update(rows(["space"]))
        model.split(1)
        model.evaluate("topic")
        assert model.search("parcel")
    assert attempts == []
