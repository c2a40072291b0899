"""The result of a Model Context Protocol `tools/list` call: one service, whose tools are its operations."""

from typing import Any

from stook.document import Operation
from stook.readers.services.json_schema import Schemas
from stook.readers.services.parsed import Service, ServiceFile
from stook.readers.services.prose import joined
from stook.readers.services.trees import File, Mapping, References, entries, mapping, sequence, text
from stook.readers.source import Source


def find_listing(tree: Any) -> Mapping | None:
    """The object that lists the tools, whether the file is a JSON-RPC response, its result or the bare list."""
    listing = {"tools": tree} if isinstance(tree, list) else mapping(mapping(tree).get("result", tree))
    has_schemas = any(_schema(mapping(tool), "input") is not None for tool in sequence(listing.get("tools")))
    return listing if has_schemas or (listing.get("tools") == [] and "jsonrpc" in mapping(tree)) else None


def read_mcp(source: Source, listing: Mapping) -> ServiceFile:
    # The protocol names a server in its handshake, not in this result, so people add the name in various ways.
    server = mapping(listing.get("serverInfo"))
    name = text(server.get("name") or listing.get("server_name") or listing.get("serverName") or listing.get("name"))
    service = Service(
        key=name,
        name=name,
        description=joined(text(listing.get("description")), text(listing.get("instructions"))),
        operations=tuple(_operation(source, tool) for tool in listing["tools"] if isinstance(tool, dict)),
    )
    return ServiceFile(source.name, services=(service,))


def _operation(source: Source, tool: Mapping) -> Operation:
    title = tool.get("title") or mapping(tool.get("annotations")).get("title")
    inputs, arguments = _arguments(source, _schema(tool, "input"))
    outputs, _ = _arguments(source, _schema(tool, "output"))
    # Many tools explain themselves mostly through their arguments.
    description = joined(text(title), text(tool.get("description")), *arguments)
    return Operation(text(tool.get("name")), description, inputs, outputs)


def _schema(tool: Mapping, direction: str) -> Mapping | None:
    # The second spelling is what the Python SDK's model_dump writes.
    schema = tool.get(f"{direction}Schema", tool.get(f"{direction}_schema"))
    return schema if isinstance(schema, dict) else None


def _arguments(source: Source, schema: Mapping | None) -> tuple[tuple[str, ...], list[str]]:
    """The terms of a tool's schema, and the descriptions of its properties."""
    file = File(source, schema)  # "#" in a tool's $ref means its schema, not the listing
    references = References(file)
    schemas = Schemas(references)
    properties = entries(references.resolve(schema, file).node.get("properties"))
    descriptions = [text(mapping(argument).get("description")) for _, argument in properties]
    return schemas.signature(schemas.describe("", schema, file)), descriptions
