import json

import pytest
import yaml_rs

from stook.document import Operation

YAML = """\
openapi: 3.1.0
info:
  title: Lamps
  description: "Turns **lamps** on. See [the guide](https://example.org/a_(b)) <br/>or https://example.org/more"
  x-category: secret
paths:
  x-hidden: {get: {operationId: secret}}
  /lamps/{id}:
    parameters:
      - {name: id, in: path, schema: {type: string}}
    put:
      tags: [lights]
      summary:\tSwitch
      description: {en: Flips a lamp, x-note: secret}
      parameters:
        - &on {name: on, in: query}
        - {name: =, in: query}
        - {name: If-Match, in: header}
      responses:
        200: {content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Lamp'}}}}}
        404: {content: {application/json: {schema: {properties: {error: {}}}}}}
    delete:
      operationId: remove
      parameters: [*on]
      responses:
        200: {$ref: '#/paths/~1lamps~1%7Bid%7D/put/responses/404'}
components:
  schemas:
    Text: {type: string}
    Room: {allOf: [{$ref: '#/components/schemas/Room'}, {properties: {lamp: {$ref: '#/components/schemas/Lamp'}}}]}
    Lamp:
      properties:
        no: {$ref: '#/components/schemas/Text'}
        1: {type: boolean}
        place: {$ref: '#/components/schemas/Room'}
"""


def api(operation, **rest):
    return json.dumps({"swagger": "2.0", "info": {"title": "Pets"}, "paths": {"/pets": {"post": operation}}, **rest})


def test_yaml_oddities_and_circular_references(read_services):
    document = read_services({"a.yaml": YAML}).document
    assert document.fields == {
        "name": "Lamps",
        "description": "Turns lamps on. See the guide or",
        "model": "lights",
        "grounding": "lamps id",
        "messages": "Lamp Room",
    }
    assert document.operations == (
        Operation(
            "PUT /lamps/{id}",
            "Switch\nFlips a lamp",
            inputs=("id", "on", "="),
            outputs=("Lamp", "1", "no", "Room"),
            parameters=("If-Match",),
        ),
        Operation("remove", inputs=("id", "on"), outputs=("error",), route="DELETE /lamps/{id}"),
    )


@pytest.mark.parametrize("sort_keys", [False, True])
def test_yaml_and_json_twins_are_equal(read_services, sort_keys):
    twin = json.dumps(json.loads(json.dumps(yaml_rs.loads(YAML.replace("\t", " ")))), sort_keys=sort_keys, indent="\t")
    assert read_services({"api": twin}).document == read_services({"api": YAML}).document


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("content", [YAML, api({"operationId": "café"})])
def test_files_saved_by_windows(read_services, content, encoding):
    saved = content.replace("\n", "\r\n").encode(encoding)
    assert read_services({"api": saved}).document == read_services({"api": content}).document


def test_references_into_other_files(read_services):
    body = {"name": "body", "in": "body", "schema": {"$ref": "models/secret.yaml"}}
    reading = read_services(
        {
            "api.json": api({"parameters": [body], "responses": {"201": {"schema": {"$ref": "gone.json#/Receipt"}}}}),
            "models/secret.yaml": "type: object\nproperties: {age: {}, by: {$ref: '../api.json#/definitions/Owner'}}",
        }
    )
    assert (reading.operation.inputs, reading.operation.outputs) == (("age", "Owner"), ("Receipt",))
    assert reading.findings.skipped == {"schema": 1}
    assert "gone.json" in reading.findings.notes[0]


def test_nesting_is_followed_to_a_fixed_depth(read_services):
    schema = {}
    for name in "edcba":
        schema = {"properties": {name: schema}}
    assert read_services({"a.json": api({"responses": {"200": {"schema": schema}}})}).operation.outputs == ("a", "b")


def test_an_anchor_may_be_merged_into_thousands_of_operations(read_services):
    paths = "".join(f"  /p{n}: {{get: {{<<: *base, operationId: o{n}}}}}\n" for n in range(3000))
    document = read_services({"a.yml": "openapi: 3.0.0\nx-base: &base {summary: Shared}\npaths:\n" + paths}).document
    assert (len(document.operations), document.operations[0]) == (3000, Operation("o0", "Shared", route="GET /p0"))


def test_runaway_aliases_cost_only_that_file(read_services):
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(9))
    reading = read_services({"a.yaml": "openapi: 3.0.0\na0: &a0 [1]\n" + aliases, "b.yaml": YAML})
    assert reading.ids == ["b.yaml"]
    assert "alias" in reading.problems["a.yaml"]
