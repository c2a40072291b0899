"""Results to stdout, and everything else to stderr. Users' text is only ever printed as text."""

import re
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

# Control characters can move the cursor or retitle the window, and the bidirectional ones can reorder a line.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SPACING = re.compile(r"\s*[\t\n]\s*")
_WIDTH_OF_A_PIPE = 160


def say(text: str = "") -> None:
    _write(sys.stdout, text)


def warn(text: str) -> None:
    _write(sys.stderr, text)


def print_json(value: object) -> None:
    """One line. It is ASCII, so it means the same in any terminal and encoding."""
    import json

    from stook.model.plain import plain

    print(json.dumps(plain(value)).replace("\x7f", "\\u007f"))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Numbers go to the right of their columns, and the last column is cut to the terminal's width."""
    body = [list(row) for row in rows]
    cells = [list(header), *([_cell(value) for value in row] for row in body)]
    widths = [max(map(width_of, column)) for column in zip(*cells, strict=True)]
    is_numeric = [any(isinstance(row[at], int | float) for row in body) for at in range(len(header))]
    room = terminal_width()
    for row in cells:
        gaps = (" " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=True))
        *first, last = (
            gap + cell if right else cell + gap for cell, gap, right in zip(row, gaps, is_numeric, strict=True)
        )
        start = "".join(f"{cell}  " for cell in first)
        say((start + clipped(last.rstrip(), max(30, room - width_of(start)))).rstrip())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", text).split())


def clipped(text: str, width: int) -> str:
    if width_of(text[: width + 1]) <= width and len(text) <= width:
        return text
    text = text[: width - 1]
    while width_of(text) >= width:
        text = text[:-1]
    return text + "…"


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") - (unicodedata.category(each) == "Mn") for each in text)


def terminal_width() -> int:
    return shutil.get_terminal_size((_WIDTH_OF_A_PIPE, 0)).columns


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else _SPACING.sub(" ", _CONTROLS.sub(" ", str(value or "")))


def _write(stream: TextIO, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    print(_CONTROLS.sub("\ufffd", text).encode(encoding, "replace").decode(encoding), file=stream)
