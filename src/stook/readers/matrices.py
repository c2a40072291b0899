"""Document-term matrices in CLUTO's and Matrix Market's formats: a document for each row."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import isfinite
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from stook.document import Document
from stook.errors import UnreadableError
from stook.readers.source import Source
from stook.readers.text import decode, open_text

SUFFIXES = frozenset({".mat", ".mtx"})

Entries = Iterable[tuple[int, float]]
"""One row's columns, counted from 1, and their values."""


def read_matrix(source: Source) -> Iterator[Document]:
    """The rows of a matrix, named by the `.rlabel` and `.clabel` files beside it where there are any."""
    (height, width), rows = _matrix_market(source) if source.suffix == ".mtx" else _cluto(source)
    ids = _labels(source, ".rlabel", height)
    terms = _labels(source, ".clabel", width)
    for row, entries in enumerate(rows):
        lines = (
            f"{terms[column - 1] if terms else f'term {column}'}\t{repr(value).removesuffix('.0')}"
            for column, value in entries
            if value
        )
        yield Document(ids[row] if ids else None, {"terms": "\n".join(lines)}, kind="matrix")


def read_classes(path: Path) -> list[str]:
    """The class of each row, from a CLUTO `.rclass` file."""
    try:
        return _one_a_line(path.read_bytes())
    except OSError as error:
        raise UnreadableError(f"{path} cannot be read: {error.strerror}") from error


def _one_a_line(data: bytes) -> list[str]:
    return [" ".join(line.split()) for line in decode(data).rstrip().splitlines()]


def _labels(source: Source, suffix: str, count: int) -> list[str] | None:
    path = PurePosixPath(source.name.removesuffix(".gz"))
    file = source.neighbour(quote(path.name + suffix)) or source.neighbour(quote(path.stem + suffix))
    if file is None:
        return None
    labels = _one_a_line(file.read())
    if len(labels) != count:
        raise UnreadableError(f"{file.name} has {len(labels):,} labels, but the matrix needs {count:,}")
    return labels


def _cluto(source: Source) -> tuple[tuple[int, int], Iterator[Entries]]:
    with open_text(source) as lines:
        sizes = lines.readline().split()
    if len(sizes) not in (2, 3) or not all(size.isdecimal() and len(size) < 20 for size in sizes):
        raise UnreadableError("it is not a CLUTO matrix, whose first line gives the numbers of rows and columns")
    height, width = int(sizes[0]), int(sizes[1])
    return (height, width), _cluto_rows(source, height, width, sparse=len(sizes) == 3)


def _cluto_rows(source: Source, height: int, width: int, sparse: bool) -> Iterator[Entries]:
    row = 0
    with open_text(source) as lines:
        lines.readline()
        for row, line in enumerate(lines, 1):
            if row <= height:
                try:
                    yield _cluto_entries(line.split(), width, sparse)
                except ValueError:
                    expected = f"pairs of a column from 1 to {width} and a number" if sparse else f"{width} numbers"
                    raise UnreadableError(f"line {row + 1} should hold {expected}") from None
            elif line.strip():
                raise UnreadableError(f"line {row + 1} is past the {height:,} rows that the first line declares")
    if row < height:
        raise UnreadableError(f"it ends after {row:,} of its {height:,} rows")


def _cluto_entries(numbers: list[str], width: int, sparse: bool) -> Entries:
    columns = map(int, numbers[::2]) if sparse else range(1, width + 1)
    entries = list(zip(columns, map(float, numbers[1::2] if sparse else numbers), strict=True))
    if not all(1 <= column <= width and isfinite(value) for column, value in entries):
        raise ValueError
    return entries


def _matrix_market(source: Source) -> tuple[tuple[int, int], Iterator[Entries]]:
    from stook.readers.matrix_market import read_matrix_market

    matrix = read_matrix_market(source)
    rows = (
        zip((matrix.indices[start:end] + 1).tolist(), matrix.data[start:end].tolist(), strict=True)
        for start, end in pairwise(matrix.indptr)
    )
    return matrix.shape, rows
