"""Labels from listed terms: "Book → Price" for services, and the strongest columns for the rows of a matrix."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np
from scipy import sparse

from stook.compute.rows import as_rows
from stook.describe.coverage import Coverage, Usage, highest
from stook.describe.excerpts import Excerpt
from stook.describe.spelling import ELLIPSIS, joined
from stook.features.views import INPUT, OUTPUT
from stook.features.vocabulary import Indexed

ARROW = "→"
_SHORTLIST = 30
_CHOICES_A_SIDE = 4
_LEAST_SHARE = 0.15  # of a group's services, for a type to stand for their inputs or outputs
_GAINS_OF_TYPES, _GAINS_OF_COLUMNS = (0.3,), (0.2, 0.2)  # what further parts must add to the first
_OTHER_ROLES = ("hasParameter", "hasPrecondition", "hasResult")


class Signatures:
    def __init__(self, excerpt: Excerpt, indexed: Indexed) -> None:
        terms, rows = np.unique(excerpt.forms, return_inverse=True)
        shape = len(terms), len(excerpt.clusters)
        presence = as_rows(sparse.csr_array((np.abs(excerpt.weights), (rows, excerpt.texts)), shape=shape))
        presence.data.clip(max=1, out=presence.data)
        self._coverage = Coverage(presence, excerpt)
        split = [_role_and_name(indexed.forms[term]) for term in terms.tolist()]
        self._roles, self._names = np.array([role for role, _ in split], str), [name for _, name in split]

    def suggest(self, group: Sequence[int]) -> tuple[Iterator[str], Iterator[str]]:
        """Labels and keywords, each from the best down."""
        usage = self._coverage.usage(group)
        keywords: list[str] = []
        for term in usage.items[highest(usage.strength, _SHORTLIST)].tolist():
            if _is_new(self._names[term], keywords):
                keywords.append(self._names[term])
        return self._labels(usage), iter(keywords)

    def _labels(self, usage: Usage) -> Iterator[str]:
        # A type that most of the group takes or gives belongs in its signature, even if other groups share it.
        scores, roles = usage.strength + usage.inside, self._roles[usage.items]
        sides = [self._sides(usage, scores * (roles == role)) for role in (INPUT, OUTPUT)]
        for ranks in sorted(product(*(range(len(side)) for side in sides)), key=sum):
            inputs, outputs = (side[rank] for side, rank in zip(sides, ranks, strict=True))
            if {inputs, outputs} - {"", ELLIPSIS}:
                yield f"{inputs} {ARROW} {outputs}".strip()
        for names in self._choices(usage, usage.strength, _GAINS_OF_COLUMNS):
            yield joined(names)

    def _sides(self, usage: Usage, scores: np.ndarray) -> list[str]:
        """Ways to write the inputs or the outputs: nothing if there are none, and an ellipsis if they vary too much."""
        common = scores * (usage.inside >= (_LEAST_SHARE if usage.is_one_cluster else _LEAST_SHARE / 2))
        choices = islice(self._choices(usage, common, _GAINS_OF_TYPES), _CHOICES_A_SIDE)
        return list(dict.fromkeys(map(", ".join, choices))) or [ELLIPSIS if scores.any() else ""]

    def _choices(self, usage: Usage, scores: np.ndarray, least_gains: Sequence[float]) -> Iterator[list[str]]:
        best = highest(scores, _SHORTLIST)
        names = [self._names[term] for term in usage.items[best].tolist()]

        def fits(new: int, chosen: list[int]) -> bool:
            return _is_new(names[new], [names[old] for old in chosen])

        for head, gains in product(range(len(best)), (least_gains, [0.0] * len(least_gains))):
            parts, _ = self._coverage.cover(usage, usage.items[best], scores[best], head, gains, fits)
            yield [names[part] for part in parts]


def _is_new(name: str, others: Sequence[str]) -> bool:
    return name.casefold() not in map(str.casefold, others)


def _role_and_name(term: str) -> tuple[str, str]:
    role, _, name = term.partition(" ")
    return (role, name) if name and role in (INPUT, OUTPUT, *_OTHER_ROLES) else ("", term)
