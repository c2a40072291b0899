"""WSML, the language of WSMO: web services, and the hierarchies of its ontologies.

Published WSML mixes the syntax of many drafts, so this reads by keywords rather than by one grammar.
"""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from stook.document import Operation
from stook.errors import UnreadableError
from stook.readers.services.iris import is_standard, local_name
from stook.readers.services.ontology import SUBCLASS, SUBPROPERTY
from stook.readers.services.parsed import Service, ServiceFile, Triple, distinct
from stook.readers.services.prose import joined
from stook.readers.source import Source
from stook.readers.text import decode

Tokens = list[str]

_TOKEN = re.compile(
    r"""//[^\r\n]*|/\*.*?\*/|_string\s*\((?=\s*")|(_?"(?:[^"\\]|\\.)*"|https?://[^\s,{}]+|\??\w[\w-]*(?:[#:]\w[\w-]*)?|\\?\S)""",
    re.DOTALL,
)
_SERVICES = {"webService", "webservice"}
_DEFINITIONS = _SERVICES | {"ontology", "goal", "ooMediator", "ggMediator", "wgMediator", "wwMediator"}
_SECTIONS = {"capability", "precondition", "postcondition", "assumption", "effect", "interface"}
_MODES = {"in", "out", "shared", "static", "controlled"}
_ANNOTATIONS = {
    "nfp": "endnfp",
    "nonFunctionalProperties": "endNonFunctionalProperties",
    "annotations": "endAnnotations",
}
_HAS_VALUE = {"hasValue", "hasValues"}
# A keyword next to one of these is a name that happens to be spelt like it.
_OPERATORS = _HAS_VALUE | {"memberOf", "ofType", "impliesType", "subConceptOf", "concept"}
_KEYWORDS = _SECTIONS | set(_ANNOTATIONS) | {"importsOntology", "usesMediator", "sharedVariables"}


def read_wsml(source: Source) -> ServiceFile:
    tokens = _tokens(decode(source.read()))
    definitions = _split(tokens, _DEFINITIONS)[1:]
    if not definitions and {*_SECTIONS, "wsmlVariant", "definedBy"}.isdisjoint(tokens):
        raise UnreadableError("it holds no WSML definitions")
    ontologies = [definition for definition in definitions if definition[0] == "ontology"]
    return ServiceFile(
        source.name,
        sort="ontology" if ontologies else "WSML goal, mediator or fragment",
        services=tuple(_service(definition) for definition in definitions if definition[0] in _SERVICES),
        imports=distinct(filter(_is_iri, map(_unquoted, _after(tokens, "importsOntology")))),
        provides=distinct(_unquoted(name) for ontology in ontologies for name in ontology[1:2]),
        axioms=tuple(axiom for ontology in ontologies for axiom in _axioms(ontology)),
    )


def _tokens(text: str) -> Tokens:
    # Each comment that is never closed would cost a search to the end of the file.
    closed, end, rest = text.rpartition("*/")
    return [token for token in _TOKEN.findall(closed + end + rest.replace("/*", "/")) if token]


def _service(tokens: Tokens) -> Service:
    header, *sections = _split(tokens, _SECTIONS)

    def within(keyword: str) -> Tokens:
        return [token for section in sections if section[0] == keyword for token in section]

    def concepts(keyword: str) -> list[str]:
        return _concepts(_after(within(keyword), "memberOf"))

    interface = within("interface")
    name = next(_annotations(header, "title"), "") or _plain_name(header)
    operation = Operation(
        name=_plain_name(within("capability")) or name,
        description=joined(*_annotations(tokens[len(header) :], "description")),
        inputs=distinct(concepts("precondition") + _concepts(_exchanged(interface, "in"))),
        outputs=distinct(concepts("postcondition") + _concepts(_exchanged(interface, "out"))),
        parameters=distinct(_concepts(_exchanged(interface, "shared"))),
        preconditions=distinct(concepts("assumption")),
        results=distinct(concepts("effect")),
    )
    logic = _without_annotations(tokens[len(header) :])
    attributes = [attribute for attribute, following in pairwise(logic) if following in _HAS_VALUE]
    # A grounding ends in wsdl.interfaceMessageReference(PortType/operation/message).
    groundings = [iri.rpartition("(")[2] for iri in _after(interface, "withGrounding") if "(" in iri]
    return Service(
        key=name or local_name(_unquoted("".join(header[1:2]))),
        name=name,
        description=joined(*_annotations(header, "description")),
        operations=(operation,),
        model=distinct(_concepts([*_after(logic, "memberOf"), *attributes])),
        grounding=distinct(term for grounding in groundings for term in re.findall(r"\w+", grounding)),
    )


