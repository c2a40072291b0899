"""A phrase as the documents write it, and several phrases as one label."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from stook.describe.wording import Wording
from stook.features.tokens import ADJACENT, NEW_PASSAGE

_USES_READ = 24
_CAPITAL_VOTE = 0.3  # Headlines capitalise ordinary words.
_OPENING_VOTE = 0.02  # So does the start of any sentence.


def spelled(wording: Wording, forms: Sequence[str], starts: np.ndarray, length: int) -> str:
    """The commonest inflection among some uses of a phrase, in its usual case."""
    positions = starts[:: 1 + len(starts) // _USES_READ, None] + np.arange(length)
    uses = Counter(zip(*wording.forms[positions].T.tolist(), *wording.links[positions].T.tolist(), strict=True))
    inflections: Counter[str] = Counter()
    votes: dict[str, float] = {}
    for use, count in uses.items():
        words, (opening, *links) = [forms[form] for form in use[:length]], use[length:]
        gaps = ["" if link == ADJACENT else chr(link) for link in links]
        text = "".join(gap + word for gap, word in zip(["", *gaps], words, strict=True))
        vote = _CAPITAL_VOTE if any(word.istitle() for word in words) or text.isupper() else 1.0
        if opening == NEW_PASSAGE and words[0].istitle():
            vote = _OPENING_VOTE
        inflections[text.casefold()] += count
        votes[text] = votes.get(text, 0) + vote * count
    return max(votes, key=lambda text: (inflections[text.casefold()], votes[text]))


def joined(parts: Sequence[str]) -> str:
    """ "A", "A & b" or "A, b & c"."""
    label = parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} & {parts[-1]}"
    return label[0].title() + label[1:] if label.split()[0].islower() else label
