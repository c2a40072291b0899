"""Texts to sequences of tokens, in one pass over their UTF-8 bytes.

A token is the number of a *form*: a word exactly as it is spelled. Case, stems and stop words are dealt with later,
once for each form rather than once for each token.
"""

from typing import NamedTuple

import numpy as np

from stook.compute.kernel import kernel
from stook.compute.lanes import inlined
from stook.compute.packed import Packed, offsets_of
from stook.features.characters import (
    DIGIT,
    FULL_STOP,
    JOINER,
    KATAKANA,
    LOWER,
    MARK,
    NEWLINE,
    SPACE,
    UNSPACED,
    UPPER,
    classes_for,
)
from stook.features.lexicon import as_lines, numbered

# A token's link says what stands between it and the token before: one of these, or else the very character that joins
# the two, as in "e-mail". A passage is a line or a sentence.
NEW_PASSAGE, PAUSE, ADJACENT, SPACED = 0, 1, 2, ord(" ")
# These tokens repeat letters of the one before: a part of a camelCase word, and two characters of an unspaced script.
PART, PAIR = 128, 129

LONGEST_WORD = 64  # bytes; anything longer is encoded data


class Tokens(NamedTuple):
    forms: np.ndarray
    links: np.ndarray
    offsets: np.ndarray  # where each document's tokens start
    passage_keys: np.ndarray  # a hash of each passage's words, numbers left out
    passage_weights: np.ndarray


def tokenise_prose(texts: Packed) -> tuple[Tokens, np.ndarray]:
    """The tokens of running text, and the forms that they number, as lines of UTF-8."""
    starts, lengths, links, offsets = _scan(texts.data, texts.offsets, classes_for(texts.data))
    forms, spelled, passage_keys = _number_forms(texts.data, starts, lengths, links)
    tokens = Tokens(forms, links.copy(), offsets, passage_keys, np.ones(len(passage_keys), np.float32))
    return tokens, spelled.copy()


def tokenise_lists(texts: Packed) -> tuple[Tokens, np.ndarray]:
    """The tokens of texts that list one ready-made term a line, with its weight after a tab if that is not 1."""
    documents = [text.decode().split("\n") if text else [] for text in texts]
    entries = [line.partition("\t") for lines in documents for line in lines]
    terms, forms = numbered(as_lines([term or "?" for term, _, _ in entries]))
    weights = np.array([float(weight or 1) for _, _, weight in entries], np.float32)
    links, keys = np.full(len(forms), NEW_PASSAGE, np.uint8), np.zeros(len(forms), np.uint64)
    return Tokens(
        forms.view(np.uint32), links, offsets_of([len(lines) for lines in documents]), keys, weights
    ), as_lines(terms)


@inlined
def _character_at(text: np.ndarray, at: int, classes: np.ndarray) -> tuple[int, int]:
    """The class and the width in bytes of the character that starts at a position."""
    point = np.int64(text[np.uint64(at)])
    if point < 0x80:
        return classes[np.uint64(point)], 1
    width = 2 if point < 0xE0 else 3 if point < 0xF0 else 4
    point &= 0x7F >> width
    for following in range(at + 1, at + width):
        point = point << 6 | text[following] & 0x3F
    return classes[point], width


