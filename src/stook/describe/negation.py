"""A cluster whose texts say "not working" must not be named "Card working"."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from stook.describe.wording import AUXILIARY, NEGATION, Wording
from stook.features.tokens import SPACED

_MOSTLY_DENIED = 0.35  # of a word's uses. Questions such as "why isn't my card working" hide more.
_FEWEST_DENIALS = 3


def denial(wording: Wording, forms: Sequence[str], uses: np.ndarray) -> str | None:
    """The commonest way to deny a word, such as "not working" or "don't recognise", if its uses often do."""
    denied = uses[(wording.kinds[uses - 1] == NEGATION) & (wording.links[uses] == SPACED)]
    needed = max(_FEWEST_DENIALS, _MOSTLY_DENIED * len(uses))
    if len(denied) < needed:
        return None
    ways = Counter(filter(None, (_as_written(wording, forms, at) for at in denied.tolist())))
    return ways.most_common(1)[0][0] if ways.total() >= needed else None


def _as_written(wording: Wording, forms: Sequence[str], at: int) -> str | None:
    before, negation, word = (forms[wording.forms[each]] for each in (at - 2, at - 1, at))
    before, negation = before.lower(), negation.lower()
    if negation == "t" and (wording.links[at - 1] == SPACED or not before.endswith("n")):  # "t shirt", "AT&T"
        return None
    if word.endswith(("ing", "ed")):  # A participle needs no auxiliary: "isn't working" is "not working".
        return f"not {word}"
    if negation == "t":
        return f"{before}'t {word}"
    has_auxiliary = negation == "not" and wording.kinds[at - 2] == AUXILIARY and wording.continues[at - 1]
    return f"{before} not {word}" if has_auxiliary else f"{negation} {word}"
