"""Which language each word is in, and so whether it is a stop word and what its stem is."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
import Stemmer

from stook.compute.rows import Sparse, with_values
from stook.features.characters import UNSPACED_LETTER
from stook.features.lexicon import Lexicon, keys_of

ENGLISH = "english"
_FEWEST_CLUES = 2  # function words that a document must show before it counts as evidence
_SMALLEST_SHARE = 0.01  # of the documents, below which a language is taken for a chance match


def folded(words: Sequence[str]) -> list[str]:
    """Words without their case. A Turkish capital İ folds to an i with a second dot, which is dropped."""
    return "\n".join(words).casefold().replace("i\u0307", "i").split("\n") if words else []


@cache
def stop_lists() -> dict[str, frozenset[str]]:
    """Each language's function words. English comes first, and so wins ties."""
    lists = {
        entry.name.removesuffix(".txt"): frozenset(folded(entry.read_text("utf-8").split()))
        for entry in (files("stook.features") / "stopwords").iterdir()
    }
    return dict(sorted(lists.items(), key=lambda item: (item[0] != ENGLISH, item[0])))


def detect(words: Sequence[str], counts: Sparse) -> tuple[list[str], np.ndarray]:
    """The languages of some documents, commonest first, and which of them each word belongs to.

    A document is in the language whose function words it uses most, and a word in the language whose documents use it
    most. So in a mixed collection "die" and "war" are stop words only if the German documents are where they occur.
    """
    lists = stop_lists()
    known = frozenset().union(*lists.values())
    clues = np.flatnonzero(Lexicon(list(known)).places(keys_of(words)) >= 0).tolist()
    listed = np.array([[words[clue] in each for each in lists.values()] for clue in clues], np.float32)
    present = with_values(counts, np.ones(counts.nnz))
    votes = present[:, clues] @ listed.reshape(len(clues), len(lists))
    spoken = np.where(votes.max(axis=1) >= _FEWEST_CLUES, votes.argmax(axis=1), -1)
    tally = np.bincount(spoken[spoken >= 0], minlength=len(lists))
    found = [each for each in np.argsort(-tally, kind="stable") if tally[each] > _SMALLEST_SHARE * len(spoken)]
    if len(found) < 2:
        return [list(lists)[found[0]] if found else ENGLISH], np.zeros(len(words), np.intp)
    membership = (spoken[:, None] == found).astype(np.float32)
    return [list(lists)[each] for each in found], (present.T @ membership).argmax(axis=1)


def stop_words(language: str) -> frozenset[str]:
    own = stop_lists()[language]
    # Text in another script still quotes English, and cannot mean anything else by "the".
    return own if any(word.isascii() for word in own) else own | stop_lists()[ENGLISH]


def stems(words: Sequence[str], stemmer: str, stop: frozenset[str]) -> list[str]:
    """Each word's stem under a Snowball algorithm, if there is one of that name, or "" for a stop word."""
    stemmed = Stemmer.Stemmer(stemmer, 0).stemWords(words) if stemmer in Stemmer.algorithms() else words
    return [
        "" if word in stop or (len(word) < 3 and _is_grammar(word, stop)) else stem or word
        for word, stem in zip(words, stemmed, strict=True)
    ]


def _is_grammar(word: str, stop: frozenset[str]) -> bool:
    """Whether one or two unspaced characters are all function words, or hiragana, which spells Japanese endings."""
    return bool(UNSPACED_LETTER.match(word)) and all(each in stop or "\u3040" <= each <= "\u309f" for each in word)
