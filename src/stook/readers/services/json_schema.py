"""JSON Schema, as OpenAPI and MCP use it, as the terms of a signature."""

from collections.abc import Sequence
from typing import Any

from stook.readers.services.signatures import flatten
from stook.readers.services.trees import File, Mapping, References, entries, extends, mapping, sequence, text

# A term, and the identity of the schema whose properties give more terms. Mappings cannot be hashed themselves.
Member = tuple[str, int | None]

_LISTS_OF_SCHEMAS = ("items", "prefixItems", "allOf", "oneOf", "anyOf")
_STRUCTURE = frozenset({"properties", "patternProperties", "additionalProperties", *_LISTS_OF_SCHEMAS})


def is_schema(tree: Any) -> bool:
    """Whether a file holds only schemas or components, for other files to refer to."""
    node = mapping(tree)
    return (
        "json-schema.org" in text(node.get("$schema"))
        or (node.get("type") == "object" and isinstance(node.get("properties"), dict))
        or bool(mapping(mapping(node.get("components")).get("schemas")))
    )


class Schemas:
    """The schemas of one description, each looked into once however many operations use it."""

    def __init__(self, references: References) -> None:
        self._references = references
        self._objects: dict[int, tuple[Mapping, File]] = {}
        self._members: dict[int, list[Member]] = {}
        self._signatures: dict[tuple[Member, ...], tuple[str, ...]] = {}
        self.names: set[str] = set()

    def signature(self, members: Sequence[Member]) -> tuple[str, ...]:
        key = tuple(members)
        if key not in self._signatures:
            self._signatures[key] = flatten(members, self._members_of)
        return self._signatures[key]

    def describe(self, name: str, schema: Any, file: File) -> list[Member]:
        """A parameter or property: by the names of the objects that it can hold, else by its own name."""
        members: list[Member] = []
        pending, seen = [(schema, file)], set()
        for value, referrer in pending:
            node, home, declared = self._references.resolve(value, referrer)
            if id(node) in seen:
                continue
            seen.add(id(node))
            if _STRUCTURE.isdisjoint(node):
                if declared and "object" in text(node.get("type", "object")) and "enum" not in node:
                    members.append((declared, None))
            elif "properties" in node or (declared and not _is_collection(node)):
                self._objects[id(node)] = node, home
                self.names.add(declared)
                members.append((declared or name, id(node)))
            else:
                pending += [(inner, home) for inner in _wrapped(node)]
        return members or [(name, None)]

    def _members_of(self, identity: int) -> list[Member]:
        """An object's properties, with those of the schemas that it is combined from."""
        if identity not in self._members:
            members = self._members[identity] = []
            pending, seen = [self._objects[identity]], {identity}
            for node, file in pending:
                for name, schema in entries(node.get("properties")):
                    members += self.describe(name, schema, file)
                for part in _wrapped(node):
                    target = self._references.resolve(part, file)
                    if target.node and id(target.node) not in seen:
                        seen.add(id(target.node))
                        pending.append((target.node, target.file))
        return self._members[identity]


def _is_collection(node: Mapping) -> bool:
    is_map = "patternProperties" in node or isinstance(node.get("additionalProperties"), dict)
    return is_map or "items" in node or "prefixItems" in node


def _wrapped(node: Mapping) -> list[Mapping]:
    """The schemas that an array, a map, a combination or an extension is made of."""
    inner = [node.get("items"), node.get("additionalProperties"), *mapping(node.get("patternProperties")).values()]
    for keyword in _LISTS_OF_SCHEMAS:
        inner += sequence(node.get(keyword))
    if extends(node):
        inner.append({"$ref": node["$ref"]})
    return [schema for schema in inner if schema and isinstance(schema, dict)]
