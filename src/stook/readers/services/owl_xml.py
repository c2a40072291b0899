"""OWL/XML, which Protégé saves, as the triples that the same ontology has in RDF.

Only what Stook uses is mapped: imports, the hierarchy, and facts about individuals.
"""

from urllib.parse import urljoin

from stook.readers.services.iris import OWL, RDF, RDFS, blank, literal
from stook.readers.services.parsed import Triple
from stook.readers.services.xml import Element, children, split_tag

# Axioms that relate their first operand to each of the others.
_RELATIONS = {
    "SubClassOf": RDFS + "subClassOf",
    "SubObjectPropertyOf": RDFS + "subPropertyOf",
    "SubDataPropertyOf": RDFS + "subPropertyOf",
    "EquivalentClasses": OWL + "equivalentClass",
    "EquivalentObjectProperties": OWL + "equivalentProperty",
    "EquivalentDataProperties": OWL + "equivalentProperty",
    "InverseObjectProperties": OWL + "inverseOf",
}
_FACTS = {"ObjectPropertyAssertion", "DataPropertyAssertion", "AnnotationAssertion"}
_SETS = {"ObjectIntersectionOf": OWL + "intersectionOf", "ObjectUnionOf": OWL + "unionOf"}


def owl_xml_triples(root: Element, file_name: str, base: str) -> list[Triple]:
    return _Translation(root, file_name, base).triples


class _Translation:
    def __init__(self, root: Element, file_name: str, base: str) -> None:
        self._file_name = file_name
        self._blanks = 0
        self._base = root.base or root.get("ontologyIRI") or base
        self._prefixes = {prefix.get("name", ""): prefix.get("IRI", "") for prefix in children(root, "Prefix")}
        ontology = root.get("ontologyIRI") or self._base
        self.triples = [(ontology, RDF + "type", OWL + "Ontology")]
        self.triples += [(ontology, OWL + "imports", (link.text or "").strip()) for link in children(root, "Import")]
        if version := root.get("versionIRI"):
            self.triples.append((ontology, OWL + "versionIRI", version))
        for axiom in root:
            self.triples += self._axiom(axiom)

    def _axiom(self, axiom: Element) -> list[Triple]:
        kind = split_tag(axiom)[1]
        match [self._term(operand) for operand in axiom if operand.tag != f"{{{OWL}}}Annotation"]:
            case [first, *others] if kind in _RELATIONS:
                return [(first, _RELATIONS[kind], other) for other in others]
            case [whole, *parts] if kind == "DisjointUnion":
                return [(whole, OWL + "disjointUnionOf", self._list(parts))]
            case [category, individual] if kind == "ClassAssertion":
                return [(individual, RDF + "type", category)]
            case [predicate, subject, value] if kind in _FACTS:
                return [(subject, predicate, value)]
        return []

    def _term(self, element: Element) -> str:
        kind, content = split_tag(element)[1], (element.text or "").strip()
        if kind == "Literal":
            return literal(content)
        if (reference := content if kind == "IRI" else element.get("IRI")) is not None:
            return self._resolved(reference)
        if abbreviated := content if kind == "AbbreviatedIRI" else element.get("abbreviatedIRI"):
            prefix, _, name = abbreviated.rpartition(":")
            return self._prefixes.get(prefix, prefix + ":") + name
        if label := element.get("nodeID"):
            return blank(label, self._file_name)
        node = self._blank()
        if kind in _SETS:
            self.triples.append((node, _SETS[kind], self._list([self._term(member) for member in element])))
        elif kind == "ObjectInverseOf":
            self.triples += [(node, OWL + "inverseOf", self._term(inverse)) for inverse in element]
        return node

    def _resolved(self, reference: str) -> str:
        # Protégé makes an IRI relative by cutting the base off its front, which is not quite what the standard undoes.
        is_cut = reference.startswith(("#", "/")) or (self._base.endswith("#") and ":" not in reference)
        return self._base + reference if is_cut else urljoin(self._base, reference)

    def _list(self, members: list[str]) -> str:
        rest = RDF + "nil"
        for member in reversed(members):
            cell = self._blank()
            self.triples += [(cell, RDF + "first", member), (cell, RDF + "rest", rest)]
            rest = cell
        return rest

    def _blank(self) -> str:
        self._blanks += 1
        return blank(self._blanks, self._file_name)
