"""Flatten a message's nested types into the terms of a signature, for XML Schema and JSON Schema alike."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from stook.readers.services.parsed import distinct

# A message, its members and theirs. Deeper members say more about shared data types than about the operation.
LEVELS = 3
MAX_TERMS = 200

Type = TypeVar("Type", bound=Hashable)


def flatten(
    members: Sequence[tuple[str, Type | None]], members_of: Callable[[Type], Sequence[tuple[str, Type | None]]]
) -> tuple[str, ...]:
    """The terms of some members and of those nested in them, outermost first.

    A member is a term, and the type to look into for more terms if there is one.
    """
    terms = dict(members)
    opened: set[Type] = set()
    for _ in range(LEVELS - 1):
        inner: list[tuple[str, Type | None]] = []
        for _, nested in members:
            if nested is not None and nested not in opened and len(terms) <= MAX_TERMS:
                opened.add(nested)
                found = members_of(nested)
                inner += found
                terms.update(found)
        members = inner
    return distinct(terms)[:MAX_TERMS]
