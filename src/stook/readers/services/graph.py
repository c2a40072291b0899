"""The RDF statements of all files as one graph, in the terms of OWL-S whichever version or extension they use."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import takewhile

from stook.readers.services.iris import RDF, document_of, is_standard, local_name
from stook.readers.services.ontology import Hierarchy, Term
from stook.readers.services.parsed import ServiceFile

# The position of the file that describes a thing, and its IRI. The IRI alone will not do: people start a new service
# by copying an old one, base URI and all.
Node = tuple[int, str]

# OWL-S states these itself, but its files are seldom at hand.
_INVERSES = {
    "presentedBy": "presents",
    "isPresentedBy": "presents",
    "describes": "describedBy",
    "supportedBy": "supports",
    "isSupportedBy": "supports",
    "realizes": "realizedBy",
    "collapsesTo": "expandsTo",
}
_SYNONYMS = {"isDescribedBy": "describedBy", "has_process": "hasProcess"}


class Graph:
    def __init__(self, files: Sequence[ServiceFile], hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._meanings = cache(self._find_meanings)
        self._edges: dict[Node, dict[str, list[Node]]] = {}
        homes = _Homes(files)
        for position, file in enumerate(files):
            nodes = homes.nodes_of(position)
            for subject, predicate, value in file.statements:
                for term, inverted in self._meanings(predicate):
                    start, end = (nodes[value], nodes[subject]) if inverted else (nodes[subject], nodes[value])
                    self._edges.setdefault(start, {}).setdefault(term, []).append(end)

    def __iter__(self) -> Iterator[Node]:
        return iter(self._edges)

    def __contains__(self, node: Node) -> bool:
        return node in self._edges

    def values(self, nodes: Iterable[Node], *terms: str) -> list[Node]:
        """What these properties lead to from these nodes, once each."""
        found = [
            value
            for node in nodes
            if (edges := self._edges.get(node))
            for term in terms
            for value in edges.get(term, ())
        ]
        return list(dict.fromkeys(found)) if len(found) > 1 else found

    def texts(self, nodes: Iterable[Node], *terms: str) -> list[str]:
        """The values as text, whether IRIs or literals: OWL-S 1.0 gives a type as one, and 1.1 as the other."""
        return [text for _, value in self.values(nodes, *terms) if (text := value.removeprefix('"'))]

    def kinds(self, node: Node) -> list[str]:
        """The standard classes that a node belongs to, directly or through subclasses."""
        types = self._edges.get(node, {}).get("type", ())
        return [term for _, iri in types for term, _ in self._meanings(iri)]

    def reach(self, nodes: Iterable[Node], *terms: str) -> list[Node]:
        """These nodes and all that these properties lead to, depth first, which is the order of a list's items."""
        reached: dict[Node, None] = {}
        pending = list(nodes)[::-1]
        while pending:
            node = pending.pop()
            if node not in reached:
                reached[node] = None
                pending += reversed(self.values([node], *terms))
        return list(reached)

    def _find_meanings(self, iri: str) -> list[Term]:
        """The standard terms that a class or property is a case of, and whether each is to be read backwards."""
        terms = [(iri, False)] if is_standard(iri) else self._hierarchy.nearest(iri, lambda term: is_standard(term[0]))
        meanings = []
        for standard, inverted in terms:
            name = local_name(standard)
            meanings.append((_INVERSES.get(name) or _SYNONYMS.get(name, name), inverted != (name in _INVERSES)))
        return meanings


class _Homes:
    """Decides which file an IRI belongs to, from the point of view of a file that mentions it."""

    def __init__(self, files: Sequence[ServiceFile]) -> None:
        self._files = files
        self._declaring: defaultdict[str, list[int]] = defaultdict(list)
        self._describing: defaultdict[str, list[int]] = defaultdict(list)
        self._own_documents: list[set[str]] = []
        for position, file in enumerate(files):
            typed = {subject for subject, predicate, _ in file.statements if predicate == RDF + "type"}
            declared = [subject for subject in typed if document_of(subject) not in file.imports]
            for subject in declared:
                self._declaring[subject].append(position)
            for subject in {subject for subject, _, _ in file.statements}:
                self._describing[subject].append(position)
            self._own_documents.append(set(map(document_of, declared)))

    def nodes_of(self, position: int) -> dict[str, Node]:
        mentioned = {iri for subject, _, value in self._files[position].statements for iri in (subject, value)}
        return {iri: (self._home(iri, position), iri) for iri in mentioned}

    def _home(self, iri: str, position: int) -> int:
        candidates = self._declaring.get(iri) or self._describing.get(iri)
        # A dangling "#name" is this file's slip, not a pointer into a copy of it.
        if not candidates or document_of(iri) in self._own_documents[position] or position in candidates:
            return position
        name = self._files[position].name
        names = {self._files[candidate].name: candidate for candidate in candidates}
        return names[min(names, key=lambda other: (-_shared_folders(name, other), other))]


def _shared_folders(path: str, other: str) -> int:
    pairs = zip(path.split("/"), other.split("/"), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
