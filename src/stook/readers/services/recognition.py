"""Tell by its content which format a file is in, and hand it to that format's reader."""

import re
from contextlib import suppress

from stook.errors import UnreadableError
from stook.readers.services.iris import RDF
from stook.readers.services.parsed import ServiceFile
from stook.readers.source import Source

HEAD_BYTES = 4096
_BLOCK_BYTES = 1 << 20

_XML_SUFFIXES = {".wsdl", ".sawsdl", ".owls", ".owl", ".rdf", ".rdfs", ".xsd"}
_SYNTAX_OF_SUFFIX = {".ttl": "turtle", ".n3": "turtle", ".wsml": "wsml", ".yaml": "yaml", ".yml": "yaml"}
SERVICE_SUFFIXES = frozenset({*_XML_SUFFIXES, ".wsml"})
_TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson"}

_XML_PROLOG = rb"(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+"
_XML_ROOT = re.compile(_XML_PROLOG + rb"<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL)
_SERVICE_ROOTS = {b"definitions", b"description", b"schema", b"RDF"}
_JSON_KEY = re.compile(
    rb'"(?:(?:openapi|swagger)"\s*:\s*"?\d|(?:inputSchema|components|definitions|paths|\$defs|info)"\s*:\s*\{'
    rb'|tools"\s*:\s*\[\s*[{\]]|(?:basePath|\$schema|\$ref)"\s*:|type"\s*:\s*"object")'
)
_JSON_TOOL_ARRAY = re.compile(rb'\[\s*\{.*"inputSchema"\s*:\s*\{', re.DOTALL)
_JSON_LINES = re.compile(rb"\{[^\n]*\}\s*\n\s*\{")
_TURTLE = re.compile(rb"(?>\s+|#[^\r\n]*)*+(?:@prefix|@base|PREFIX|BASE)\s+(?:[\w.-]*:\s*)?<")
_WSML = re.compile(
    rb'(?>\s+|//[^\r\n]*|/\*.*?\*/)*+(?:wsmlVariant|namespace\s*\{?|webService|ontology)\s*_"', re.DOTALL
)
_YAML = re.compile(rb"""^["']?(?:openapi|swagger)["']?: +["']?\d""", re.MULTILINE)
_NOT_YAML = re.compile(rb"^(?![\s#%-]|\S+:|$)", re.MULTILINE)
_YAML_KEY = re.compile(rb"^[A-Za-z-]+:\s", re.MULTILINE)
_JSON_OBJECT = re.compile(rb"(?:\[\s*)?\{")
_TELLING_KEYS = {"json": (b'"openapi"', b'"swagger"', b'"inputSchema"'), "yaml": (b"\nopenapi:", b"\nswagger:")}


def may_be_service(source: Source, head: bytes) -> bool:
    """Whether a file, which starts with `head`, is worth giving to `parse_service_file`."""
    return _syntax(source, head) is not None


def parse_service_file(source: Source) -> ServiceFile | None:
    """Parse a service description, an ontology or a schema. Any other file gives None."""
    with source.open() as stream:
        head = stream.read(HEAD_BYTES)
    match _syntax(source, head):
        case "xml":
            return _parse_xml(source)
        case "json" | "yaml":
            return _parse_tree(source)
        case "turtle":
            from stook.readers.services.rdf import read_rdf

            return read_rdf(source)
        case "wsml":
            from stook.readers.services.wsml import read_wsml

            return read_wsml(source)
    return None


def significant(head: bytes) -> bytes:
    """The start of a file without its byte order mark and indent, and with ASCII in UTF-16 made plain."""
    return head[:HEAD_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def is_turtle(head: bytes) -> bool:
    return _TURTLE.match(significant(head)) is not None


def _syntax(source: Source, head: bytes) -> str | None:
    if source.suffix in _TABLE_SUFFIXES:
        return None
    start = significant(head)
    syntax = _syntax_at_a_glance(source.suffix, start)
    if syntax or len(head) < HEAD_BYTES:
        return syntax
    # Keys come in any order, so the telling one may be anywhere in the file.
    syntax = _tree_syntax(start)
    return syntax if syntax and _contains(source, _TELLING_KEYS[syntax]) else None


def _syntax_at_a_glance(suffix: str, start: bytes) -> str | None:
    if start.startswith(b"<") and _SYNTAX_OF_SUFFIX.get(suffix) != "turtle":
        return _markup_syntax(suffix, start)
    if start.startswith(b"{") and suffix not in _SYNTAX_OF_SUFFIX:
        return "json" if _JSON_KEY.search(start) and not _JSON_LINES.match(start) else None
    if _JSON_TOOL_ARRAY.match(start):
        return "json"
    if _TURTLE.match(start):
        return "turtle"
    if _WSML.match(start):
        return "wsml"
    # Prose may quote an OpenAPI document, so the version must come before any line that is not YAML.
    if (version := _YAML.search(start)) and not _NOT_YAML.search(start, 0, version.start()):
        return "yaml"
    return "xml" if suffix in _XML_SUFFIXES else _SYNTAX_OF_SUFFIX.get(suffix)


def _tree_syntax(start: bytes) -> str | None:
    if _JSON_OBJECT.match(start):
        return None if _JSON_LINES.match(start) else "json"
    whole_lines = start.rpartition(b"\n")[0]
    return "yaml" if not _NOT_YAML.search(whole_lines) and _YAML_KEY.search(start) else None


def _contains(source: Source, keys: tuple[bytes, ...]) -> bool:
    window, overlap = b"", max(map(len, keys))
    with source.open() as stream, suppress(EOFError):  # A file that is cut short is for its reader to report.
        while block := stream.read(_BLOCK_BYTES):
            window = window[-overlap:] + block.replace(b"\0", b"")
            if any(key in window for key in keys):
                return True
    return False


def _markup_syntax(suffix: str, start: bytes) -> str | None:
    claimed = suffix in SERVICE_SUFFIXES
    root = _XML_ROOT.match(start)
    if root is None:  # a licence or a list of entities can fill the whole head
        return "xml" if claimed or suffix == ".xml" or b"<!ENTITY" in start else None
    return "xml" if claimed or root[1] in _SERVICE_ROOTS else None


def _parse_xml(source: Source) -> ServiceFile | None:
    from stook.readers.services import wsdl, xml, xsd

    root = xml.parse_xml(source)
    namespace, tag = xml.split_tag(root)
    if namespace == RDF or root.get(f"{{{RDF}}}about") is not None:
        from stook.readers.services.rdf import read_rdf

        return read_rdf(source, root)
    if wsdl.is_wsdl(root):
        return wsdl.read_wsdl(source, root)
    if xsd.is_schema(root):
        return ServiceFile(source.name, "schema")
    if source.suffix in _XML_SUFFIXES:
        raise UnreadableError(f"it is XML, but its root <{tag}> is not that of WSDL, RDF/XML or XML Schema")
    return None


def _parse_tree(source: Source) -> ServiceFile | None:
    from stook.readers.services import json_schema, mcp, openapi, trees

    try:
        tree = trees.parse_tree(source)
    except UnreadableError:
        # A broken file of some other kind is left to the reader for that kind.
        with source.open() as stream:
            if re.search(rb"""\b(openapi|swagger|inputSchema|paths)["']?\s*:""", significant(stream.read(HEAD_BYTES))):
                raise
        return None
    if openapi.is_openapi(tree):
        return openapi.read_openapi(source, tree)
    if (listing := mcp.find_listing(tree)) is not None:
        return mcp.read_mcp(source, listing)
    return ServiceFile(source.name, "schema") if json_schema.is_schema(tree) else None
