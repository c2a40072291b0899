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


def json_content(schema):
    return {"content": {"application/json": {"schema": schema}}}


def test_paths_and_info_may_be_in_other_files(read_services):
    document = read_services(
        {
            "api.yaml": "openapi: 3.0.0\ninfo: {$ref: parts/info.yaml}\npaths: {$ref: parts/paths.yaml}",
            "parts/info.yaml": "title: Pets",
            "parts/paths.yaml": "/pets: {$ref: pets.yaml}",
            "parts/pets.yaml": "get: {parameters: [{name: age, in: query}]}",
        }
    ).document
    assert (document.fields["name"], document.operations) == ("Pets", (Operation("GET /pets", inputs=("age",)),))


def test_a_path_item_adds_to_the_one_that_it_refers_to(read_services):
    files = {
        "api.yaml": "openapi: 3.1.0\npaths: {/pets: {$ref: parts/pets.yaml, put: {}}}",
        "parts/pets.yaml": "get: {}\nparameters: [{$ref: id.yaml}]",
        "parts/id.yaml": "{name: id, in: query}",
    }
    operations = read_services(files).document.operations
    assert operations == (Operation("GET /pets", inputs=("id",)), Operation("PUT /pets", inputs=("id",)))


def test_a_parameter_may_give_its_schema_by_media_type(read_services):
    parameter = {"name": "filter", "in": "query", **json_content({"properties": {"colour": {}}})}
    assert read_services({"a.json": api({"parameters": [parameter]})}).operation.inputs == ("filter", "colour")


def test_the_methods_query_strings_and_streams_of_3_2(read_services):
    search = {
        "parameters": [{"name": "all", "in": "querystring", **json_content({"properties": {"breed": {}}})}],
        "responses": {"200": {"content": {"application/jsonl": {"$ref": "#/components/mediaTypes/Pets"}}}},
    }
    content = {
        "openapi": "3.2.0",
        "paths": {"/pets": {"query": search, "additionalOperations": {"COPY": {}}}},
        "components": {"mediaTypes": {"Pets": {"itemSchema": {"properties": {"age": {}}}}}},
    }
    assert read_services({"a.json": json.dumps(content)}).document.operations == (
        Operation("QUERY /pets", inputs=("breed",), outputs=("age",)),
        Operation("COPY /pets"),
    )


PET, DOG = {"$ref": "#/definitions/Pet"}, {"$ref": "#/definitions/Dog"}


@pytest.mark.parametrize(
    ("schema", "terms"),
    [
        ({**PET, "properties": {"price": {}}}, ("Pet", "price", "age")),
        (DOG, ("Dog", "bark", "age")),
        ({"prefixItems": [PET]}, ("Pet", "age")),
        ({"patternProperties": {"^p": PET}}, ("Pet", "age")),
        ({"$ref": "#/definitions/Notes"}, ("Notes",)),
    ],
)
def test_the_json_schema_of_3_1(read_services, schema, terms):
    definitions = {
        "Pet": {"properties": {"age": {}}},
        "Dog": {**PET, "properties": {"bark": {}}},
        "Notes": {"type": ["object", "null"]},
    }
    content = api({"responses": {"200": {"schema": schema}}}, definitions=definitions)
    assert read_services({"a.json": content}).operation.outputs == terms


@pytest.mark.parametrize("layout", ["---\n{}---\n", "---\nlayout: none\n---\n{}"])
def test_other_yaml_documents_in_the_file_are_passed_over(read_services, layout):
    assert read_services({"a.yaml": layout.format(YAML)}).document == read_services({"a.yaml": YAML}).document


def test_an_unfilled_template_placeholder_says_nothing(read_services):
    document = read_services({"a.yaml": "openapi: 3.0.0\ninfo:\n  title: Pets\n  description: {{about}}"}).document
    assert document.fields == {"name": "Pets", "description": ""}


def test_a_broken_file_is_reported_wherever_its_version_is(read_services):
    content = "components:\n" + "  # a long preamble\n" * 300 + "  schemas: [}\nopenapi: 3.0.0\n"
    assert "not valid YAML" in read_services({"a.yaml": content}).problems["a.yaml"]
