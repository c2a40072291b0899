"""Exact names: a text's first line, and the names of a service's operations.

Case, spaces and punctuation are left out of a name's key, so `getUser`, `get_user` and "Get user" are one name.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from stook.compute.kernel import kernel
from stook.compute.packed import Packed
from stook.features.characters import normalised

_LONGEST_NAME = 160  # bytes
# What each byte of UTF-8 adds to a key: 0 for nothing. "+" and "#" tell C, C++ and C# apart.
_FOLDED = np.array(
    [
        byte if byte > 0x7F else ord(chr(byte).lower()) * (chr(byte).isalnum() or chr(byte) in "+#")
        for byte in range(256)
    ],
    np.uint8,
)


class Names(Struct, frozen=True):
    """Sorted keys, and the position of the text that has each."""

    keys: np.ndarray
    positions: np.ndarray

    @staticmethod
    def of(texts: Packed, *, every_line: bool) -> "Names":
        most = len(texts) + (int(np.count_nonzero(texts.data == ord("\n"))) if every_line else 0)
        keys, positions = _line_keys(texts.data, texts.offsets, _FOLDED, every_line, most)
        order = np.argsort(keys, kind="stable")
        return Names(keys[order], positions[order])


def name_keys(names: Sequence[str]) -> np.ndarray:
    """Each name's key, or 0 if it cannot be a name."""
    found = Names.of(Packed.of([normalised(name).replace(b"\n", b" ") for name in names]), every_line=False)
    keys = np.zeros(len(names), np.uint64)
    keys[found.positions] = found.keys
    return keys


@kernel
def _line_keys(
    text: np.ndarray, bounds: np.ndarray, folded: np.ndarray, every_line: bool, most: int
) -> tuple[np.ndarray, np.ndarray]:
    keys, positions, found = np.empty(most, np.uint64), np.empty(most, np.uint32), 0
    for position in range(len(bounds) - 1):
        at, end = bounds[position], bounds[position + 1]
        while at < end:
            start, key = at, np.uint64(0)
            while at < end and text[at] != 0x0A:
                if folded[text[at]]:
                    key = (key ^ np.uint64(folded[text[at]])) * np.uint64(0x9E3779B97F4A7C15)
                at += 1
            if key and at - start <= _LONGEST_NAME:
                keys[found], positions[found] = key, position
                found += 1
            at = at + 1 if every_line else end
    return keys[:found], positions[:found]
