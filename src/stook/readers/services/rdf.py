"""RDF files, reduced to the triples that the hierarchy and OWL-S need."""

import posixpath
from collections.abc import Iterator
from urllib.parse import urlsplit

from msgspec.structs import replace

from stook.readers.services.iris import OWL, RDF, RDFS, document_of, is_blank, is_literal, is_owls, local_name
from stook.readers.services.neighbours import Neighbours
from stook.readers.services.ontology import AXIOM_PREDICATES, SET_PREDICATES
from stook.readers.services.parsed import ServiceFile, Triple, distinct
from stook.readers.services.triples import read_triples
from stook.readers.services.xml import Element
from stook.readers.source import Source

_SCHEMA_TYPES = {RDFS + "Class", RDF + "Property"} | {
    OWL + name
    for name in ("Ontology", "Class", "Restriction", "ObjectProperty", "DatatypeProperty", "AnnotationProperty")
}
_LINKS = {"presents", "describedBy", "supports", "has_process", "hasProcess", "process", "hasInput", "hasOutput"}


def read_rdf(source: Source, root: Element | None = None) -> ServiceFile | None:
    """RDF that is neither an ontology nor OWL-S gives None."""
    file = _reduce(source, root)
    if not (file.statements or file.sort == "ontology"):
        return None
    neighbours = Neighbours(source, file, _reduce)
    reached = {source.name: file}
    pending = [(source, file)]
    for referrer, content in pending:
        for reference in _references_to_parts(content):
            neighbour = neighbours.follow(referrer, reference)
            if neighbour and neighbour[0].name not in reached:
                reached[neighbour[0].name] = neighbour[1]
                pending.append(neighbour)
    return replace(file, linked=tuple(reached.values())[1:], parts=neighbours.names)


def _reduce(source: Source, root: Element | None = None) -> ServiceFile:
    triples = read_triples(source, root)
    schema = {subject for subject, predicate, value in triples if predicate == RDF + "type" and value in _SCHEMA_TYPES}
    names = [subject for subject, _, value in triples if value == OWL + "Ontology" and not is_blank(subject)]
    versions = [value for _, predicate, value in triples if predicate == OWL + "versionIRI"]
    imports = distinct(value for _, predicate, value in triples if predicate == OWL + "imports")
    statements = [triple for triple in triples if triple[0] not in schema and triple[1] not in AXIOM_PREDICATES]
    # A service written wholly in someone's extension of OWL-S shows itself only by importing that extension.
    may_be_owls = imports or any(is_owls(predicate) or is_owls(value) for _, predicate, value in statements)
    axioms = tuple(_axioms(triples))
    return ServiceFile(
        source.name,
        sort="ontology" if schema or axioms else "RDF data file",
        imports=imports,
        provides=distinct(names + versions),
        axioms=axioms,
        statements=tuple(statements) if may_be_owls else (),
    )


def _axioms(triples: list[Triple]) -> Iterator[Triple]:
    """The hierarchy, with each intersection or union given as one triple for each of its members."""
    firsts = {subject: value for subject, predicate, value in triples if predicate == RDF + "first"}
    rests = {subject: value for subject, predicate, value in triples if predicate == RDF + "rest"}
    for subject, predicate, value in triples:
        if predicate in SET_PREDICATES:
            cells = set()
            while value in firsts and value not in cells:
                cells.add(value)
                yield subject, predicate, firsts[value]
                value = rests.get(value, "")
        elif predicate in AXIOM_PREDICATES and not is_literal(value):
            yield subject, predicate, value


def _references_to_parts(file: ServiceFile) -> Iterator[str]:
    """Relative references to the documents that should describe what this one only points at."""
    described = {subject for subject, _, _ in file.statements}
    for subject, predicate, value in file.statements:
        if value not in described and "#" in value and is_owls(predicate) and local_name(predicate) in _LINKS:
            here, there = urlsplit(file.provides[0] if file.provides else subject), urlsplit(document_of(value))
            if here[:2] == there[:2] and here.path != there.path and here.path.startswith("/"):
                yield posixpath.relpath("/" + there.path.lstrip("/"), posixpath.dirname(here.path))
