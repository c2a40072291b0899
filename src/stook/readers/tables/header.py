"""Where a grid of cells, from a CSV file or a sheet, has its header, and the rows beneath it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import fmean, median, median_high
from typing import NamedTuple

from stook.readers.context import Findings, ReadOptions
from stook.readers.tables.cells import Row, distinct_names, unnamed
from stook.readers.tables.clues import Role, count_words, is_words, name_role, name_words

Cells = list[str]

HEAD_ROWS = 100
"""How many rows the header is judged against."""
_MOST_TITLE_ROWS = 20
_NAME_WORDS = 3
_DECISIVE = 100


def find_header(head: Sequence[Cells], named: Sequence[str] = ()) -> int | None:
    """The index of the header among a grid's first rows, or None if it has none.

    Each cell of a possible header votes. Columns that the user has `named` settle what the votes leave open.
    """
    filled = [index for index, cells in enumerate(head) if _count_filled(cells)]
    if not filled:
        return None
    width = median_high(extent(head[index]) for index in filled)
    candidates = []
    widest_above = 0
    for index in filled[:_MOST_TITLE_ROWS]:
        cells = head[index]
        count = _count_filled(cells)
        # Title rows are narrower than the header, or set apart from it.
        follows_titles = count > widest_above
        is_set_apart = index - 1 not in filled and any(map(_is_usual_name, cells))
        # A row far wider than the rest is not a reason to take those above it for titles.
        fits = (2 * extent(cells) > width or count > 1) and (count <= 3 * width or not widest_above)
        if (follows_titles or is_set_apart) and fits:
            body = [head[below] for below in filled if below > index and head[below] != cells]
            score = sum(_vote(cell.strip(), _column(body, position)) for position, cell in enumerate(cells))
            score += _DECISIVE * sum(cell.strip() in named for cell in cells)
            # Most tables have a header, so short names with no evidence either way are one, if nothing wide is above.
            by_default = count > 1 >= widest_above and all(count_words(cell) <= _NAME_WORDS for cell in cells)
            if score > 0 or (score == 0 and by_default):
                candidates.append((score, count, -index))
        if not cells[0].startswith("# "):  # A comment can be of any width.
            widest_above = max(widest_above, count)
    return -max(candidates)[2] if candidates else None


class Layout(NamedTuple):
    """What a grid's first rows settle. `leading` is how many of them the header and any titles take up."""

    leading: int
    header: Cells
    names: list[str]

    @staticmethod
    def of(head: list[Cells], table: str, options: ReadOptions, findings: Findings) -> "Layout":
        index = find_header(head, named=options.text or options.likely_text)
        header, leading = ([], 0) if index is None else (head[index], index + 1)
        body = head[leading:]
        if _lacks_first_name(header, body):
            header = ["", *header]
        width = extent(header) or max(map(extent, body), default=1) or 1
        if index is None and any(body):
            findings.notes.append(f"{table} seems to have no header, so its first row is read as data.")
        elif titles := sum(1 for cells in head[:index] if _count_filled(cells)):
            findings.notes.append(f"{table}: left out {titles} title row{'s' * (titles > 1)} above the header.")
        return Layout(leading, header, distinct_names((header + [""] * width)[:width]))

    def rows(self, body: Iterable[Cells], findings: Findings) -> Iterator[Row]:
        """Short rows are padded, and surplus cells get columns of their own."""
        header, names, width = self.header, self.names, len(self.names)
        for cells in body:
            # In a table of one column, a blank cell is an empty text.
            if not cells or (not cells[0].strip() and len(cells) * width > 1 and not _count_filled(cells)):
                findings.skipped["blank row"] += 1
            elif cells == header and width > 1:
                findings.skipped["repeated header"] += 1
            elif len(cells) == width:
                yield dict(zip(names, cells))  # noqa: B905 (the lengths are equal, and a keyword slows the call)
            else:
                row = dict(zip(names, chain(cells, [""] * width), strict=False))
                surplus = {unnamed(position): cells[position] for position in range(width, extent(cells))}
                yield row | {name + " 2" * (name in row): cell for name, cell in surplus.items()}


def grid_rows(grid: Iterator[Cells], table: str, options: ReadOptions, findings: Findings) -> Iterator[Row]:
    """The rows under a grid's header."""
    head = list(islice(grid, HEAD_ROWS))
    layout = Layout.of(head, table, options, findings)
    return layout.rows(chain(head[layout.leading :], grid), findings)


def extent(cells: Cells) -> int:
    """A row's length without its trailing blanks."""
    length = len(cells)
    while length and not cells[length - 1].strip():
        length -= 1
    return length


def _lacks_first_name(header: Cells, body: list[Cells]) -> bool:
    """R's `write.table` numbers the rows, in a column that its header leaves out."""
    is_numbered = all(len(cells) == len(header) + 1 and cells[0] == str(row) for row, cells in enumerate(body, 1))
    if not (header and len(body) > 1 and is_numbered and any(cells[-1] for cells in body)):
        return False
    return name_role(header[0]) is not Role.ID or not is_words(body[0][1])  # Otherwise the numbers are the ids.


def _count_filled(cells: Cells) -> int:
    return sum(1 for cell in cells if cell.strip())


def _column(rows: list[Cells], position: int) -> list[str]:
    return [cell for cells in rows if position < len(cells) and (cell := cells[position].strip())]


def _is_usual_name(cell: str) -> bool:
    return len(name_words(cell)) == 1 and name_role(cell) is not None and is_words(cell) and not cell.endswith(":")


def _vote(cell: str, below: list[str]) -> int:
    """Positive if a cell looks like the name of the cells below it, negative if like one of them."""
    if not cell:
        return 0
    if below.count(cell) > _is_usual_name(cell):
        return -1
    if _is_usual_name(cell):
        return 3
    holds_words = not below or fmean(map(is_words, below)) >= 0.5
    words = count_words(cell)
    if not is_words(cell):
        if words == 1 and cell.isidentifier() and (holds_words or not any(map(str.isidentifier, below))):
            return 1  # `Q1` above answers or numbers
        return 0 if holds_words else -1
    if not holds_words:
        return 2
    if words <= _NAME_WORDS:
        is_much_shorter = bool(below) and median(map(count_words, below)) >= 3 * words + 2 and cell[-1] not in ".!?"
        return int(is_much_shorter or (name_role(cell) is not None and words <= 2))
    return 0 if cell[-1] in "?:" else -1