@kernel
def _scan(
    text: np.ndarray, bounds: np.ndarray, classes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Find each token's start, length and link, and where each document's tokens start."""
    most = len(text) + len(bounds)  # "aB" is three tokens
    starts, lengths, links = np.empty(most, np.uint32), np.empty(most, np.uint8), np.empty(most, np.uint8)
    offsets = np.zeros(len(bounds), np.int64)
    humps = np.empty(LONGEST_WORD + 2, np.int64)
    count = 0
    for document in range(len(bounds) - 1):
        at, end = bounds[document], bounds[document + 1]
        link, after_stop, unspaced_start = NEW_PASSAGE, False, -1
        while at < end:
            kind, width = _character_at(text, at, classes)
            start, at = at, at + width
            if kind < LOWER:
                if kind == NEWLINE or (kind == SPACE and after_stop) or link == NEW_PASSAGE:
                    link = NEW_PASSAGE
                elif kind == SPACE and link in (ADJACENT, SPACED):
                    link = SPACED
                elif link == ADJACENT and (kind == JOINER or text[start] == 0x2E):
                    link = int(np.int64(text[start]))
                else:
                    link = PAUSE
                after_stop, unspaced_start = kind == FULL_STOP, -1
                continue

            humps[0], parts, previous, capitals, capital_start = start, 1, kind, int(kind == UPPER), start
            while at < end:
                if previous == LOWER:  # Most letters are plain small ones, which change nothing.
                    while at < end and 0x61 <= text[np.uint64(at)] <= 0x7A:
                        at += 1
                    if at == end:
                        break
                following, width = _character_at(text, at, classes)
                if following != MARK:
                    if (
                        following < LOWER
                        or kind == UNSPACED
                        or (max(kind, following) >= KATAKANA and following != kind)
                    ):
                        break
                    if following == UPPER:
                        if previous == LOWER and parts < LONGEST_WORD:  # taxCalculator
                            humps[parts], parts = at, parts + 1
                        capitals, capital_start = capitals + 1, at
                    else:
                        plural = text[at] == 0x73 and (at + 1 == end or not 0x61 <= text[at + 1] <= 0x7A)
                        if capitals > 1 and following == LOWER and not plural and parts < LONGEST_WORD:  # XMLParser
                            humps[parts], parts = capital_start, parts + 1
                        capitals = 0
                    previous = LOWER if following == DIGIT and previous == LOWER else following
                at += width
            if at - start == 1 and at < end and kind != DIGIT:  # C# and C++
                at += 1 if text[at] == 0x23 else 2 * (at + 1 < end and text[at] == text[at + 1] == 0x2B)

            if at - start <= LONGEST_WORD:
                starts[count], lengths[count], links[count] = start, at - start, link
                count += 1
                link = ADJACENT
                if unspaced_start >= 0 and kind == UNSPACED:
                    starts[count], lengths[count], links[count] = unspaced_start, at - unspaced_start, PAIR
                    count += 1
            if parts > 1:
                humps[parts] = at
                for part in range(parts):
                    length = humps[part + 1] - humps[part]
                    if length <= LONGEST_WORD:
                        # Where the whole was too long to keep, its parts stand in for it as ordinary words.
                        starts[count], lengths[count] = humps[part], length
                        links[count], link = (PART if at - start <= LONGEST_WORD else link), ADJACENT
                        count += 1
            after_stop, unspaced_start = False, start if kind == UNSPACED and at - start <= LONGEST_WORD else -1
        offsets[document + 1] = count
    return starts[:count], lengths[:count], links[:count], offsets


@kernel
def _number_forms(
    text: np.ndarray, starts: np.ndarray, lengths: np.ndarray, links: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give each token its form's number. Also gives the forms, one a line, and the key of each passage."""
    forms, form_keys = np.empty(len(starts), np.uint32), np.empty(len(starts), np.uint64)
    spelled = np.empty(3 * len(text) + len(starts), np.uint8)  # An unspaced character is in up to three forms.
    passage_keys = np.empty(len(starts), np.uint64)
    known = written = token = passages = 0
    size = 1024
    while token < len(starts):
        size *= 4
        slots = np.full(size, -1, np.int32)
        for form in range(known):
            slots[_slot_of(form_keys[form], slots, form_keys)] = form
        while token < len(starts) and 2 * known < size:
            start, length = np.int64(starts[token]), np.int64(lengths[token])
            key = np.uint64(0xCBF29CE484222325)  # FNV-1a; 64 bits tell any two forms of a collection apart
            for at in range(start, start + length):
                key = (key ^ np.uint64(text[np.uint64(at)])) * np.uint64(0x100000001B3)
            if links[token] == NEW_PASSAGE:
                passage_keys[passages] = 0
                passages += 1
            if not 0x30 <= text[start] <= 0x39:
                passage_keys[passages - 1] = passage_keys[passages - 1] * np.uint64(0x9E3779B97F4A7C15) + key

            slot = _slot_of(key, slots, form_keys)
            if slots[slot] < 0:
                slots[slot], form_keys[known] = known, key
                known += 1
                for at in range(length):
                    spelled[written + at] = text[start + at]
                written += int(length) + 1
                spelled[written - 1] = 0x0A
            forms[token] = slots[slot]
            token += 1
    return forms, spelled[:written], passage_keys[:passages].copy()


@inlined
def _slot_of(key: np.uint64, slots: np.ndarray, form_keys: np.ndarray) -> int:
    """Where a key is in an open-addressed table, or where it belongs."""
    slot = np.int64(key * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) & len(slots) - 1
    while slots[slot] >= 0 and form_keys[slots[slot]] != key:
        slot = slot + 1 & len(slots) - 1
    return int(slot)
