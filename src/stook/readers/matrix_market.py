"""The Matrix Market format.

SciPy's `mmread` is not used: it makes room for whatever a header claims, reads `1,5` as 1, and kills the process on
some damaged files.
"""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from stook.errors import UnreadableError
from stook.readers.source import Source
from stook.readers.text import open_text

# An empty row takes no room in the file, so a few bytes could claim billions.
MAX_EMPTY_ROWS = 1_000_000

_BANNER = re.compile(
    r"\s*%%?MatrixMarket\s+matrix\s+(coordinate|array)\s+(real|double|(?:unsigned-)?integer|pattern|complex)"
    r"\s+(general|symmetric|skew-symmetric|hermitian)\b",
    re.IGNORECASE,
)


def read_matrix_market(source: Source) -> csr_array:
    with open_text(source) as text:
        try:
            if not (banner := _BANNER.match(text.readline())):
                raise ValueError("its first line should be like '%%MatrixMarket matrix coordinate real general'")
            layout, field, symmetry = map(str.lower, banner.groups())
            lines = (line for line in text if line.lstrip()[:1] not in ("", "%"))
            matrix = None if field == "complex" else _matrix(lines, layout, field, symmetry)
        except (ValueError, OverflowError) as error:
            cause = str(error).partition("; use `usecols`")[0]  # NumPy's advice is for the programmer.
            raise UnreadableError(f"it is not a valid Matrix Market file: {cause}") from error
    if matrix is None or not np.isfinite(matrix.data).all():
        raise UnreadableError("it holds values that are not finite real numbers")
    return matrix


def _matrix(lines: Iterator[str], layout: str, field: str, symmetry: str) -> csr_array:
    is_dense, is_mirrored, is_skew = layout == "array", symmetry != "general", symmetry == "skew-symmetric"
    sizes = next(lines, "").split()
    if len(sizes) != (2 if is_dense else 3) or not all(size.isdecimal() for size in sizes):
        raise ValueError("its sizes should follow the first line and the comments")
    height, width = int(sizes[0]), int(sizes[1])
    if is_mirrored and height != width:
        raise ValueError(f"it is {symmetry}, but not square")

    if is_dense:
        side = height - is_skew
        values = _numbers(lines, side * (side + 1) // 2 if is_mirrored else height * width, 1)[:, 0]
        # The values go down each column in turn.
        columns, rows = np.triu_indices(height, is_skew) if is_mirrored else np.divmod(np.arange(len(values)), height)
    else:
        numbers = _numbers(lines, int(sizes[2]), 2 if field == "pattern" else 3)
        places = numbers[:, :2]
        if not ((places >= 1) & (places <= (float(height), float(width))) & (places == places.round())).all():
            raise ValueError(f"an entry is not in one of its {height:,} rows and {width:,} columns")
        rows, columns = places.T.astype(np.int64) - 1
        values = np.ones(len(numbers)) if field == "pattern" else numbers[:, 2]

    if is_mirrored:
        off = rows != columns
        rows, columns = np.append(rows, columns[off]), np.append(columns, rows[off])
        values = np.append(values, -values[off] if is_skew else values[off])
    if height > len(values) + MAX_EMPTY_ROWS:
        raise UnreadableError(f"its header declares {height:,} rows, of which over {MAX_EMPTY_ROWS:,} are empty")
    return csr_array((values, (rows, columns)), shape=(height, width))


def _numbers(lines: Iterator[str], count: int, per_line: int) -> np.ndarray:
    first = next(lines, None)
    numbers = np.loadtxt(chain([first], lines), comments="%", ndmin=2) if first else np.empty((0, per_line))
    if numbers.shape[1] != per_line:
        raise ValueError(f"its lines hold {numbers.shape[1]} numbers each, not {per_line}")
    if len(numbers) != count:
        raise ValueError(f"its header declares {count:,} entries, but it has {len(numbers):,}")
    return numbers
