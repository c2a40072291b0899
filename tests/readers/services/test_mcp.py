import json

import pytest

from stook.document import Operation

TOOLS = [
    {
        "name": "send_mail",
        "description": "Sends a `message`.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "subject": {"type": "string", "description": "The first line"},
                "to": {"anyOf": [{"$ref": "#/$defs/Recipient"}, {"type": "null"}]},
            },
            "$defs": {"Recipient": {"properties": {"address": {"type": "string"}}}},
        },
        "outputSchema": {"properties": {"messageId": {}}},
    },
    {"name": "ping", "description": None, "inputSchema": {}, "annotations": None},
]


@pytest.mark.parametrize("listing", [{"jsonrpc": "2.0", "id": 1, "result": {"tools": TOOLS}}, {"tools": TOOLS}, TOOLS])
def test_tools_are_operations(read_services, listing):
    document = read_services({"secret.json": json.dumps(listing)}).document
    assert document.fields == {"name": "", "description": ""}
    assert document.operations == (
        Operation(
            "send_mail", "Sends a message .\nThe first line", ("subject", "Recipient", "address"), ("messageId",)
        ),
        Operation("ping"),
    )


def test_each_tool_can_be_a_record(read_services):
    files = {"mail.json": json.dumps({"serverInfo": {"name": "Post"}, "tools": TOOLS})}
    assert read_services(files).document.fields["name"] == "Post"
    assert read_services(files, unit="operation").ids == ["mail.json#send_mail", "mail.json#ping"]


def test_a_listing_dumped_by_the_python_sdk(read_services):
    dumped = json.dumps({"tools": TOOLS}).replace("putSchema", "put_schema")
    assert read_services({"a.json": dumped}).document == read_services({"a.json": json.dumps(TOOLS)}).document


def test_arguments_are_described_behind_a_reference_too(read_services):
    schema = {"$ref": "#/$defs/Query", "$defs": {"Query": {"properties": {"city": {"description": "Where to look"}}}}}
    operation = read_services({"a.json": json.dumps([{"name": "find", "inputSchema": schema}])}).operation
    assert operation == Operation("find", "Where to look", ("Query", "city"))
