"""The topics that a user asks for, each with its hints: a few words or example texts."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from stook.errors import StookError
from stook.model.naming import checked_label

Topics = Mapping[str, Sequence[str]]
GivenTopics = Mapping[str, str | Sequence[str]] | Sequence[str] | str | os.PathLike[str]

_EXAMPLE = "Billing: [invoice, refund, I was charged twice]"


def read_topics(given: GivenTopics | None) -> Topics:
    """From a mapping or a list of names, or a YAML or JSON file of either. A topic without hints goes by its name."""
    if given is None:
        return {}
    listed = _parsed(Path(given)) if isinstance(given, str | os.PathLike) else given
    if isinstance(listed, list | tuple) and all(isinstance(name, str) for name in listed):
        listed = dict.fromkeys(listed)
    if not isinstance(listed, Mapping):
        raise StookError(f"Topics need a name and some words or examples each, a topic to a line: {_EXAMPLE}")
    topics: dict[str, list[str]] = {}
    for name, hints in listed.items():
        label = checked_label(str(name))
        if label.casefold() in map(str.casefold, topics):
            raise StookError(f"Two topics are called {label!r}. Join them, or rename one.")
        topics[label] = _hints(label, hints)
    return topics


def _parsed(path: Path) -> object:
    import yaml_rs

    from stook.readers.text import decode

    try:
        return yaml_rs.loads(decode(path.expanduser().read_bytes()), parse_datetime=False)
    except OSError as error:
        raise StookError(f"Cannot read the topics in {path}: {error.strerror}.") from error
    except ValueError as error:
        raise StookError(f"Cannot read the topics in {path}: {error}") from error


def _hints(topic: str, hints: object) -> list[str]:
    if not hints:
        return [topic]
    listed = str(hints).split(",") if isinstance(hints, str | int | float) else hints
    if not isinstance(listed, Sequence) or not all(isinstance(hint, str | int | float) for hint in listed):
        raise StookError(f"The topic {topic!r} needs a list of words or examples, like this: {_EXAMPLE}")
    return [str(hint) for hint in listed]
