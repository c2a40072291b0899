"""WSDL 1.1 and 2.0, with SAWSDL annotations and the files that they import."""

import re
from collections.abc import Iterable, Iterator

from stook.document import Operation
from stook.readers.services.neighbours import Neighbours
from stook.readers.services.parsed import Service, ServiceFile, distinct
from stook.readers.services.prose import joined
from stook.readers.services.xml import Declarations, Element, children, name_of, parse_xml, split_tag
from stook.readers.services.xsd import Schemas, is_schema, model_references
from stook.readers.source import Source

# WSDL 2.0 had a dated namespace for each of its drafts.
_NAMESPACE = re.compile(r"http://(schemas\.xmlsoap\.org|www\.w3\.org/(ns|\d{4}/\d\d))/wsdl(20)?/?")


def is_wsdl(root: Element) -> bool:
    namespace, tag = split_tag(root)
    return tag in ("definitions", "description") and _NAMESPACE.fullmatch(namespace) is not None


def read_wsdl(source: Source, root: Element) -> ServiceFile:
    neighbours = Neighbours(source, root, parse_xml)
    description = _Description(root, _with_imports(source, root, neighbours))
    declared = list(children(root, "service"))
    services = [description.service(service) for service in declared]
    if not declared and any(True for _ in description.interfaces):
        services = [description.service(None)]
    return ServiceFile(
        source.name,
        services=tuple(services),
        abstract=not declared,
        parts=neighbours.names,
        missing=neighbours.missing,
    )


def _with_imports(source: Source, root: Element, neighbours: Neighbours[Element]) -> list[Element]:
    """Every WSDL document and schema that the root holds or reaches, once each."""
    reached = [(source, root)]
    seen = {root}
    for referrer, document in reached:
        holders = [document, *children(document, "types")]
        found = [(referrer, schema) for holder in holders for schema in children(holder, "schema")]
        for holder in holders:
            for link in children(holder, "import", "include", "redefine"):
                location = link.get("location") or link.get("schemaLocation")
                if location and (neighbour := neighbours.follow(referrer, location.strip())):
                    found.append(neighbour)
        for entry in found:
            if entry[1] not in seen:
                seen.add(entry[1])
                reached.append(entry)
    return [document for _, document in reached]


class _Description:
    def __init__(self, root: Element, documents: Iterable[Element]) -> None:
        self._root = root
        self._schemas = Schemas()
        self.interfaces, self._bindings, self._messages = Declarations(), Declarations(), Declarations()
        for document in documents:
            if is_schema(document):
                self._schemas.add(document)
                continue
            for declarations, tags in (
                (self.interfaces, ["portType", "interface"]),
                (self._bindings, ["binding"]),
                (self._messages, ["message"]),
            ):
                for declaration in children(document, *tags):
                    declarations.add(declaration, document.get("targetNamespace"))

    def service(self, service: Element | None) -> Service:
        """One <service>, or, given None, the interfaces of a description that declares no service."""
        ports = [] if service is None else list(children(service, "port", "endpoint"))
        bindings = list(_referred(self._bindings, ports, "binding"))
        owners = [self._root] if service is None else [self._root, service]
        interfaces = self._interfaces_of([*owners, *bindings])
        operations = [operation for interface in interfaces for operation in children(interface, "operation")]
        name = name_of(owners[-1]) or " ".join(map(name_of, interfaces))
        return Service(
            key=name,
            name=name,
            description=_documentation([*owners, *interfaces]),
            operations=self._operations(operations),
            model=distinct(term for element in (*interfaces, *operations) for term in _model_terms(element)),
            grounding=distinct(map(name_of, (*bindings, *ports))),
            messages=distinct([*self._message_names(), *self._schemas.names]),
        )

    def _interfaces_of(self, referrers: list[Element]) -> list[Element]:
        """The interfaces that a service or its bindings name, and those they extend; all, if none can be found."""
        interfaces = [
            *_referred(self.interfaces, referrers, "interface"),
            *_referred(self.interfaces, referrers, "type"),
        ] or list(self.interfaces)
        for interface in interfaces:
            interfaces += [
                base for base in _referred(self.interfaces, [interface], "extends") if base not in interfaces
            ]
        return list(dict.fromkeys(interfaces))

    def _operations(self, elements: list[Element]) -> tuple[Operation, ...]:
        # Toolkits repeat an operation for each protocol (SOAP, HTTP GET, HTTP POST). It is still one operation.
        namesakes: dict[str, list[Element]] = {}
        for element in elements:
            namesakes.setdefault(name_of(element), []).append(element)
        return tuple(
            Operation(
                name,
                _documentation(forms),
                inputs=self._schemas.signature(self._parts(forms, "input"), name),
                outputs=self._schemas.signature(self._parts(forms, "output"), name),
            )
            for name, forms in namesakes.items()
        )

    def _parts(self, operations: list[Element], direction: str) -> list[Element]:
        """In WSDL 1.1 the parts of the messages; in 2.0 each <input> or <output> names its element itself."""
        uses = [use for operation in operations for use in children(operation, direction)]
        parts = [part for message in _referred(self._messages, uses, "message") for part in children(message, "part")]
        return parts + [use for use in uses if use.get("element")]

    def _message_names(self) -> Iterator[str]:
        for message in self._messages:
            yield name_of(message)
            yield from map(name_of, children(message, "part"))


def _referred(declarations: Declarations, referrers: Iterable[Element], attribute: str) -> Iterator[Element]:
    for referrer in referrers:
        for qualified_name in referrer.get(attribute, "").split():
            if (found := declarations.find(referrer, qualified_name)) is not None:
                yield found


def _model_terms(element: Element) -> list[str]:
    """The name and concepts of an interface or operation. WSDL 1.1 puts an operation's concepts in a child."""
    annotated = (element, *children(element, "attrExtensions"))
    return [name_of(element), *(concept for holder in annotated for concept in model_references(holder))]


def _documentation(elements: Iterable[Element]) -> str:
    notes = (note for element in elements for note in children(element, "documentation"))
    return joined(*(" ".join(map(str, note.itertext())) for note in notes))
