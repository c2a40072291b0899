"""How long steps tell whoever is watching what they are doing. Nobody watches unless the command line does."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[int], None]
Watcher = Callable[[str, int | None], AbstractContextManager[Advance]]


@contextmanager
def _unwatched(description: str, total: int | None) -> Iterator[Advance]:
    yield lambda done: None


_watcher: ContextVar[Watcher] = ContextVar("watcher", default=_unwatched)


def stage(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Announce a step of `total` units. The context gives a function to call with each number of units done."""
    return _watcher.get()(description, total)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
