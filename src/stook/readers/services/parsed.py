"""What parsing one file leaves behind: plain data, cheap to send between processes."""

from collections.abc import Iterable

from msgspec import Struct

from stook.document import Operation

# Subject, predicate and object. A literal starts with a double quote, and a blank node with "_:".
Triple = tuple[str, str, str]


class Service(Struct, frozen=True):
    """One service, in the same shape whatever its format.

    Attributes:
        key: What tells it from the other services in its file. It goes into the id and never into the features.
    """

    key: str
    name: str
    description: str
    operations: tuple[Operation, ...]
    model: tuple[str, ...] = ()
    grounding: tuple[str, ...] = ()
    messages: tuple[str, ...] = ()


class ServiceFile(Struct, frozen=True):
    """One parsed file.

    Attributes:
        name: The file's path inside the input.
        sort: What the file is counted as if it yields no service.
        services: The services that could be read from this file and the neighbours that it names.
        abstract: Whether those are only interfaces, which need no row if another file builds on them.
        parts: The names of the neighbours that were read along with it.
        missing: References to neighbours that could not be read.
        imports: IRIs of the ontologies that it imports, which any other file may provide.
        provides: IRIs of the ontologies that it is.
        axioms: Its class and property hierarchy.
        statements: Its other RDF statements. OWL-S services are read from those of all files together.
        linked: The RDF neighbours that describe things it mentions, in case they are not inputs themselves.
    """

    name: str
    sort: str = "part of a service"
    services: tuple[Service, ...] = ()
    abstract: bool = False
    parts: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()
    provides: tuple[str, ...] = ()
    axioms: tuple[Triple, ...] = ()
    statements: tuple[Triple, ...] = ()
    linked: tuple["ServiceFile", ...] = ()


def distinct(terms: Iterable[str]) -> tuple[str, ...]:
    """The terms that are not empty, once each, in order."""
    return tuple(filter(None, dict.fromkeys(terms)))
