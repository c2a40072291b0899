"""Parse XML with its internal entities expanded, and with nothing loaded from outside the file."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from stook.errors import UnreadableError
from stook.readers.source import Source

Element = etree._Element

# .NET writes this at the top of any XML that passed through a string. In real UTF-16 it would not match.
_FALSE_DECLARATION = re.compile(rb"""\A<\?xml[^>]*encoding=["']utf-16["'][^>]*>""", re.IGNORECASE)


class _Nothing(etree.Resolver):
    """Answers for every external entity and DTD, so that a file which declares one is still read."""

    def resolve(self, _url: str, _public_id: str, context: Any) -> Any:  # type: ignore[override]
        # Not resolve_empty: after that, lxml falls back on libxml2's own loader.
        return self.resolve_string(" ", context, base_url=None)


def parse_xml(source: Source) -> Element:
    # huge_tree allows 2,048 levels, which long RDF lists need. The limit on entity expansion stays.
    parser = etree.XMLParser(
        resolve_entities=True,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        recover=True,
    )
    parser.resolvers.add(_Nothing())
    content = _FALSE_DECLARATION.sub(b"", source.read().lstrip())
    if not content:
        raise UnreadableError("the file is empty")
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"it is not well-formed XML: {error.msg}") from error
    # Recovery is on for one fault only: a namespace that is not a valid URI, which is common and harmless.
    for fault in parser.error_log.filter_from_errors():
        if fault.type_name == "ERR_RESOURCE_LIMIT":  # libxml2 goes on to advise the programmer.
            raise UnreadableError(f"it is past a limit on XML: {fault.message.partition(',')[0]}, line {fault.line}")
        if fault.type_name != "WAR_NS_URI":
            raise UnreadableError(f"it is not well-formed XML: {fault.message.strip()}, line {fault.line}")
    return root


def split_tag(element: Element) -> tuple[str, str]:
    """An element's namespace and local name."""
    namespace, _, name = element.tag.rpartition("}")
    return namespace[1:], name


def children(element: Element, *names: str) -> Iterator[Element]:
    """The children with these local names, in whichever version of their namespace."""
    return element.iterchildren(*[f"{{*}}{name}" for name in names])


def name_of(element: Element) -> str:
    return element.get("name", "").strip()


class Declarations:
    """Top-level declarations of one kind, such as messages or types, to be found by qualified name."""

    def __init__(self) -> None:
        self._by_name: dict[str, dict[str | None, Element]] = {}

    def add(self, element: Element, namespace: str | None) -> None:
        self._by_name.setdefault(name_of(element), {}).setdefault(namespace, element)

    def find(self, referrer: Element, qualified_name: str) -> Element | None:
        # Many generators get the prefix wrong, so the namespace only chooses between namesakes.
        candidates = self._by_name.get(qualified_name.strip().rpartition(":")[2])
        if not candidates:
            return None
        first = next(iter(candidates.values()))
        return first if len(candidates) == 1 else candidates.get(namespace_of(referrer, qualified_name), first)

    def __iter__(self) -> Iterator[Element]:
        return (element for namesakes in self._by_name.values() for element in namesakes.values())


def namespace_of(referrer: Element, qualified_name: str) -> str | None:
    return referrer.nsmap.get(qualified_name.strip().rpartition(":")[0] or None)
