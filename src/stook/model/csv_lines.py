"""Columns of cells as the lines of a CSV file that is safe to open in a spreadsheet."""

import re
from collections.abc import Sequence

import numpy as np

from stook.compute.kernel import kernel
from stook.compute.packed import Packed

# A spreadsheet runs a cell that starts like this as a formula, unless it is a number.
_FORMULA_STARTS = np.isin(np.arange(256), list(b"=+-@\t\r"))
_NUMBER = re.compile(r"[-+]?(\d[\d,.]*|\.\d+)([eE][-+]?\d+)?%?|-")  # a lone dash stands for none
_COMMA, _QUOTE, _APOSTROPHE, _RETURN, _NEWLINE = b",\"'\r\n"


def csv_lines(columns: Sequence[Packed]) -> memoryview:
    cells = Packed.concatenate(columns)
    filled = np.flatnonzero(np.diff(cells.offsets))
    suspects = filled[_FORMULA_STARTS[cells.data[cells.offsets[filled]]]]
    is_formula = np.zeros(len(cells), bool)
    is_formula[suspects] = [not _NUMBER.fullmatch(cell) for cell in cells.take(suspects).texts()]
    return _lines(cells.data, cells.offsets, is_formula, len(columns)).data


@kernel
def _lines(data: np.ndarray, offsets: np.ndarray, is_formula: np.ndarray, columns: int) -> np.ndarray:
    """The cells come a column at a time. Only those that need quotes get them."""
    rows, end = len(is_formula) // columns, np.uint64(0)
    lines, one = np.empty(2 * len(data) + 5 * len(is_formula), np.uint8), np.uint64(1)
    for row in range(rows):
        for column in range(columns):
            cell = column * rows + row
            span, is_quoted = range(np.uint64(offsets[cell]), np.uint64(offsets[cell + 1])), False
            for at in span:
                is_quoted |= (
                    (data[at] == _COMMA) | (data[at] == _QUOTE) | (data[at] == _RETURN) | (data[at] == _NEWLINE)
                )
            # Each of these marks is always written, and then kept or overwritten.
            lines[end] = _QUOTE
            end += np.uint64(is_quoted)
            lines[end] = _APOSTROPHE
            end += np.uint64(is_formula[cell])
            for at in span:
                lines[end], lines[end + one] = data[at], _QUOTE
                end += one + np.uint64(data[at] == _QUOTE)
            lines[end] = _QUOTE
            end += np.uint64(is_quoted)
            lines[end] = _COMMA
            end += one
        lines[end - one], lines[end] = _RETURN, _NEWLINE
        end += one
    return lines[:end]
