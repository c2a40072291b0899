"""Labels and keywords from prose: shortlisted phrases, spelled out and put together without repeats."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from stook.describe.coverage import Coverage, Usage, highest
from stook.describe.excerpts import Excerpt
from stook.describe.meaning import Meaning
from stook.describe.negation import denial
from stook.describe.phrases import phrases_of
from stook.describe.shortlist import Shortlist, Shortlister
from stook.describe.spelling import commonest_forms, is_sayable, joined, roots, spelled
from stook.describe.wording import AUXILIARY, CONTENT, NEGATION, wording_of
from stook.features.vocabulary import Indexed
from stook.features.word_vectors import WordVectors

_LONGEST_LABEL = 40  # characters, in the parts of a label that has several

# What a second and a third part must add, as a share of the first's score.
_GAINS = (0.4, 0.55)
_LOW_GAINS = (0.15, 0.15)  # for several clusters, and for the short words of an unspaced script
_MOSTLY_COVERED = 0.75  # A label for many clusters that speaks for less of them ends in an ellipsis.


class Prose:
    def __init__(self, excerpt: Excerpt, indexed: Indexed, vectors: WordVectors) -> None:
        self._forms = indexed.forms
        self._wording = wording = wording_of(excerpt, indexed)
        self._phrases = phrases = phrases_of(wording, excerpt.shares)
        self._coverage = coverage = Coverage(phrases.presence, excerpt)
        is_word = (phrases.lengths == 1) & (wording.kinds[phrases.examples] == CONTENT) & ~phrases.unspaced
        words = np.flatnonzero(is_word & coverage.is_notable())
        forms = wording.lone_forms[commonest_forms(wording, phrases.of_word)[words]]
        self._meaning = Meaning(coverage, words, forms, indexed, vectors)
        self._shortlister = Shortlister(wording, phrases, coverage, self._meaning)

    def suggest(self, group: Sequence[int]) -> tuple[Iterator[str], Iterator[str]]:
        """Labels and keywords, each from the best down."""
        usage, wording, phrases = self._coverage.usage(group), self._wording, self._phrases
        shortlist = self._shortlister.shortlist(group, usage)
        starts, lengths = phrases.examples[shortlist.phrases].tolist(), phrases.lengths[shortlist.phrases].tolist()

        @cache
        def spelling(place: int) -> str:
            return spelled(wording, self._forms, self._uses(shortlist.phrases[place], usage), lengths[place])

        def as_part(place: int) -> str:
            return self._with_denial(spelling(place), starts[place], lengths[place], usage)

        @cache
        def stems(place: int) -> frozenset[int]:
            return wording.content_stems(starts[place], lengths[place])

        def is_new(new: int, chosen: list[int]) -> bool:
            if not all(map(stems(new).isdisjoint, map(stems, chosen))) or not is_sayable(spelling(new)):
                return False
            return all(map(roots(spelling(new)).isdisjoint, map(roots, map(spelling, chosen))))

        def fits(new: int, chosen: list[int]) -> bool:
            if not is_new(new, chosen) or sum(len(spelling(part)) for part in (new, *chosen)) > _LONGEST_LABEL:
                return False
            return not any(self._meaning.are_synonyms(shortlist.phrases[new], shortlist.phrases[old]) for old in chosen)

        def labels() -> Iterator[str]:
            for head in highest(shortlist.as_label, len(starts)).tolist():
                said, scores = 0, shortlist.as_addition.copy()
                scores[head] = max(scores[head], shortlist.as_label[head])
                for gains in (self._least_gains(group, shortlist, head), [0.0], [0.0, 0.0]) if is_new(head, []) else ():
                    parts, covered = self._coverage.cover(usage, shortlist.phrases, scores, head, gains, fits)
                    if len(parts) > said:
                        said = len(parts)
                        yield joined(list(map(as_part, parts)), len(group) > 3 and covered < _MOSTLY_COVERED)

        def keywords() -> Iterator[str]:
            chosen: list[int] = []
            for place in highest(shortlist.as_keyword, len(starts)).tolist():
                if is_new(place, chosen):
                    chosen.append(place)
                    yield spelling(place)

        return labels(), keywords()

    def _uses(self, phrase: int, usage: Usage) -> np.ndarray:
        """Where the group's texts use a phrase."""
        uses = self._phrases.uses(phrase)
        inside: np.ndarray = uses[usage.text_weights[self._wording.texts[uses]] > 0]
        return inside

    def _with_denial(self, spelling: str, start: int, length: int, usage: Usage) -> str:
        """A phrase with the negation that the group's texts put before its first or last word, if they do."""
        words, kinds = spelling.split(" "), self._wording.kinds[start : start + length]
        if len(words) != length or NEGATION in kinds or AUXILIARY in kinds:
            return spelling
        for end in sorted({0, length - 1}):
            uses = self._uses(self._phrases.of_word[start + end], usage)
            if kinds[end] == CONTENT and (denied := denial(self._wording, self._forms, uses)):
                return " ".join([*words[:end], denied, *words[end + 1 :]])
        return spelling

    def _least_gains(self, group: Sequence[int], shortlist: Shortlist, head: int) -> list[float]:
        if self._phrases.unspaced[shortlist.phrases[head]] or len(group) > 1:
            return list(_LOW_GAINS)
        # A phrase that is mostly used elsewhere has more need of a second.
        return [_GAINS[0] * min(1, 0.1 + 2 * shortlist.exclusivity[head] ** 2), _GAINS[1]]
