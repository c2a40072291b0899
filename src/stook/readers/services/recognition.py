"""Tell by its content, and without parsing it, whether a file may describe a service, and in which syntax."""

import re
from contextlib import suppress
from enum import Enum

from stook.readers.source import Source


class Syntax(Enum):
    XML = "XML"
    JSON = "JSON"
    YAML = "YAML"
    TURTLE = "Turtle"
    JSON_LD = "JSON-LD"
    WSML = "WSML"
    OWL_FUNCTIONAL = "OWL's functional syntax"
    OWL_MANCHESTER = "OWL's Manchester syntax"


_HEAD_BYTES = 4096
_BLOCK_BYTES = 1 << 20

XML_SUFFIXES = frozenset({".wsdl", ".sawsdl", ".owls", ".owl", ".owx", ".rdf", ".rdfs", ".xsd"})
SERVICE_SUFFIXES = XML_SUFFIXES | {".wsml"}
_SYNTAX_OF_SUFFIX = {
    **dict.fromkeys([".ttl", ".n3", ".nt"], Syntax.TURTLE),
    **dict.fromkeys([".yaml", ".yml"], Syntax.YAML),
    ".wsml": Syntax.WSML,
}
_TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson"}

_XML_PROLOG = rb"(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+"
_XML_ROOT = re.compile(_XML_PROLOG + rb"<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL)
_SERVICE_ROOTS = {b"definitions", b"description", b"schema", b"RDF", b"Ontology"}
_JSON_KEY = re.compile(
    rb'"(?:(?:openapi|swagger|swaggerVersion|asyncapi)"\s*:\s*"?\d|(?:input_?[Ss]chema|components|definitions|paths|\$defs|info)"\s*:\s*\{'
    rb'|tools"\s*:\s*\[\s*[{\]]|(?:basePath|\$schema|\$ref)"\s*:|type"\s*:\s*"object")'
)
_JSON_TOOL_ARRAY = re.compile(rb'\[\s*\{.*"input_?[Ss]chema"\s*:\s*\{', re.DOTALL)
_JSON_LINES = re.compile(rb"\{[^\n]*\}\s*\n\s*\{")
_JSON_LD = re.compile(rb'(?:\[\s*)?\{\s*"@(?:context|graph|id|type)"')
_COMMENTS = rb"(?>\s+|#[^\r\n]*)*+"
_OPENINGS = {
    # A directive, or the two IRIs that a line of N-Triples starts with.
    Syntax.TURTLE: re.compile(
        _COMMENTS + rb"(?:(?:@prefix|@base|PREFIX|BASE)\s+(?:[\w.-]*:\s*)?<|(?:<\w+:/[^\s<>]+> +){2}[<\"_])"
    ),
    Syntax.OWL_FUNCTIONAL: re.compile(_COMMENTS + rb"(?:Prefix\s*\(\s*[\w.-]*:\s*=|Ontology\s*\()\s*<"),
    Syntax.OWL_MANCHESTER: re.compile(_COMMENTS + rb"Prefix:\s*[\w.-]*:\s*<"),
    Syntax.WSML: re.compile(
        rb'(?>\s+|//[^\r\n]*|/\*.*?\*/)*+(?:wsmlVariant|namespace\s*\{?|webService|ontology)\s*_"', re.DOTALL
    ),
}
_YAML = re.compile(rb"""^["']?(?:openapi|swagger)["']?: +["']?\d""", re.MULTILINE)
_NOT_YAML = re.compile(rb"^(?![\s#%-]|\S+:|$)", re.MULTILINE)
_YAML_KEY = re.compile(rb"^[A-Za-z-]+:\s", re.MULTILINE)
_JSON_OBJECT = re.compile(rb"(?:\[\s*)?\{")
_API_KEY = re.compile(rb"""\b(openapi|swagger|input_?[Ss]chema|paths)["']?\s*:""")
_TELLING_KEYS = {
    Syntax.JSON: (b'"openapi"', b'"swagger"', b'"inputSchema"', b'"input_schema"'),
    Syntax.YAML: (b"\nopenapi:", b"\nswagger:"),
    # Most JSON-LD is records, such as products or articles, and is left to be read as a table.
    Syntax.JSON_LD: (b'subClassOf"', b'subPropertyOf"', b"owl:Ontology", b"owl#Ontology", b"/Service.owl#"),
}


def may_be_service(source: Source, head: bytes) -> bool:
    """Whether a file, which starts with `head`, is worth giving to `parse_service_file`."""
    return _syntax(source, head) is not None


def syntax_of(source: Source) -> Syntax | None:
    return _syntax(source, _head(source))


def claims_to_be_api(source: Source, syntax: Syntax) -> bool:
    """Whether JSON or YAML that does not parse was meant to describe a service."""
    return _API_KEY.search(_significant(_head(source))) is not None or _has_telling_key(source, syntax)


def _head(source: Source) -> bytes:
    with source.open() as stream:
        return stream.read(_HEAD_BYTES)


def _significant(head: bytes) -> bytes:
    """The start of a file without its byte order mark and indent, and with ASCII in UTF-16 made plain."""
    return head[:_HEAD_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def _syntax(source: Source, head: bytes) -> Syntax | None:
    if source.suffix in _TABLE_SUFFIXES:
        return None
    start = _significant(head)
    if _JSON_LD.match(start) and not _JSON_LINES.match(start) and _has_telling_key(source, Syntax.JSON_LD):
        return Syntax.JSON_LD
    syntax = _syntax_at_a_glance(source.suffix, start)
    if syntax or len(head) < _HEAD_BYTES:
        return syntax
    # Keys come in any order, so the telling one may be anywhere in the file.
    syntax = _tree_syntax(start)
    return syntax if syntax and _has_telling_key(source, syntax) else None


def _syntax_at_a_glance(suffix: str, start: bytes) -> Syntax | None:
    for syntax, opening in _OPENINGS.items():
        if opening.match(start):
            return syntax
    if start.startswith(b"<") and _SYNTAX_OF_SUFFIX.get(suffix) is not Syntax.TURTLE:
        return Syntax.XML if _may_be_service_xml(suffix, start) else None
    if start.startswith(b"{") and suffix not in _SYNTAX_OF_SUFFIX:
        return Syntax.JSON if _JSON_KEY.search(start) and not _JSON_LINES.match(start) else None
    if _JSON_TOOL_ARRAY.match(start):
        return Syntax.JSON
    # Prose may quote an OpenAPI document, so the version must come before any line that is not YAML.
    if (version := _YAML.search(start)) and not _NOT_YAML.search(start, 0, version.start()):
        return Syntax.YAML
    return Syntax.XML if suffix in XML_SUFFIXES else _SYNTAX_OF_SUFFIX.get(suffix)


def _may_be_service_xml(suffix: str, start: bytes) -> bool:
    if suffix in SERVICE_SUFFIXES:
        return True
    root = _XML_ROOT.match(start)
    # A licence or a list of entities can fill the whole head.
    return root[1] in _SERVICE_ROOTS if root else suffix == ".xml" or b"<!ENTITY" in start


def _tree_syntax(start: bytes) -> Syntax | None:
    if _JSON_OBJECT.match(start):
        return None if _JSON_LINES.match(start) else Syntax.JSON
    whole_lines = start.rpartition(b"\n")[0]
    return Syntax.YAML if not _NOT_YAML.search(whole_lines) and _YAML_KEY.search(start) else None


def _has_telling_key(source: Source, syntax: Syntax) -> bool:
    keys = _TELLING_KEYS[syntax]
    window, overlap = b"", max(map(len, keys))
    with source.open() as stream, suppress(EOFError):  # A file that is cut short is for its reader to report.
        while block := stream.read(_BLOCK_BYTES):
            window = window[-overlap:] + block.replace(b"\0", b"")
            if any(key in window for key in keys):
                return True
    return False
