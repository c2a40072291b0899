"""XML Schema types and their SAWSDL annotations, as the terms of a signature."""

from collections.abc import Iterator

from stook.readers.services.iris import local_name
from stook.readers.services.signatures import flatten
from stook.readers.services.xml import Declarations, Element, children, name_of, namespace_of, split_tag

Member = tuple[str, Element | None]

_SOAP_ARRAY_TYPE = "{http://schemas.xmlsoap.org/wsdl/}arrayType"
_CONTAINERS = {"sequence", "choice", "all", "complexContent", "simpleContent", "extension", "restriction"}
_CONTAINERS |= {"complexType", "group", "attributeGroup"}
_MAX_ARRAY_NESTING = 8


def is_schema(element: Element) -> bool:
    namespace, tag = split_tag(element)
    return tag == "schema" and namespace.endswith("/XMLSchema")


def model_references(element: Element) -> list[str]:
    """The local names of the concepts that SAWSDL attaches to an element, in any draft's namespace."""
    references = (str(value) for key, value in element.items() if str(key).endswith("}modelReference"))
    return [local_name(iri) for reference in references for iri in reference.split()]


class Schemas:
    """All the schemas of one description."""

    def __init__(self) -> None:
        self._elements, self._types, self._groups = Declarations(), Declarations(), Declarations()
        self._members: dict[Element, list[Member]] = {}
        self.names: list[str] = []

    def add(self, schema: Element) -> None:
        namespace = schema.get("targetNamespace")
        for declarations, tags in (
            (self._elements, ["element"]),
            (self._types, ["complexType", "simpleType"]),
            (self._groups, ["group", "attributeGroup"]),
        ):
            for declaration in children(schema, *tags):
                declarations.add(declaration, namespace)
        self.names += map(name_of, schema.iter("{*}element", "{*}attribute", "{*}complexType", "{*}simpleType"))

    def signature(self, parts: list[Element], operation: str) -> tuple[str, ...]:
        """The terms for the parts of one message."""
        members: list[Member] = []
        for part in parts:
            for term, nested in self._describe(part):
                # In the document/literal style, a wrapper named after the operation holds the real parameters.
                if nested is not None and _is_named_after(term, operation):
                    members += self._members_of(nested)
                else:
                    members.append((term, nested))
        return flatten(members, self._members_of)

    def _describe(self, declaration: Element) -> list[Member]:
        """A part, element or attribute: by its concepts, else by its type, else by its own name."""
        element = declaration
        if reference := declaration.get("element") or declaration.get("ref"):
            found = self._elements.find(declaration, reference)
            element = declaration if found is None else found
        if reference and element is declaration:  # "#any", or declared in a schema that is missing
            is_any = reference.startswith("#") or _is_built_in(declaration, reference)
            term, definition = "" if is_any else local_name(reference), None
        else:
            term, definition = self._type_of(element)
        for annotated in (declaration, element, definition):
            if annotated is not None and (concepts := model_references(annotated)):
                return [(concept, None) for concept in concepts]
        return [(term, definition)]

    def _type_of(self, declaration: Element) -> Member:
        """The best name for a declaration's type, and its definition. An array stands for its items."""
        name, typed = name_of(declaration), declaration
        for _ in range(_MAX_ARRAY_NESTING):
            reference = typed.get("type") or typed.get(_SOAP_ARRAY_TYPE, "").partition("[")[0]
            if not reference:
                return name, next(children(typed, "complexType", "simpleType"), None)
            if _is_built_in(typed, reference):
                # <element name="string" type="xsd:string"/> says nothing at all.
                return ("" if name == local_name(reference) and _is_global(declaration) else name), None
            definition = self._types.find(typed, reference)
            item = None if definition is None else _array_item(definition)
            if item is None:
                return local_name(reference), definition
            typed = item
        return name, None

    def _members_of(self, definition: Element) -> list[Member]:
        if definition not in self._members:
            self._members[definition] = [
                member for declaration in self._declarations_in(definition) for member in self._describe(declaration)
            ]
        return self._members[definition]

    def _declarations_in(self, definition: Element) -> Iterator[Element]:
        """The elements and attributes of a complex type, with those of its base types and groups."""
        pending, seen = [definition], set()
        while pending:
            node = pending.pop()
            if node in seen:
                continue
            seen.add(node)
            tag = split_tag(node)[1]
            if tag in ("element", "attribute"):
                yield node
            elif tag in _CONTAINERS:
                pending += reversed(node)
                if tag == "extension":
                    inherited = self._types.find(node, node.get("base", ""))
                else:
                    inherited = self._groups.find(node, node.get("ref", ""))
                if inherited is not None:
                    pending.append(inherited)


def _is_built_in(referrer: Element, qualified_name: str) -> bool:
    namespace = namespace_of(referrer, qualified_name) or ""
    return namespace.endswith(("/XMLSchema", "/soap/encoding/", "/soap-encoding"))


def _is_global(declaration: Element) -> bool:
    parent = declaration.getparent()
    return parent is not None and is_schema(parent)


def _is_named_after(term: str, operation: str) -> bool:
    suffixes = ("", "request", "response", "result", "requesttype", "responsetype", "type")
    return term.casefold() in (operation.casefold() + suffix for suffix in suffixes)


def _array_item(definition: Element) -> Element | None:
    """The declaration of the items, if this type is only the array that a SOAP toolkit made for them."""
    if "array" not in name_of(definition).casefold() or model_references(definition):
        return None
    items = [
        item for item in definition.iter("{*}element", "{*}attribute") if item.get("type") or item.get(_SOAP_ARRAY_TYPE)
    ]
    return items[0] if len(items) == 1 else None
