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
    has_schemas = any(isinstance(mapping(tool).get("inputSchema"), dict) for tool in sequence(listing.get("tools")))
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
    # Many tools explain themselves mostly through their arguments.
    arguments = entries(mapping(tool.get("inputSchema")).get("properties"))
    argument_notes = [text(mapping(argument).get("description")) for _, argument in arguments]
    return Operation(
        name=text(tool.get("name")),
        description=joined(text(title), text(tool.get("description")), *argument_notes),
        inputs=_signature(source, tool.get("inputSchema")),
        outputs=_signature(source, tool.get("outputSchema")),
    )


def _signature(source: Source, schema: Any) -> tuple[str, ...]:
    file = File(source, schema)  # "#" in a tool's $ref means its schema, not the listing
    schemas = Schemas(References(file))
    return schemas.signature(schemas.describe("", schema, file))
