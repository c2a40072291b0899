"""How well an operation fits a wanted signature, where a type also matches those above and below it in an ontology."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from stook.document import Operation
from stook.features.views import ancestors

# What is left of a match for each step between two types. An operation is *safe* to use if it takes a broader type
# than is on hand, or gives a narrower one than is wanted. The other way round, it only might do.
_SAFE_STEP, _RISKY_STEP = 0.8, 0.6
_SHARED_WORDS = 0.5  # for unrelated types whose names have the same words
_SPARE = {
    "takes": 0.5,
    "gives": 0.25,
}  # the most that unwanted types cost: an input has to be found, an output does not
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


class Fit(NamedTuple):
    """A score from 0 to 1, and a phrase for each pair of types that matched."""

    score: float
    operation: Operation
    reasons: tuple[str, ...]


class _Pair(NamedTuple):
    score: float
    wanted: str
    offered: str


class Types:
    """The types of a collection: `names` are those that its services use."""

    def __init__(self, names: Iterable[str], broader: Mapping[str, Sequence[str]]) -> None:
        self._broader = broader
        self._known = {*names, *broader, *(parent for parents in broader.values() for parent in parents)}
        self._spellings = {_words(name): name for name in sorted(self._known, reverse=True)}
        self._above: dict[str, dict[str, int]] = {}
        self._words: dict[str, frozenset[str]] = {}

    def spelled(self, name: str) -> str:
        """A type as the collection writes it, whatever its case and separators here."""
        return name if name in self._known else self._spellings.get(_words(name), name)

    def best_fit(self, wanted: Operation, operations: Sequence[Operation]) -> Fit | None:
        return max((self._fit(wanted, each) for each in operations), key=lambda fit: fit.score, default=None)

    def _fit(self, wanted: Operation, offered: Operation) -> Fit:
        """Only the sides that were asked about count. Most of a side's score is for the wanted types that are matched,
        and the rest for having no others."""
        scores, reasons = [], []
        sides = ("takes", wanted.inputs, offered.inputs), ("gives", wanted.outputs, offered.outputs)
        for verb, asked, found in sides:
            if asked:
                pairs = self._paired(asked, found, is_input=verb == "takes")
                spare = _SPARE[verb] * max(0, len(found) - len(asked)) / max(len(found), 1)
                scores.append(sum(pair.score for pair in pairs) / len(asked) * (1 - spare))
                reasons += [f"{verb} {pair.offered}{self._relation(pair)}" for pair in pairs]
        return Fit(sum(scores) / len(scores), offered, tuple(reasons))

    def _paired(self, wanted: Sequence[str], offered: Sequence[str], *, is_input: bool) -> list[_Pair]:
        """Greedily, the best pairs first, with each type in one pair at most."""
        up, down = (_SAFE_STEP, _RISKY_STEP) if is_input else (_RISKY_STEP, _SAFE_STEP)
        candidates = [_Pair(self._likeness(one, other, up, down), one, other) for one in wanted for other in offered]
        pairs: list[_Pair] = []
        for pair in sorted((each for each in candidates if each.score), reverse=True):
            if all(pair.wanted != other.wanted and pair.offered != other.offered for other in pairs):
                pairs.append(pair)
        return pairs

    def _likeness(self, wanted: str, offered: str, up: float, down: float) -> float:
        one, other = self._words_of(wanted), self._words_of(offered)
        if wanted == offered or (one and one == other):
            return 1.0
        rise, fall = self._ancestors(wanted).get(offered), self._ancestors(offered).get(wanted)
        if rise and fall:  # Equivalent types are cases of each other.
            return 1.0
        by_name = _SHARED_WORDS * len(one & other) / (len(one | other) or 1)
        return max(by_name, up**rise if rise else 0, down**fall if fall else 0)

    def _relation(self, pair: _Pair) -> str:
        if _words(pair.offered) == _words(pair.wanted):
            return ""
        if pair.score < 1 and pair.wanted in self._ancestors(pair.offered):
            return f" (a kind of {pair.wanted})"
        if pair.score < 1 and pair.offered in self._ancestors(pair.wanted):
            return f" (broader than {pair.wanted})"
        return f" (like {pair.wanted})"

    def _ancestors(self, name: str) -> dict[str, int]:
        if name not in self._above:
            self._above[name] = dict(ancestors(name, self._broader))
        return self._above[name]

    def _words_of(self, name: str) -> frozenset[str]:
        if name not in self._words:
            self._words[name] = frozenset(_words(name))
        return self._words[name]


def _words(name: str) -> tuple[str, ...]:
    return tuple(word.casefold() for word in _WORD.findall(name))
