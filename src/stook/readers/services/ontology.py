"""The class and property hierarchy that ontologies state, and what follows from their inverses."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from stook.readers.services.iris import OWL, RDFS, is_blank, is_owls, local_name
from stook.readers.services.parsed import Triple

SUBCLASS, SUBPROPERTY = RDFS + "subClassOf", RDFS + "subPropertyOf"
_EQUIVALENT_CLASS, _EQUIVALENT_PROPERTY = OWL + "equivalentClass", OWL + "equivalentProperty"
_INVERSE, _INTERSECTION = OWL + "inverseOf", OWL + "intersectionOf"
_UNIONS = frozenset({OWL + "unionOf", OWL + "disjointUnionOf"})
SET_PREDICATES = _UNIONS | {_INTERSECTION}
AXIOM_PREDICATES = SET_PREDICATES | {SUBCLASS, SUBPROPERTY, _EQUIVALENT_CLASS, _EQUIVALENT_PROPERTY, _INVERSE}

_EVERYTHING = {OWL + "Thing", RDFS + "Resource", OWL + "topObjectProperty", OWL + "topDataProperty"}

# An IRI, and whether it stands for that property's inverse. With inverses as nodes, inference is only reachability.
Term = tuple[str, bool]


class Hierarchy:
    def __init__(self, axioms: Iterable[Triple]) -> None:
        self._parents: defaultdict[Term, list[Term]] = defaultdict(list)
        for subject, predicate, value in axioms:
            is_property = predicate in (SUBPROPERTY, _EQUIVALENT_PROPERTY, _INVERSE)
            for inverted in (False, True) if is_property else (False,):
                left, right = (subject, inverted), (value, inverted != (predicate == _INVERSE))
                if predicate not in _UNIONS:
                    self._parents[left].append(right)
                if predicate not in (SUBCLASS, SUBPROPERTY, _INTERSECTION):
                    self._parents[right].append(left)

    def nearest(self, iri: str, is_wanted: Callable[[Term], bool]) -> list[Term]:
        """The first wanted term on each path upwards from a class or property."""
        pending = [(iri, False)]
        seen = set(pending)
        wanted: list[Term] = []
        for term in pending:
            for parent in self._parents.get(term, ()):
                if parent not in seen:
                    seen.add(parent)
                    (wanted if is_wanted(parent) else pending).append(parent)
        return wanted

    def broader(self) -> Iterator[tuple[str, str]]:
        """Each name with each name directly above or equivalent to it."""
        for term in self._parents:
            # The terms of OWL-S are not types of parameters, but `Process` and `Result` would be taken for some.
            if _is_named(term) and not is_owls(term[0]) and term[0] not in _EVERYTHING:
                name = local_name(term[0])
                for iri, _ in self.nearest(term[0], _is_named):
                    if iri not in _EVERYTHING and local_name(iri) != name:
                        yield name, local_name(iri)


def _is_named(term: Term) -> bool:
    iri, inverted = term
    return not inverted and not is_blank(iri)
