"""The phrases that tell best what a group of clusters is about, each scored for the parts that it could play."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stook.describe.coverage import Coverage, Usage, highest
from stook.describe.excerpts import spans
from stook.describe.meaning import Meaning
from stook.describe.phrases import Phrases
from stook.describe.wording import CONTENT, Wording

_LENGTH = 80
# Texts seldom say the word that sums them up. Its bonus is gone once this share of them say their best phrase.
_SUMMARY_BONUS, _NEEDS_NO_SUMMARY = 40.0, 0.6
_LONG_PHRASE_ALLOWANCE = 3.0  # On the way to the shortlist, for the merit of its words that is not yet counted.
_ATTESTATION = 0.4  # A phrase that is a tenth of a word's uses keeps 0.1 ** 0.4 of that word's merit.
_KEYWORD_ATTESTATION = 0.75
_COST_OF_A_WORD = 0.9
_TOGETHERNESS_BONUS = 2.5
_IDLE_WORD, _IDLE_VERB = 0.015, 0.1  # of a phrase's merit
_COST_OF_A_POOR_VERB = 0.4  # one that stands alone, or adds little: "Delete", "return vaccine status"
_FLUENT_ENOUGH = 0.3  # An addition is optional, so it is held to a higher standard.
_MEMBERS_NAME_BONUS = 1.5  # A group is easier to read in the words of its members' labels.


class Shortlist(NamedTuple):
    phrases: np.ndarray
    as_label: np.ndarray
    as_addition: np.ndarray  # as a label's second or third part
    as_keyword: np.ndarray
    exclusivity: np.ndarray


class Shortlister:
    def __init__(self, wording: Wording, phrases: Phrases, coverage: Coverage, meaning: Meaning) -> None:
        self._wording, self._phrases, self._coverage, self._meaning = wording, phrases, coverage, meaning
        self._apt_uses = coverage.by_cluster.data * meaning.aptness
        self._fluency_as_noun = phrases.fluency * ~phrases.is_verb[phrases.examples]
        self._heads: dict[int, np.ndarray] = {}

    def shortlist(self, group: Sequence[int], usage: Usage) -> Shortlist:
        phrases, items = self._phrases, usage.items
        apt = self._coverage.sum_over(group, self._apt_uses)[items] / usage.inside
        merit, poise = usage.strength * apt, phrases.fluency[items] * np.sqrt(usage.exclusivity)
        need = max(0, 1 - usage.inside[highest(merit * poise, 1)].sum() / _NEEDS_NO_SUMMARY)
        bonus = 1 + _SUMMARY_BONUS * need * apt**2 * self._meaning.summing_up(group, usage, self._fluency_as_noun)
        allowance = np.where(phrases.lengths[items] > 1, _LONG_PHRASE_ALLOWANCE, bonus)
        familiarity = np.ones(len(items))
        if len(group) > 1:
            familiarity[items.searchsorted(np.concatenate([self._head(each) for each in group]))] = _MEMBERS_NAME_BONUS

        best = highest(merit * poise * allowance * familiarity, _LENGTH)
        chosen, unspaced = items[best], phrases.unspaced[items[best]]
        as_label, as_keyword = poise[best] * np.where(unspaced, merit[best], self._by_words(usage, merit, best))
        as_label *= bonus[best]
        as_keyword *= ~unspaced | (phrases.lengths[chosen] > 1)
        as_addition = as_label * familiarity[best] * (phrases.fluency[chosen] / _FLUENT_ENOUGH).clip(max=1)
        if len(group) == 1:
            self._heads[group[0]] = chosen[highest(as_label, 1)]
        return Shortlist(chosen, as_label, as_addition, as_keyword, usage.exclusivity[best])

    def _head(self, cluster: int) -> np.ndarray:
        """A cluster's best phrase, if it has any."""
        if cluster not in self._heads:
            self.shortlist([cluster], self._coverage.usage([cluster]))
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
