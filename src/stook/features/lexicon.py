"""Lists of words that are matched by hash, many at a time, which is several times as fast as a dict."""

from collections.abc import Sequence

import numpy as np

from stook.compute.kernel import kernel

NO_WORD = 0  # the key of the empty string


def keys_of(words: Sequence[str]) -> np.ndarray:
    """A 64-bit hash of each word. No word may hold a line break."""
    return _line_keys(np.frombuffer(bytearray("\n".join(words), "utf-8"), np.uint8), len(words))


def numbered(words: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """The distinct words in the order first met, and each word's place among them: -1 for the empty string."""
    firsts, places = _first_met(keys_of(words))
    return [words[each] for each in firsts.tolist()], places


class Lexicon:
    def __init__(self, words: Sequence[str]) -> None:
        self.keys = keys_of(words)
        self._slots = _slots_for(self.keys)

    def places(self, keys: np.ndarray) -> np.ndarray:
        """Where the words with some keys are in the list, or -1."""
        return _look_up(keys, self._slots, self.keys)


@kernel
def _line_keys(text: np.ndarray, count: int) -> np.ndarray:
    keys, line, key = np.zeros(count, np.uint64), 0, np.uint64(0)
    for byte in text:
        if byte == 0x0A:
            line, key = line + 1, np.uint64(0)
        elif line < count:
            key = (key + np.uint64(byte) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
            keys[line] = key
    return keys


@kernel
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


def _first_met(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    first_of_each = _look_up(keys, _slots_for(keys), keys)
    is_first = (first_of_each == np.arange(len(keys))) & (keys != NO_WORD)
    return np.flatnonzero(is_first), np.where(
        keys == NO_WORD, -1, np.cumsum(is_first, dtype=np.int32)[first_of_each] - 1
    )
