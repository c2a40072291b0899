"""Any input, as a stream of Documents."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, cast

from stook.document import Document
from stook.errors import StookError
from stook.readers.context import Findings, ReadOptions
from stook.readers.stretches import DocumentStream, Unread, all_read
from stook.readers.text import encodable

__all__ = ["Findings", "ReadOptions", "Unread", "all_read", "read", "read_in_stretches"]

_FRAMES = ("pandas", "polars")
_PATH_LIKE = re.compile(r"[/\\]|\.[A-Za-z][A-Za-z0-9]{0,7}$")
# How many items of a list are tried as paths: a million texts must not cost a million system calls.
_PROBES = 100


def read(inputs: object, options: ReadOptions, findings: Findings) -> Iterator[Document]:
    """Read a path, several paths, a data frame or series, or an iterable of texts, dicts or Documents.

    The stream is lazy and its order is fixed. `findings` is complete once the stream is exhausted.
    """
    return all_read(read_in_stretches(inputs, options, findings), findings)


def read_in_stretches(inputs: object, options: ReadOptions, findings: Findings) -> DocumentStream:
    """Like `read`, but most of a large table is left for the caller to have read where it likes."""
    # Imported here so that a worker, which needs only its parser, starts quickly.
    from stook.readers.dispatch import read_paths
    from stook.readers.tables import read_frame, read_items

    if isinstance(inputs, str | os.PathLike):
        return read_paths([inputs], options, findings)
    if any(
        cls.__name__ in ("DataFrame", "Series") and cls.__module__.startswith(_FRAMES) for cls in type(inputs).__mro__
    ):
        return read_frame(inputs, options, findings)
    if not isinstance(inputs, Iterable) or isinstance(inputs, Mapping | bytes):
        raise StookError(
            f"Cannot read documents from this {type(inputs).__name__}. "
            "Give a path, a list of paths, a data frame, or a list of texts or dicts."
        )
    rest = iter(inputs)
    first = list(islice(rest, _PROBES))
    items = chain(first, rest)
    if first and all(isinstance(item, Document) for item in first):
        return map(_checked, items)
    return read_paths(list(items), options, findings) if _are_paths(first) else read_items(items, options, findings)


def _checked(item: object) -> Document:
    if not isinstance(item, Document):
        raise StookError(f"Documents cannot be mixed with other things, such as this {type(item).__name__}.")
    return cast(Document, encodable(item))


def _are_paths(items: Sequence[Any]) -> bool:
    """Whether these are meant as paths. If so, one that does not exist is a mistake and not a text.

    A word is never taken for a path just because a folder has that name, and one text that happens to name a file
    does not turn the others into paths.
    """
    if not all(isinstance(item, str | os.PathLike) for item in items):
        return False
    if any(isinstance(item, os.PathLike) for item in items):
        return True
    exists = [os.path.exists(os.path.expanduser(item)) for item in items]  # noqa: PTH110, PTH111 (pathlib raises on long texts)
    looks = [bool(_PATH_LIKE.search(item)) and any(map(str.isalnum, item)) for item in items]
    has_real_path = any(map(bool.__and__, exists, looks))
    return has_real_path and (all(map(bool.__or__, exists, looks)) or sum(exists) > len(items) / 2)
