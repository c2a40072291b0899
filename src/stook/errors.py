"""The errors that Stook reports to its users. Anything else that is raised is a bug."""

import importlib
from types import ModuleType


class StookError(Exception):
    """Something that the user can put right. The message says what, and how."""


class UnreadableError(StookError):
    """One file cannot be read. Among other files it costs one `unreadable` row, not the run."""


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise StookError(
            f"{purpose} needs the '{extra}' extra. In Stook's folder, run: pip install \".[{extra}]\""
        ) from error