def _axioms(tokens: Tokens) -> Iterator[Triple]:
    for keyword, link, predicate in (("concept", "subConceptOf", SUBCLASS), ("relation", "subRelationOf", SUBPROPERTY)):
        for definition in _split(tokens, {"concept", "relation", "instance", "axiom"})[1:]:
            if definition[0] == keyword:
                for parent in _after(definition, link):
                    yield _unquoted(definition[1]), predicate, _unquoted(parent)


def _split(tokens: Tokens, keywords: Collection[str]) -> list[Tokens]:
    """What comes before the first keyword, then each keyword with what follows it."""
    starts = [
        position
        for position, token in enumerate(tokens)
        if token in keywords
        and not (position and tokens[position - 1] in _OPERATORS)
        and (_OPERATORS - {"concept"}).isdisjoint(tokens[position + 1 : position + 2])
    ]
    return [tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)])]


def _after(tokens: Tokens, keyword: str) -> Iterator[str]:
    """The value, or each value of the set in braces, that follows every use of a keyword."""
    for position, (token, value) in enumerate(pairwise(tokens)):
        if token == keyword and value != "{":
            yield value
        elif token == keyword:
            for index in range(position + 2, len(tokens)):
                if tokens[index] in ("}", keyword):
                    break
                if tokens[index] != ",":
                    yield tokens[index]


def _exchanged(interface: Tokens, mode: str) -> Iterator[str]:
    """The concepts that a choreography's state signature lists under a mode."""
    signature = _split(_without_annotations(interface), {"transitionRules"})[0]
    tokens = [token for token in signature if token != "concept"]
    for listing in _split(tokens, _MODES)[1:]:
        depth = 0
        for previous, token in pairwise(listing):
            depth += (token == "{") - (token == "}")
            if listing[0] == mode and previous in (mode, ",") and depth == 0:
                yield token


def _annotations(tokens: Tokens, name: str) -> Iterator[str]:
    for key, link, value in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if link in _HAS_VALUE and value.startswith('"') and local_name(_unquoted(key)) == name:
            yield " ".join(_unquoted(value).split())


def _without_annotations(tokens: Tokens) -> Tokens:
    kept, end = [], None
    for token in tokens:
        if end is None and token not in _ANNOTATIONS:
            kept.append(token)
        else:
            end = None if token == end else end or _ANNOTATIONS[token]
    return kept


def _concepts(tokens: Iterator[str] | Tokens) -> list[str]:
    """The local names of identifiers, leaving out variables, punctuation and datatypes such as `_string`."""
    identifiers = [_unquoted(token) for token in tokens if token[0].isalpha() or token.startswith('_"')]
    return [local_name(identifier) for identifier in identifiers if not is_standard(identifier)]


def _plain_name(definition: Tokens) -> str:
    """The name after a keyword, unless it is an IRI, which is often the address of the file."""
    name = "".join(definition[1:2])
    return local_name(name) if name[:1].isalpha() and name not in _KEYWORDS and not _is_iri(name) else ""


def _is_iri(name: str) -> bool:
    return "/" in name


def _unquoted(token: str) -> str:
    return token.removeprefix("_")[1:-1].replace('\\"', '"') if token.endswith('"') else token
