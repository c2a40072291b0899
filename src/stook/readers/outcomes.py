"""What can come of a file besides documents."""

from typing import NamedTuple

from stook.document import Document
from stook.errors import StookError


class Skipped(NamedTuple):
    """A file or record that is not a document. It is counted under its `sort` and gets no row."""

    sort: str


def unreadable(name: str, cause: Exception, columns: dict[str, str] | None = None) -> Document:
    """The row for a file that could not be read."""
    if isinstance(cause, StookError):
        reason = str(cause).removeprefix(f"{name}: ")
    elif isinstance(cause, OSError) and cause.strerror:
        reason = cause.strerror.lower()
    elif isinstance(cause, EOFError):
        reason = "the file is cut short"
    else:
        reason = f"{type(cause).__name__}: {cause}"
    return Document(name, columns=columns or {}, problem=reason)
