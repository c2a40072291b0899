"""Which text stands for a document. A view is one such choice, and each view has a vocabulary of its own."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from msgspec import Struct

from stook.document import Document
from stook.features.characters import worded
from stook.features.encoder import Encoder

TEXT = "text"  # the document's prose
FUNCTIONAL = "functional"  # ready-made terms: a service's typed parameters, or a row of a matrix
TYPE_NAMES = "type names"  # the names of a service's types, as prose
VECTOR = "vector"  # the document's own vector, the one view without a vocabulary
LISTED_VIEWS = frozenset({FUNCTIONAL})

_FIELD = "field:"
_LONGEST_TITLE = 200
_ANCESTOR_WEIGHT = 0.5
_ROLES = {
    "inputs": "hasInput",
    "outputs": "hasOutput",
    "parameters": "hasParameter",
    "preconditions": "hasPrecondition",
    "results": "hasResult",
}
INPUT, OUTPUT = _ROLES["inputs"], _ROLES["outputs"]


def field_view(field: str) -> str:
    return _FIELD + field


def is_field_view(view: str) -> bool:
    return view.startswith(_FIELD)


def view_title(view: str) -> str:
    return view.removeprefix(_FIELD)


class Views(Struct, frozen=True):
    """Attributes:
    names: The views in use.
    broader: From ontologies: the types that each type is directly a case of.
    content_words: Whether prose keeps only its nouns, verbs and adjectives.
    deciding: If only some views decide clusters, those: a document with no words in them is empty.
    encoder: What gives documents their vectors, unless the user does.
    vector_width: How long those vectors are, or 0 if there are none.
    """

    names: tuple[str, ...]
    broader: dict[str, list[str]] = {}
    content_words: bool = False
    deciding: tuple[str, ...] = ()
    encoder: Encoder | None = None
    vector_width: int = 0

    def texts(self, view: str, documents: Sequence[Document]) -> list[bytes]:
        """What each document says in one view: nothing if it has no words there."""
        if view == FUNCTIONAL:
            return [b"" if document.kind == "text" else self._listed(document) for document in documents]
        if view == TEXT:
            texts = [prose_of(document) for document in documents]
        elif view == TYPE_NAMES:
            texts = [_type_names(document) if document.operations else "" for document in documents]
            if not any(texts):
                return [b""] * len(texts)
        else:
            texts = [document.fields.get(view_title(view), "") for document in documents]
        if self.content_words and view != TYPE_NAMES:
            from stook.features.tagger import content_words

            texts = content_words(texts)
        return worded(texts)

    def _listed(self, document: Document) -> bytes:
        if document.kind == "matrix":
            return document.fields["terms"].strip("\n").encode()
        lines = []
        for role, name in typed_parameters(document):
            lines.append(f"{role} {name}")
            lines += [f"{role} {other}\t{_ANCESTOR_WEIGHT**steps}" for other, steps in ancestors(name, self.broader)]
        return "\n".join(lines).encode(errors="replace")


def prose_of(document: Document) -> str:
    """A document's running text. Its title comes twice, because a title says more for its length."""
    fields = document.fields
    if document.kind == "text":
        parts = list(filter(None, fields.values()))
        if len(parts) < 2:
            return parts[0] if parts else ""
        # Known by its length and not its column's name, so that any language's spreadsheets are treated alike.
        parts.sort()  # Nor does the order of the columns count.
        parts.sort(key=len)
        is_title = len(parts[0]) <= _LONGEST_TITLE and 3 * len(parts[0]) <= sum(map(len, parts))
        return "\n".join([parts[0], *parts] if is_title else parts)
    if document.kind == "page":
        return "\n".join([fields["title"], fields["title"], fields["main"]])
    if document.kind == "service":
        parts = [fields.get("name", ""), fields.get("description", "")]
        parts += [text for operation in document.operations for text in (operation.name, operation.description)]
        return "\n".join([parts[0], *dict.fromkeys(filter(None, parts))])
    return ""


def display_text(document: Document) -> str:
    """What to show a reader of a document."""
    if document.kind == "matrix":
        return ", ".join(line.partition("\t")[0] for line in document.fields["terms"].splitlines())
    parts = document.fields.values() if document.kind == "text" else prose_of(document).split("\n")
    return "\n".join(dict.fromkeys(filter(None, parts)))


def typed_parameters(document: Document) -> Iterator[tuple[str, str]]:
    """Each parameter of a service, as its OWL-S property and its type."""
    for operation in document.operations:
        for attribute, role in _ROLES.items():
            for name in getattr(operation, attribute):
                yield role, " ".join(name.split())


def ancestors(name: str, broader: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, int]]:
    """Every type that this one is a case of, with the fewest steps that lead there. Cycles end the walk."""
    seen, level = {name}, [name]
    for steps in count(1):
        level = sorted({parent for child in level for parent in broader.get(child, ())} - seen)
        if not level:
            return
        seen.update(level)
        yield from ((parent, steps) for parent in level)


def _type_names(document: Document) -> str:
    return "\n".join(name for _, name in typed_parameters(document))
