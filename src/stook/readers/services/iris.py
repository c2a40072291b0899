"""The parts of an IRI, and which IRIs belong to standard vocabularies."""

import re
from functools import lru_cache
from urllib.parse import unquote

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"

# Every version and mirror of OWL-S has namespaces of its own, but they all keep these file names.
_OWLS_DOCUMENT = re.compile(
    r"/(Service|Profile|Process|Grounding|Expression|ObjectList|ActorDefault|ServiceParameter|ServiceCategory"
    r"|ProfileAdditionalParameters|ProfileDeprecatedElements)\.(owl|daml|ttl)(#|$)"
)
# Not all of w3.org and daml.org: they also host ontologies of time, places, wine and flights, whose classes are types.
_STANDARD = re.compile(
    r"https?://(www\.)?(schemas\.xmlsoap\.org/|daml\.org/(rules/|services/.*/swrlx\.owl)"
    r"|w3\.org/(XML/|[\d/]*(22-rdf-syntax-ns|rdf-schema|owl|swrlb?|XMLSchema|xml\.xsd|soap-en)|ns/(wsdl|sawsdl)))"
)


def local_name(iri: str) -> str:
    """`Book` for `http://example.org/books#Book`, `http://example.org/Book` or `books:Book`."""
    iri = iri.strip().rstrip("#/")
    return unquote(iri[max(iri.rfind("#"), iri.rfind("/"), iri.rfind(":")) + 1 :])


def document_of(iri: str) -> str:
    return iri.partition("#")[0]


@lru_cache(maxsize=4096)
def is_owls(iri: str) -> bool:
    return _OWLS_DOCUMENT.search(iri) is not None


def is_standard(iri: str) -> bool:
    """Whether this is a term or a document of RDF, OWL, SWRL, XML Schema, SOAP or OWL-S."""
    return is_owls(iri) or _STANDARD.match(iri) is not None


def blank(label: int | str, file_name: str) -> str:
    return f"_:{label} {file_name}"


def literal(text: str) -> str:
    return '"' + text.strip()


def is_blank(node: str) -> bool:
    return node.startswith("_:")


def is_literal(node: str) -> bool:
    return node.startswith('"')
