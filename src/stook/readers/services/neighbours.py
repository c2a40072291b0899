"""The files that one description refers to, each parsed once."""

from collections.abc import Callable
from typing import Generic, TypeVar

from stook.errors import UnreadableError
from stook.readers.services.iris import is_standard
from stook.readers.source import Source

Content = TypeVar("Content")


class Neighbours(Generic[Content]):
    def __init__(self, origin: Source, content: Content, parse: Callable[[Source], Content]) -> None:
        self._parse = parse
        self._by_name = {origin.name: (origin, content)}
        self._by_reference: dict[tuple[str, str], tuple[Source, Content] | None] = {}

    def follow(self, referrer: Source, reference: str) -> tuple[Source, Content] | None:
        """The file that a reference names, and its content. None if it is absent, remote or malformed."""
        key = referrer.name, reference
        if key not in self._by_reference:
            self._by_reference[key] = self._load(referrer.neighbour(reference))
        return self._by_reference[key]

    @property
    def names(self) -> tuple[str, ...]:
        """The files that were read, apart from the origin."""
        return tuple(self._by_name)[1:]

    @property
    def missing(self) -> tuple[str, ...]:
        failed = {reference for (_, reference), found in self._by_reference.items() if found is None}
        return tuple(sorted(reference for reference in failed if not is_standard(reference)))

    def _load(self, source: Source | None) -> tuple[Source, Content] | None:
        if source is None:
            return None
        if source.name not in self._by_name:
            try:
                self._by_name[source.name] = source, self._parse(source)
            except (UnreadableError, OSError):
                return None
        return self._by_name[source.name]
