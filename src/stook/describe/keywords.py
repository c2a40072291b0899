"""Labels and keywords from prose: the phrases that tell best what a group of clusters is about."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from stook.describe.coverage import Coverage, Usage, highest
from stook.describe.excerpts import Excerpt, spans
from stook.describe.meaning import aptness
from stook.describe.negation import denial
from stook.describe.phrases import phrases_of
from stook.describe.spelling import commonest_forms, is_sayable, joined, roots, spelled
from stook.describe.wording import AUXILIARY, CONTENT, NEGATION, wording_of
from stook.features.vocabulary import Indexed
from stook.features.word_vectors import WordVectors

KEYWORDS = 10
_SHORTLIST = 80
_LONGEST_LABEL = 40  # characters, in the parts of a label that has several

# What a second and a third part must add, as a share of the first's score.
_GAINS = (0.4, 0.55)
_LOW_GAINS = (0.15, 0.15)  # for several clusters, and for the short words of an unspaced script
_MOSTLY_COVERED = 0.75  # A label for many clusters that speaks for less of them ends in an ellipsis.

_FIELD_BONUS, _NEEDS_NO_BONUS = 18.0, 0.5  # It fades as the share of texts that name the field nears the second.
_LONG_PHRASE_ALLOWANCE = 3.0  # On the way to the shortlist, for the merit of its words that is not yet counted.
_ATTESTATION = 0.4  # A phrase that is a tenth of a word's uses keeps 0.1 ** 0.4 of that word's merit.
_KEYWORD_ATTESTATION = 0.75
_COST_OF_A_WORD = 0.9
_TOGETHERNESS_BONUS = 2.5
_IDLE_WORD, _IDLE_VERB = 0.015, 0.1  # of a phrase's merit
_COST_OF_A_POOR_VERB = 0.4  # one that stands alone, or adds little: "Delete", "return vaccine status"
_FLUENT_ENOUGH = 0.3  # An addition is optional, so it is held to a higher standard: no "order a new".
_MEMBERS_NAME_BONUS = 1.5  # A group is easier to read in the words of its members' labels.


class _Shortlist(NamedTuple):
    phrases: np.ndarray
    as_label: np.ndarray
    as_addition: np.ndarray  # as a label's second or third part
    as_keyword: np.ndarray
    exclusivity: np.ndarray


class Prose:
    def __init__(self, excerpt: Excerpt, indexed: Indexed, vectors: WordVectors) -> None:
        self._forms = indexed.forms
        self._wording = wording = wording_of(excerpt, indexed)
        self._phrases = phrases = phrases_of(wording, excerpt.shares)
        self._coverage = coverage = Coverage(phrases.presence, excerpt)
        is_word = (phrases.lengths == 1) & (wording.kinds[phrases.examples] == CONTENT) & ~phrases.unspaced
        words = np.flatnonzero(is_word & coverage.is_notable())
        forms = commonest_forms(wording, phrases.of_word)[words]
        apt, self._is_field = aptness(coverage, words, forms, indexed, vectors)
        self._heads: dict[int, np.ndarray] = {}
        self._root_uses = np.sqrt(coverage.by_cluster.data)
        self._apt_uses = coverage.by_cluster.data * apt

    def suggest(self, group: Sequence[int]) -> tuple[Iterator[str], tuple[str, ...]]:
        """Labels from the best down, and keywords."""
        usage, wording, phrases = self._coverage.usage(group), self._wording, self._phrases
        shortlist = self._shortlist(group, usage)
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
            return is_new(new, chosen) and sum(len(spelling(part)) for part in (new, *chosen)) <= _LONGEST_LABEL

        def labels() -> Iterator[str]:
            for head in highest(shortlist.as_label, _SHORTLIST).tolist():
                said, scores = 0, shortlist.as_addition.copy()
                scores[head] = max(scores[head], shortlist.as_label[head])
                for gains in (self._least_gains(group, shortlist, head), [0.0], [0.0, 0.0]) if is_new(head, []) else ():
                    parts, covered = self._coverage.cover(usage, shortlist.phrases, scores, head, gains, fits)
                    if len(parts) > said:
                        said = len(parts)
                        yield joined(list(map(as_part, parts)), len(group) > 3 and covered < _MOSTLY_COVERED)

        keywords: list[int] = []
        ranked = highest(shortlist.as_keyword, _SHORTLIST).tolist()
        for place in islice((place for place in ranked if is_new(place, keywords)), KEYWORDS):
            keywords.append(place)
        return labels(), tuple(map(spelling, keywords))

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

    def _least_gains(self, group: Sequence[int], shortlist: _Shortlist, head: int) -> list[float]:
        if self._phrases.unspaced[shortlist.phrases[head]] or len(group) > 1:
            return list(_LOW_GAINS)
        # A phrase that is mostly used elsewhere has more need of a second.
        return [_GAINS[0] * min(1, 0.1 + 2 * shortlist.exclusivity[head] ** 2), _GAINS[1]]

    def _shortlist(self, group: Sequence[int], usage: Usage) -> _Shortlist:
        phrases, items = self._phrases, usage.items
        apt = self._coverage.sum_over(group, self._apt_uses)[items] / usage.inside
        merit = usage.strength * apt
        fluency = np.maximum(phrases.fluency[items], self._is_field[items])
        poise = fluency * np.sqrt(usage.exclusivity)
        field_bonus = 1 + _FIELD_BONUS * apt**2 * self._is_field[items] * (1 - usage.inside / _NEEDS_NO_BONUS).clip(
            min=0
        )
        allowance = np.where(phrases.lengths[items] > 1, _LONG_PHRASE_ALLOWANCE, field_bonus)
        familiarity = np.ones(len(items))
        if len(group) > 1:
            familiarity[items.searchsorted(np.concatenate([self._head(each) for each in group]))] = _MEMBERS_NAME_BONUS
        best = highest(merit * poise * allowance * familiarity, _SHORTLIST)
        as_label, as_keyword = np.where(phrases.unspaced[items[best]], merit[best], self._by_words(usage, merit, best))
        as_label *= field_bonus[best] * poise[best]
        as_keyword *= ~phrases.unspaced[items[best]] | (phrases.lengths[items[best]] > 1)
        as_addition = as_label * familiarity[best] * (fluency[best] / _FLUENT_ENOUGH).clip(max=1)
        if len(group) > 1:  # The field that members share is a better start than one member's subject.
            evenness = self._coverage.sum_over(group, self._root_uses)[items[best]] ** 2 / usage.inside[best]
            as_label *= 1 + self._is_field[items[best]] * evenness**2
        shortlist = _Shortlist(items[best], as_label, as_addition, as_keyword * poise[best], usage.exclusivity[best])
        if len(group) == 1:
            self._heads[group[0]] = shortlist.phrases[highest(shortlist.as_label, 1)]
        return shortlist

    def _head(self, cluster: int) -> np.ndarray:
        """A cluster's best phrase, if it has any."""
        if cluster not in self._heads:
            self._shortlist([cluster], self._coverage.usage([cluster]))
        return self._heads[cluster]

    def _by_words(self, usage: Usage, merit: np.ndarray, best: np.ndarray) -> np.ndarray:
        """Some phrases' merit as labels and as keywords: that of their words, as far as this is how those are used."""
        phrases, chosen = self._phrases, usage.items[best]
        lengths, inside = phrases.lengths[chosen], usage.inside[best]
        positions, owners = spans(phrases.examples[chosen], lengths), np.repeat(np.arange(len(best)), lengths)
        is_content = self._wording.kinds[positions] == CONTENT
        words, owners = usage.items.searchsorted(phrases.of_word[positions[is_content]]), owners[is_content]

        def summed(values: np.ndarray) -> np.ndarray:
            return np.bincount(owners, values, len(best))

        merits, attested = merit[words], inside[owners] / usage.inside[words]
        # People say one thing in many orders, so texts that are likely to have all the words count for something.
        together = np.exp(summed(np.log(usage.inside[words])))
        loosely = attested * np.sqrt((together / inside).clip(min=1))[owners]
        has_no_idle_word = summed(merits < _IDLE_WORD * summed(merits)[owners]) == 0
        bonus = 1 + _TOGETHERNESS_BONUS * together * (has_no_idle_word & (summed(np.ones(len(words))) > 1))
        is_idle, is_alone = merits < _IDLE_VERB * summed(merits)[owners], lengths[owners] == 1
        is_verb = phrases.is_verb[positions[is_content]]
        bonus *= _COST_OF_A_POOR_VERB ** summed(is_verb & is_idle)
        as_label = summed(merits * loosely**_ATTESTATION) * _COST_OF_A_WORD ** (lengths - 1)
        as_label *= _COST_OF_A_POOR_VERB ** summed(is_verb & is_alone)
        as_both: np.ndarray = np.array([as_label, summed(merits * attested**_KEYWORD_ATTESTATION)]) * bonus
        return as_both
