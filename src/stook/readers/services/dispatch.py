"""Hand a file to the reader for its format. No parser is imported until a file needs it."""

from stook.errors import UnreadableError
from stook.readers.services.iris import OWL, RDF
from stook.readers.services.parsed import ServiceFile
from stook.readers.services.recognition import XML_SUFFIXES, Syntax, claims_to_be_api, syntax_of
from stook.readers.source import Source

# The key that gives a format's version. Unless they are named, these pass for schemas or tables.
_UNREAD_FORMATS = {"asyncapi": "AsyncAPI", "swaggerVersion": "Swagger 1"}


def parse_service_file(source: Source) -> ServiceFile | None:
    """Parse a service description, an ontology or a schema. Any other file gives None."""
    match syntax := syntax_of(source):
        case Syntax.XML:
            return _parse_xml(source)
        case Syntax.JSON | Syntax.YAML:
            return _parse_tree(source, syntax)
        case Syntax.TURTLE | Syntax.JSON_LD:
            from stook.readers.services.rdf import read_rdf

            return read_rdf(source)
        case Syntax.WSML:
            from stook.readers.services.wsml import read_wsml

            return read_wsml(source)
        case Syntax.OWL_FUNCTIONAL | Syntax.OWL_MANCHESTER:
            raise UnreadableError(f"it is in {syntax.value}, which is not read; save it as RDF/XML or Turtle")
    return None


def _parse_xml(source: Source) -> ServiceFile | None:
    from stook.readers.services import wsdl, xml, xsd

    root = xml.parse_xml(source)
    namespace, tag = xml.split_tag(root)
    if namespace in (RDF, OWL) or root.get(f"{{{RDF}}}about") is not None:
        from stook.readers.services.rdf import read_rdf

        return read_rdf(source, root)
    if wsdl.is_wsdl(root):
        return wsdl.read_wsdl(source, root)
    if xsd.is_schema(root):
        return ServiceFile(source.name, "schema")
    if source.suffix in XML_SUFFIXES:
        raise UnreadableError(f"it is XML, but its root <{tag}> is not that of WSDL, RDF/XML, OWL/XML or XML Schema")
    return None


def _parse_tree(source: Source, syntax: Syntax) -> ServiceFile | None:
    from stook.readers.services import json_schema, mcp, openapi, trees

    try:
        tree = trees.parse_tree(source)
    except UnreadableError:
        if claims_to_be_api(source, syntax):
            raise
        return None  # A broken file of some other kind is left to the reader for that kind.
    # YAML of several documents comes as a list, and a stray "---" is enough to make a second.
    documents = trees.sequence(tree) if syntax is Syntax.YAML else []
    apis = [document for document in documents or [tree] if openapi.is_openapi(document)]
    if len(apis) > 1:
        raise UnreadableError(f"it holds {len(apis)} OpenAPI documents; give each a file of its own")
    if apis:
        return openapi.read_openapi(source, apis[0])
    if (listing := mcp.find_listing(tree)) is not None:
        return mcp.read_mcp(source, listing)
    for key, format in _UNREAD_FORMATS.items():
        if trees.text(trees.mapping(tree).get(key))[:1].isdigit():
            raise UnreadableError(f"it is {format}, which is not read")
    return ServiceFile(source.name, "schema") if json_schema.is_schema(tree) else None
