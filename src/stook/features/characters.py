"""What each character means to the tokeniser."""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

# The classes from LOWER on make up words.
PUNCTUATION, SPACE, JOINER, FULL_STOP, NEWLINE, MARK, LOWER, UPPER, DIGIT, KATAKANA, UNSPACED = range(11)

# Scripts that put no space between words: Thai, Lao, Myanmar, Khmer, hiragana and Han.
UNSPACED_LETTER = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u309f\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]"
)
_WORD_CHARACTER = re.compile(r"[^\W_]")
_ENTITY = re.compile(r"&(?:amp;)?#?[0-9A-Za-z]{2,8};")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff\ufe0f]")


def normalised(text: str) -> bytes:
    """The bytes that get tokenised: the same for every way of typing or saving the same text."""
    if "&" in text:  # Exports from the web are full of entities.
        text = _ENTITY.sub(lambda entity: html.unescape(html.unescape(entity[0])), text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text).replace("™", " ")).replace("’", "'")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.strip().encode(errors="replace")


def worded(texts: Sequence[str]) -> list[bytes]:
    """The texts normalised, and those that have no words emptied."""
    return [normalised(text) if text[:1].isalnum() or _WORD_CHARACTER.search(text) else b"" for text in texts]


def classes_for(utf8: np.ndarray) -> np.ndarray:
    """A table from code point to class that covers some text. Classifying all of Unicode would take far longer."""
    beyond_ascii = np.frombuffer(utf8[utf8 >= 0x80].tobytes().decode().encode("utf-32-le"), np.uint32)
    points = [*range(0x80), *np.flatnonzero(np.bincount(beyond_ascii)).tolist()]
    classes = np.zeros(points[-1] + 1, np.uint8)
    classes[points] = [_class_of(chr(point)) for point in points]
    return classes


@cache
def _class_of(character: str) -> int:
    if unicodedata.category(character).startswith("M"):
        return MARK
    if character.isalpha():
        if "\u30a0" <= character <= "\u30ff":
            return KATAKANA
        return UNSPACED if UNSPACED_LETTER.match(character) else UPPER if character.isupper() else LOWER
    if character.isalnum():
        return DIGIT
    if character in "\n\f\u2028\u2029。।":
        return NEWLINE
    if character.isspace():
        return SPACE
    return FULL_STOP if character in ".!?" else JOINER if character in "-'_/@&" else PUNCTUATION
