"""JSON and YAML documents as one kind of tree, and the `$ref`s between their nodes."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import unquote

from stook.errors import UnreadableError
from stook.readers.services.neighbours import Neighbours
from stook.readers.source import Source
from stook.readers.text import encodable

Mapping = dict[Any, Any]

# A large API may use one anchor in each of many thousands of operations.
MAX_ALIASED_NODES = 5_000_000
_MAX_REF_CHAIN = 64
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_FILE_REFERENCE = re.compile(rb"""\$ref["']?\s*:\s*+["']?+([^#"'\r\n,{}]+)""")


def parse_tree(source: Source) -> Any:
    raw = source.read()
    try:
        content = raw.decode(json.detect_encoding(raw))  # YAML tells its encodings apart as JSON does
    except UnicodeDecodeError as error:
        raise UnreadableError(
            f"byte {error.start} is not Unicode, as JSON and YAML must be; save it as UTF-8"
        ) from error
    if source.suffix not in (".yaml", ".yml") and content.lstrip().startswith(("{", "[")):
        try:
            tree = json.loads(content, strict=False)
            return encodable(tree) if _ESCAPED_SURROGATE.search(content) else tree
        except (ValueError, RecursionError) as error:
            raise UnreadableError(f"it is not valid JSON: {error}") from error
    return _parse_yaml(content)


def referenced_files(origin: Source) -> list[str]:
    """The names of all the files that `$ref`s lead to, even from errors and examples, which are never parsed."""
    sources, names = [origin], {origin.name}
    for source in sources:
        with suppress(UnreadableError, OSError, EOFError):
            for reference in dict.fromkeys(_FILE_REFERENCE.findall(source.read())):
                found = source.neighbour(reference.decode(errors="replace").strip())
                if found and found.name not in names:
                    names.add(found.name)
                    sources.append(found)
    return [source.name for source in sources[1:]]


def _parse_yaml(content: str) -> Any:
    import yaml_rs

    try:
        tree = yaml_rs.loads(
            content.replace(":\t", ": "),  # YAML allows a tab there, but the parser does not
            parse_datetime=False,
            alias_limits=yaml_rs.AliasLimits(max_total_replayed_events=MAX_ALIASED_NODES),
            duplicate_key_policy=yaml_rs.DuplicateKeyPolicy.LastWins,  # as in JSON
        )
    except ValueError as error:
        lines = str(error).strip().splitlines()
        # The lines between the place and the cause draw the source.
        raise UnreadableError(f"it is not valid YAML: {': '.join(dict.fromkeys([lines[0], lines[-1]]))}") from error
    if "<<:" in content:
        _apply_merge_keys(tree)
    return tree


def _apply_merge_keys(tree: Any) -> None:
    """YAML 1.2 dropped `<<: *anchor`, but people still write it."""
    nodes = [tree]
    for node in nodes:
        nodes += node.values() if isinstance(node, dict) else sequence(node)
    for node in reversed(nodes):
        if isinstance(node, dict) and (merged := node.pop("<<", None)):
            for base in sequence(merged) or [merged]:
                node.update(mapping(base) | node)


def mapping(value: Any) -> Mapping:
    return value if isinstance(value, dict) else {}


def sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def entries(value: Any) -> list[tuple[str, Any]]:
    """A mapping's items without its `x-` extensions, sorted, with the keys that JSON would have."""
    # To YAML, a template's {{placeholder}} is a mapping whose key is a mapping, which JSON has no spelling for.
    scalar = ((key, item) for key, item in mapping(value).items() if not isinstance(key, tuple | frozenset))
    items = {key if isinstance(key, str) else json.dumps(key): item for key, item in scalar}
    return [(key, items[key]) for key in sorted(items) if not key.startswith("x-")]


def text(value: Any) -> str:
    """What a title or description says, even if it was written as a number, a list or an object."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        value = [item for key, item in entries(value) if key != "$ref"]
    if isinstance(value, list):
        return " ".join(item for item in value if isinstance(item, str))
    return "" if value is None else json.dumps(value)


def extends(schema: Mapping) -> bool:
    """Whether a schema adds properties to the one that it refers to, which makes it a schema of its own."""
    return "properties" in schema and isinstance(schema.get("$ref"), str)


class File(NamedTuple):
    source: Source
    tree: Any


class Target(NamedTuple):
    """Where a `$ref` leads: the node, the file that it is in, and the name that it is declared under."""

    node: Mapping
    file: File
    name: str = ""


class References:
    def __init__(self, origin: File) -> None:
        self.neighbours = Neighbours(origin.source, origin.tree, parse_tree)
        self._targets: dict[tuple[str, str], Target] = {}

    def resolve(self, value: Any, file: File) -> Target:
        """The node itself, or the one that it refers to. A reference that leads nowhere gives an empty node."""
        node = mapping(value)
        reference = node.get("$ref")
        if not isinstance(reference, str):
            return Target(node, file)
        key = file.source.name, reference
        if key not in self._targets:
            self._targets[key] = self._follow_chain(reference, file)
        return Target(node, file, self._targets[key].name) if extends(node) else self._targets[key]

    def _follow_chain(self, reference: str, file: File) -> Target:
        name = ""
        for _ in range(_MAX_REF_CHAIN):
            node, file, declared = self._follow(reference, file)
            name = name or declared
            if not isinstance(node.get("$ref"), str) or extends(node):
                return Target(node, file, name)
            reference = node["$ref"]
        return Target({}, file, name)

    def _follow(self, reference: str, file: File) -> Target:
        path, _, pointer = reference.partition("#")
        steps = [unquote(step).replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]
        is_declared = len(steps) == 1 or (len(steps) > 1 and steps[-2] in ("schemas", "definitions", "$defs"))
        name = steps[-1] if is_declared else ""
        if path:
            neighbour = self.neighbours.follow(file.source, path)
            if neighbour is None:
                return Target({}, file, name)
            file = File(*neighbour)
        if pointer and not steps:  # a named anchor, not a path
            return Target({}, file, pointer)
        node = file.tree
        for step in steps:
            node = _child(node, step)
        return Target(mapping(node), file, name)


def _child(node: Any, step: str) -> Any:
    if isinstance(node, list):
        return node[int(step)] if step.isdecimal() and int(step) < len(node) else None
    children = mapping(node)
    return children[step] if step in children else dict(entries(children)).get(step)
