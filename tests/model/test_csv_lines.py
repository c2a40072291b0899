"""The CSV kernel, with the standard library as its oracle."""

import csv
import io
import random

import pytest

from stook.compute.packed import Packed
from stook.model.csv_lines import csv_lines

PIECES = ["a", "é", "語", ",", '"', "'", "\r", "\n", "\0", " ", "\t", "=", "@", "\ufeff"]


def check(rows, width):
    expected = io.StringIO(newline="")
    csv.writer(expected).writerows([["'" * cell.startswith(tuple("=@\t\r")) + cell for cell in row] for row in rows])
    columns = [Packed.of_texts(row[column] for row in rows) for column in range(width)]
    assert bytes(csv_lines(columns)).decode() == expected.getvalue()


def test_any_cells_are_written_as_the_standard_library_writes_them():
    chance = random.Random(0)
    for _ in range(500):
        width, length = chance.randint(2, 5), chance.randint(0, 5)
        cells = ["".join(chance.choices(PIECES, k=chance.randint(0, 4))) for _ in range(width * length)]
        check([cells[row::length] for row in range(length)], width)


@pytest.mark.parametrize("cell", ["", '"' * 50, '="', "\r"], ids=["empty", "quotes", "formula", "return"])
def test_the_cells_that_grow_most_fit(cell):
    check([[cell, cell]] * 20, 2)
