"""The triples of an RDF file, whichever syntax it is in."""

import codecs
from urllib.parse import quote

import pyoxigraph
from lxml import etree

from stook.errors import UnreadableError
from stook.readers.services.iris import OWL, RDF, blank, literal
from stook.readers.services.owl_xml import owl_xml_triples
from stook.readers.services.parsed import Triple
from stook.readers.services.recognition import Syntax, syntax_of
from stook.readers.services.xml import Element, parse_xml, split_tag
from stook.readers.source import Source

_TEXT_FORMATS = {Syntax.TURTLE: pyoxigraph.RdfFormat.TURTLE, Syntax.JSON_LD: pyoxigraph.RdfFormat.JSON_LD}

# The first RDF standard wrote these without a namespace, and RDF/XML still allows that.
_BARE_ATTRIBUTES = ("about", "ID", "resource", "parseType")
_WITH_BARE_ATTRIBUTES = "//*[(@about or @ID or @resource or @parseType) and not(ancestor::*[@rdf:parseType='Literal'])]"
# On a property element, rdf:ID would name the statement instead.
_NODES_WITH_ID = "//*[@rdf:ID][not(@rdf:resource or @rdf:datatype or @rdf:parseType)]"
_EMPTY_LITERALS = "//*[@rdf:parseType='Literal'][not(*) and not(normalize-space())]"


def read_triples(source: Source, root: Element | None = None) -> list[Triple]:
    """`root` spares the parsing of XML that has been parsed already."""
    base = "file:///" + quote(source.name)
    if root is None:
        syntax = syntax_of(source)
        if syntax in _TEXT_FORMATS:
            return _parse(source.read().removeprefix(codecs.BOM_UTF8), _TEXT_FORMATS[syntax], source.name, base)
        root = parse_xml(source)
    if split_tag(root) == (OWL, "Ontology") and root.get(f"{{{RDF}}}about") is None:
        return owl_xml_triples(root, source.name, base)
    # Written out again, the document is in UTF-8 and has its entities expanded.
    try:
        return _parse(etree.tostring(root, encoding="utf-8"), pyoxigraph.RdfFormat.RDF_XML, source.name, base)
    except UnreadableError:
        _rewrite_refused_forms(root)
        return _parse(etree.tostring(root, encoding="utf-8"), pyoxigraph.RdfFormat.RDF_XML, source.name, base)


def _parse(content: bytes, format: pyoxigraph.RdfFormat, file_name: str, base: str) -> list[Triple]:
    names: dict[object, str] = {}

    def name(term: object) -> str:
        # Equal terms share one string, which pickle then sends once. Blank nodes get names that repeat between runs.
        known = names.get(term)
        if known is None:
            if isinstance(term, pyoxigraph.NamedNode):
                known = term.value
            elif isinstance(term, pyoxigraph.Literal):
                known = literal(term.value)
            else:
                known = blank(len(names), file_name)
            names[term] = known
        return known

    try:
        quads = pyoxigraph.parse(content, format, base_iri=base, lenient=True)
        return [(name(quad.subject), name(quad.predicate), name(quad.object)) for quad in quads]
    except SyntaxError as error:
        if "LoadDocumentCallback" in error.msg:
            raise UnreadableError("its JSON-LD @context is in another file; copy the context into it") from error
        raise UnreadableError(f"it is not valid {format.name}: {error.msg}") from error


def _rewrite_refused_forms(root: Element) -> None:
    """Put another way what other RDF/XML parsers accept and pyoxigraph does not."""
    for element in _select(root, _WITH_BARE_ATTRIBUTES):
        for name in _BARE_ATTRIBUTES:
            if name in element.attrib:
                element.set(f"{{{RDF}}}{name}", element.attrib.pop(name, ""))
    for element in _select(root, _NODES_WITH_ID):  # An rdf:ID may not start with a digit, but many do.
        element.set(f"{{{RDF}}}about", "#" + str(element.attrib.pop(f"{{{RDF}}}ID", "")))
    for element in _select(root, _EMPTY_LITERALS):
        del element.attrib[f"{{{RDF}}}parseType"]


def _select(root: Element, path: str) -> list[Element]:
    return root.xpath(path, namespaces={"rdf": RDF})  # type: ignore[return-value]
