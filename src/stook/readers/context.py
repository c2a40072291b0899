"""What the user asked of a reading, and what the readers found out along the way."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol


class Elsewhere(Protocol):
    slots: int

    def submit(self, job: Callable[..., Any], *arguments: Any) -> Any:
        """Start a job, and give something whose `result()` waits for it."""


@dataclass(frozen=True)
class ReadOptions:
    """Attributes:
    text: Columns that hold the text; found from the data if none is given.
    id: The column that holds the ids; found from the data if None.
    likely_text: Text columns to prefer where a table has them, such as those that a model was built from.
    unit: Whether a record is a whole service or one of its operations.
    ontology: Folders of ontologies, besides those among the inputs.
    threads: How many cores parsing may use; None for all.
    page_sections: Whether a page has its whole text, bold text and links too, which only some methods use.
    elsewhere: Other machines that parse files in place of this one's cores.
    """

    text: tuple[str, ...] = ()
    id: str | None = None
    likely_text: tuple[str, ...] = ()
    unit: Literal["service", "operation"] = "service"
    ontology: tuple[Path, ...] = ()
    threads: int | None = None
    page_sections: bool = True
    elsewhere: Elsewhere | None = None


@dataclass
class Findings:
    """Everything about an input that is not a document.

    Attributes:
        text_columns: The table columns taken as text, in the order first met.
        id_columns: The table columns taken as ids.
        skipped: How many files or records of each sort ("hidden file", "ontology") were not documents.
        notes: Sentences for the user, such as which imports are missing.
        broader: Facts from ontologies: for each type or property name, those it is a direct or equivalent case of.
    """

    text_columns: list[str] = field(default_factory=list)
    id_columns: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    broader: dict[str, set[str]] = field(default_factory=dict)
