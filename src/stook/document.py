"""The one shape that every reader yields."""

from typing import Literal

from msgspec import Struct

Kind = Literal["text", "page", "service", "matrix"]


class Operation(Struct, frozen=True, omit_defaults=True):
    """One thing that a service does. Parameters are given by type where the format has types, else by name."""

    name: str
    description: str = ""
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()
    preconditions: tuple[str, ...] = ()
    results: tuple[str, ...] = ()
    route: str = ""  # the method and path of an HTTP operation that has another name


class Document(Struct, omit_defaults=True, gc=False):
    """One input record.

    Attributes:
        id: The record's own id (a cell, a path, a URL), or None if it is known only by its row number.
        fields: Named texts, the only source of features. A table row has one for each text column, under that
            column's name. A plain file has `text`, and `title` if its format has one. A page has `title`, `text`,
            `bold`, `links` and `main`. A service has `name`, `description`, `model`, `grounding` and `messages`.
            A matrix row has `terms`: a line for each non-zero, with the term, a tab and the value.
        columns: The user's own cells, as text, which go to the output untouched.
        problem: Why the record could not be read, if it could not.
        kind: Which of those sets of fields this is.
        operations: What a service does.
        vector: What an encoder, or the user, made of it, if anything.
    """

    id: str | None
    fields: dict[str, str] = {}
    columns: dict[str, str] = {}
    problem: str | None = None
    kind: Kind = "text"
    operations: tuple[Operation, ...] = ()
    vector: bytes = b""
