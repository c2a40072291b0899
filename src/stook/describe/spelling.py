"""A phrase as the documents write it, and several phrases as one label."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from stook.describe.wording import Wording, winners
from stook.features.characters import UNSPACED_LETTER
from stook.features.languages import stop_lists
from stook.features.tokens import ADJACENT

ELLIPSIS = "…"
_USES_READ = 24
_SHORTEST_ROOT = 4
_IDEOGRAPHIC = re.compile("[\u3040-\u9fff]")


def spelled(wording: Wording, forms: Sequence[str], starts: np.ndarray, length: int) -> str:
    """The commonest spelling among some uses of a phrase, favouring nouns: "politics" over "political"."""
    positions = starts[:: 1 + len(starts) // _USES_READ] + np.arange(length)[:, None]
    written = wording.forms[positions] if length > 1 else wording.lone_forms[wording.forms[positions]]
    spelling = _commonest(wording, forms, positions, written)
    if spelling.rpartition(" ")[2].istitle() and not spelling.istitle():  # A name keeps its capitals: "New York".
        return _commonest(wording, forms, positions, wording.written[positions])
    return spelling


def _commonest(wording: Wording, forms: Sequence[str], positions: np.ndarray, written: np.ndarray) -> str:
    length = len(positions)
    uses = zip(*written.tolist(), *wording.links[positions[1:]].tolist(), strict=True)
    votes: dict[tuple[int, ...], float] = {}
    for use, ending in zip(uses, wording.follows_noun[positions[-1] + 1].tolist(), strict=True):
        votes[use] = votes.get(use, 0) + ending
    use = max(votes, key=votes.__getitem__)
    gaps = ["", *("" if link == ADJACENT else chr(link) for link in use[length:])]
    return "".join(gap + forms[form] for gap, form in zip(gaps, use[:length], strict=True))


def commonest_forms(wording: Wording, numbers: np.ndarray) -> np.ndarray:
    """The same vote for all single words at once. `numbers` says which word is at each position, or -1."""
    votes = np.bincount(wording.forms[:-1], wording.follows_noun[1:])
    number_of_form = np.full(len(votes), -1)
    counted = np.flatnonzero(numbers >= 0)
    number_of_form[wording.forms[counted]] = numbers[counted]
    forms = np.flatnonzero(number_of_form >= 0)
    return winners(forms, votes[forms], number_of_form[forms])


def joined(parts: Sequence[str], has_more: bool = False) -> str:
    """Up to three phrases as a label, with a capital unless it starts with a word like "iPhone"."""
    if any(_IDEOGRAPHIC.search(part) for part in parts):
        label = "、".join(parts)
    elif has_more or len(parts) == 1 or any(" and " in part or " or " in part for part in parts):
        label = ", ".join(parts)
    else:
        label = f"{', '.join(parts[:-1])} & {parts[-1]}"
    label += ELLIPSIS * has_more
    return label[0].title() + label[1:] if re.split("[ -]", label)[0].islower() else label


def is_sayable(phrase: str) -> bool:
    """False for unspaced letters that spell only stop words, or that break a Thai syllable."""
    return phrase.isascii() or not _unsayable().search(phrase)


@cache
def _unsayable() -> re.Pattern[str]:
    stop_words = sorted(word for words in stop_lists().values() for word in words if UNSPACED_LETTER.match(word))
    return re.compile(f"^(?:{'|'.join(stop_words)})+$|^[ะา]|[เแโใไ]$")


@lru_cache(maxsize=4096)
def roots(phrase: str) -> frozenset[str]:
    """Phrases that share one of these read as a repeat, whatever a stemmer says: "Israel" and "Israeli press".

    They are the phrase closed up, its words with and without a short ending, and runs of letters if it has no spaces.
    """
    phrase = phrase.casefold()
    found = {re.sub("[ .'-]", "", phrase)}
    words = phrase.replace("-", "").split()
    found.update(map("".join, pairwise(words)))
    for word in words:
        if UNSPACED_LETTER.search(word):
            width = 2 if _IDEOGRAPHIC.search(word) else _SHORTEST_ROOT
            found.update(word[at : at + width] for at in range(len(word) - width + 1))
        elif len(word) >= _SHORTEST_ROOT:
            found.update(word[:end] for end in range(max(len(word) - 3, _SHORTEST_ROOT + 1), len(word)))
            found.add(word)
    return frozenset(found)
