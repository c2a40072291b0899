"""Lists of words that are matched by hash, many at a time, which is several times as fast as a dict."""

from collections.abc import Sequence

import numpy as np

from stook.compute.kernel import kernel
from stook.compute.lanes import inlined

NO_WORD = 0  # the key of the empty string


def as_lines(words: Sequence[str]) -> np.ndarray:
    """The UTF-8 of some words, each followed by a line break. None may hold one."""
    return np.frombuffer(bytearray("\n".join(words) + "\n" * bool(words), "utf-8"), np.uint8)


def as_words(lines: np.ndarray) -> list[str]:
    return str(lines.data, "utf-8").split("\n")[:-1]


def keys_of(words: Sequence[str]) -> np.ndarray:
    """A 64-bit hash of each word."""
    return _line_keys(as_lines(words))[0]


def numbered(lines: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The distinct words in the order first met, and each line's place among them: -1 for an empty one."""
    keys, lengths = _line_keys(lines)
    first_of_each = _look_up(keys, _slots_for(keys), keys)
    is_first = (first_of_each == np.arange(len(keys))) & (keys != NO_WORD)
    places = np.where(keys == NO_WORD, -1, np.cumsum(is_first, dtype=np.int32)[first_of_each] - 1)
    return as_words(lines[np.repeat(is_first, lengths)]), places


class Lexicon:
    def __init__(self, words: Sequence[str]) -> None:
        self.keys = keys_of(words)
        self._slots = _slots_for(self.keys)

    def places(self, keys: np.ndarray) -> np.ndarray:
        """Where the words with some keys are in the list, or -1."""
        return _look_up(keys, self._slots, self.keys)


@kernel
def _line_keys(text: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each line's hash and length."""
    count = 0
    for byte in text:
        count += byte == 0x0A
    keys, lengths, at = np.empty(count, np.uint64), np.empty(count, np.int64), 0
    for line in range(count):
        start, key = at, np.uint64(0)
        while text[at] != 0x0A:
            key = (key + np.uint64(text[at]) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
            at += 1
        at += 1
        keys[line], lengths[line] = key, at - start
    return keys, lengths


@inlined
def _slot_of(key: np.uint64, slots: np.ndarray, keys: np.ndarray) -> np.uint64:
    """Where a key is in an open-addressed table, or where it belongs."""
    last = np.uint64(len(slots) - 1)
    slot = key & last
    while slots[slot] >= 0 and keys[slots[slot]] != key:
        slot = slot + np.uint64(1) & last
    return slot


@kernel
def _slots_for(keys: np.ndarray) -> np.ndarray:
    """A table of where each key first occurs."""
    size = 2
    while size < 2 * len(keys):
        size *= 2
    slots = np.full(size, -1, np.int32)
    for place in range(len(keys) - 1, -1, -1):
        slots[_slot_of(keys[place], slots, keys)] = place
    return slots


@kernel
def _look_up(wanted: np.ndarray, slots: np.ndarray, keys: np.ndarray) -> np.ndarray:
    places = np.empty(len(wanted), np.int32)
    for at in range(len(wanted)):
        places[at] = slots[_slot_of(wanted[at], slots, keys)]
    return places
