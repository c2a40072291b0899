"""OpenAPI 2.0 (Swagger) and 3.0 to 3.2."""

import re
from collections.abc import Iterator
from typing import Any

from stook.document import Operation
from stook.readers.services.json_schema import Member, Schemas
from stook.readers.services.parsed import Service, ServiceFile, distinct
from stook.readers.services.prose import joined, plain_text
from stook.readers.services.trees import (
    File,
    Mapping,
    References,
    Target,
    entries,
    mapping,
    referenced_files,
    sequence,
    text,
)
from stook.readers.source import Source

_METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace", "query")
_PATH_WORD = re.compile(r"[\w-]+")


def is_openapi(tree: Any) -> bool:
    node = mapping(tree)
    version = text(node.get("openapi", node.get("swagger")))
    return version[:1].isdigit() and not node.keys().isdisjoint(("info", "paths", "webhooks", "components"))


def read_openapi(source: Source, tree: Mapping) -> ServiceFile:
    file = File(source, tree)
    api = _Api(file)
    paths = list(api.paths(file))
    operations = tuple(operation for path, item, home in paths for operation in api.operations(path, item, home))
    info = api.references.resolve(tree.get("info"), file).node
    title = plain_text(text(info.get("title")))
    tag_notes = [text(mapping(tag).get("description")) for tag in sequence(tree.get("tags"))]
    service = Service(
        key=title,
        name=title,
        description=joined(text(info.get("summary")), text(info.get("description")), *tag_notes),
        operations=operations,
        model=distinct(api.tags),
        grounding=distinct(word for path, _, _ in paths for word in _PATH_WORD.findall(path)),
        messages=distinct(sorted(api.schemas.names)),
    )
    neighbours = api.references.neighbours
    parts = distinct([*neighbours.names, *referenced_files(source)])
    return ServiceFile(source.name, services=(service,), abstract=not paths, parts=parts, missing=neighbours.missing)


class _Api:
    def __init__(self, file: File) -> None:
        self.references = References(file)
        self.schemas = Schemas(self.references)
        self.tags: list[str] = []

    def paths(self, root: File) -> Iterator[tuple[str, Any, File]]:
        for key in ("paths", "webhooks"):
            # The standard has no $ref here, but bundlers follow one, so descriptions in several files use it.
            items, file, _ = self.references.resolve(root.tree.get(key), root)
            for path, item in entries(items):
                # Some publishers tell operations on one path apart by a fragment, which is not part of the address.
                yield path.partition("#")[0], item, file

    def operations(self, path: str, path_item: Any, referrer: File) -> Iterator[Operation]:
        item: Mapping = {}
        methods: dict[str, tuple[Mapping, File]] = {}
        shared: dict[tuple[str, str], list[Member]] = {}
        # A path item's own fields count beside those of the one that it refers to.
        referred = [self.references.resolve(path_item, referrer)] if "$ref" in mapping(path_item) else []
        for node, file, _ in (*referred, Target(mapping(path_item), referrer)):
            item |= node
            declared = [(method, node.get(method)) for method in _METHODS] + entries(node.get("additionalOperations"))
            methods |= {method: (value, file) for method, value in declared if isinstance(value, dict)}
            shared |= self._parameters(node, file)
        for method, (value, file) in methods.items():
            operation, home, _ = self.references.resolve(value, file)
            self.tags += map(text, sequence(operation.get("tags")))
            parameters = shared | self._parameters(operation, home)
            inputs = [member for (_, place), members in parameters.items() if place != "header" for member in members]
            headers = [name for name, place in parameters if place == "header"]
            name, route = text(operation.get("operationId")).strip(), f"{method.upper()} {path}"
            yield Operation(
                name=name or route,
                description=joined(
                    text(operation.get("summary") or item.get("summary")),
                    text(operation.get("description") or item.get("description")),
                ),
                inputs=self.schemas.signature(inputs + self._payload(operation.get("requestBody"), home)),
                outputs=self.schemas.signature(self._successes(operation, home)),
                parameters=distinct(headers),
                route=route if name else "",
            )

    def _parameters(self, owner: Mapping, referrer: File) -> dict[tuple[str, str], list[Member]]:
        """By name and place, which is how an operation overrides a parameter of its path."""
        parameters = {}
        for value in sequence(owner.get("parameters")):
            parameter, file, _ = self.references.resolve(value, referrer)
            name, place = text(parameter.get("name")), text(parameter.get("in"))
            if place in ("body", "querystring"):
                parameters[name, place] = self._payload(parameter, file)
            elif not name.lower().startswith("x-"):
                members = self._payload(parameter, file, name) or [(name, None)]
                parameters[name, "header" if place == "cookie" else place] = members
        return parameters

    def _successes(self, operation: Mapping, referrer: File) -> list[Member]:
        """What an operation returns when it works. Errors are alike everywhere, so they are left out."""
        responses, file, _ = self.references.resolve(operation.get("responses"), referrer)
        successes = [response for status, response in entries(responses) if status.startswith("2")]
        return [
            member for response in successes or [responses.get("default")] for member in self._payload(response, file)
        ]

    def _payload(self, value: Any, referrer: File, name: str = "") -> list[Member]:
        """A parameter, request body or response. It has one schema, or since 3.0 one for each media type."""
        holder = self.references.resolve(value, referrer)
        forms = [self.references.resolve(form, holder.file) for _, form in entries(holder.node.get("content"))]
        return [
            member
            for form, file, _ in (holder, *forms)
            for key in ("schema", "itemSchema")
            if key in form
            for member in self.schemas.describe(name, form[key], file)
        ]
