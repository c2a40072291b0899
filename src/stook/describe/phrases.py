"""The phrases that an excerpt repeats, and how much each looks like something that could stand alone as a name."""

from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from stook.compute.kernel import kernel
from stook.compute.packed import offsets_of
from stook.compute.rows import Sparse
from stook.describe.wording import ARTICLE, AUXILIARY, CONTENT, GRAMMAR, NUMBER, PARTICLE, SUBJECT, Wording

_LONGEST = 12  # in thirds of a word; a character of an unspaced script is one third
_MOST_WORDS = _LONGEST // 3
_LEAST_SHARE = 0.02  # of a cluster's texts, summed over the clusters
_WORDS_FOR_ONE_USE, _USES_ENOUGH = 150, 3  # A longer text must repeat a phrase to be about it.
_SHARE_OF_ONE_USE = 0.3  # Only a cluster this small is named by what it says once.
_SURELY_A_NOUN = 0.6  # the mean of the clues around one
_INSEPARABLE = 0.4  # of a word's uses, with the same particle after it
_SURELY_A_VERB = 0.3  # of a word's uses, after a pronoun or an auxiliary, or before an article
_COST_IN_A_CLAUSE = 0.6  # of each stop word: "card was declined", "long is the wait"
_LONE_CHARACTER = 0.02  # of an unspaced script: a last resort


class Phrases(NamedTuple):
    lengths: np.ndarray
    examples: np.ndarray  # where one use starts
    unspaced: np.ndarray  # whether it starts or ends in a script without spaces
    fluency: np.ndarray  # from 0 for a fragment to 1 for a whole noun phrase
    starts: np.ndarray  # every use, phrase by phrase
    offsets: np.ndarray
    presence: Sparse  # a row for each phrase, saying from 0 to 1 whether each text uses it
    of_word: np.ndarray  # for each position, the phrase that is that word alone, or -1
    is_verb: np.ndarray  # for each position

    def uses(self, phrase: int) -> np.ndarray:
        return self.starts[self.offsets[phrase] : self.offsets[phrase + 1]]


class _Level(NamedTuple):
    """The phrases of one length."""

    length: int
    starts: np.ndarray  # of every use, in order
    numbers: np.ndarray  # of the phrase used there
    counts: np.ndarray
    examples: np.ndarray  # where one use of each phrase starts

    def mean(self, values: np.ndarray) -> np.ndarray:
        """For each phrase, of a value for each use."""
        means: np.ndarray = np.bincount(self.numbers, values) / self.counts
        return means


def phrases_of(wording: Wording, shares: np.ndarray) -> Phrases:
    """`shares` says how much of its cluster each text stands for."""
    widths = offsets_of(np.where(wording.unspaced, 1, 3))
    levels = _levels(wording, shares, widths)
    numbers_at = np.full((2, len(wording.forms)), -1)
    numbers_at[0, levels[0].starts] = levels[0].numbers
    word_counts = np.append(levels[0].counts, 1)[numbers_at[0]]
    glued, is_verb = _glued(wording, levels[1], word_counts), _verbs(wording, levels[0])

    fluencies = []
    for level, longer in pairwise(levels):
        numbers_at[1, level.starts] = level.numbers
        fluency = _wholeness(wording, level, longer, numbers_at[1], is_verb) * _noun_likeness(wording, level)
        fluencies.append(fluency * _ends(wording, level, word_counts, widths, glued) * _uncut(level, glued))
    levels = levels[: len(fluencies)]

    firsts = offsets_of([len(level.counts) for level in levels])
    numbers = np.concatenate([level.numbers + first for level, first in zip(levels, firsts, strict=False)])
    starts = np.concatenate([level.starts for level in levels])
    uses = sparse.csr_array((wording.weights[starts], (numbers, starts)), shape=(firsts[-1], len(wording.forms)))
    presence = sparse.csr_array(
        (uses.data, wording.texts[uses.indices], uses.indptr), (firsts[-1], len(shares)), copy=True
    )
    presence.sum_duplicates()
    presence.data /= (np.bincount(wording.texts) / _WORDS_FOR_ONE_USE).clip(1, _USES_ENOUGH)[presence.indices]
    presence.data.clip(max=1, out=presence.data)
    lengths = np.repeat([level.length for level in levels], np.diff(firsts))
    examples = np.concatenate([level.examples for level in levels])
    unspaced = wording.unspaced[examples] | wording.unspaced[examples + lengths - 1]
    is_one_writers = (lengths > 1) & (np.diff(presence.indptr) == 1)
    fluency = np.concatenate(fluencies) * np.where(is_one_writers, 0.5, 1)
    return Phrases(lengths, examples, unspaced, fluency, uses.indices, uses.indptr, presence, numbers_at[0], is_verb)


def _levels(wording: Wording, shares: np.ndarray, widths: np.ndarray) -> list[_Level]:
    """Grow phrases a word at a time, from those that are common enough. The last level is empty."""
    continues, mass = wording.continues, shares[wording.texts[:-1]]
    starts = np.flatnonzero(wording.weights > 0)
    keys = wording.stems[starts].astype(np.int64)
    levels: list[_Level] = []
    while len(levels) < 2 or len(levels[-1].starts):
        length = len(levels) + 1
        numbers, examples = _number(keys)
        counts, masses = np.bincount(numbers), np.bincount(numbers, mass[starts])
        is_common = masses >= np.where(counts > 1, _LEAST_SHARE, _SHARE_OF_ONE_USE)
        if length == 1:
            is_common |= (counts > 1) | (masses >= _LEAST_SHARE)
        kept, examples = is_common[numbers], starts[examples[is_common]]
        starts, numbers = starts[kept], (np.cumsum(is_common) - 1)[numbers[kept]]
        levels.append(_Level(length, starts, numbers, counts[is_common], examples))

        grows = np.flatnonzero(np.diff(starts) == 1)
        ends = starts[grows] + length
        grows = grows[continues[ends] & (widths[ends] - widths[ends - length] <= _LONGEST)]
        starts, keys = starts[grows], numbers[grows] << 32 | numbers[grows + 1]
    return levels


def _glued(wording: Wording, pairs: _Level, word_counts: np.ndarray) -> np.ndarray:
    """Which words make one expression with the word before: "top up", "22-year"."""
    is_phrasal = (wording.kinds[pairs.examples] == CONTENT) & (wording.kinds[pairs.examples + 1] == PARTICLE)
    is_phrasal &= pairs.counts > np.maximum(2, _INSEPARABLE * word_counts[pairs.examples])
    glued: np.ndarray = (wording.links == ord("-")) & ~wording.unspaced
    glued[1:] &= (wording.kinds[:-1] != CONTENT) | (wording.kinds[1:] == PARTICLE)
    glued[pairs.starts[is_phrasal[pairs.numbers]] + 1] = True
    return glued


def _verbs(wording: Wording, words: _Level) -> np.ndarray:
    """Which words are verbs, going by all their uses."""
    at, kinds, continues = words.starts, wording.kinds, wording.continues
    is_predicate = ((kinds[at - 1] == SUBJECT) | (kinds[at - 1] == AUXILIARY)) & continues[at]
    clues = is_predicate | ((kinds[at + 1] == ARTICLE) & continues[at + 1])
    is_verb = np.zeros(len(kinds), bool)
    as_verb, as_noun = words.mean(clues), words.mean((kinds[at - 1] == ARTICLE) & continues[at])
    is_verb[at] = (as_verb > as_noun.clip(min=_SURELY_A_VERB))[words.numbers] & ~wording.unspaced[at]
    return is_verb


def _uncut(level: _Level, glued: np.ndarray) -> np.ndarray:
    """Low for a phrase that mostly starts or ends inside an expression, as "auto top" does."""
    uncut: np.ndarray = (1 - level.mean(glued[level.starts] | glued[level.starts + level.length])).clip(min=0.02)
    return uncut


def _wholeness(
    wording: Wording, level: _Level, longer: _Level, number_at: np.ndarray, is_verb: np.ndarray
) -> np.ndarray:
    """Low for a phrase that mostly comes inside one longer phrase, as "York" does. A verb's object is whole."""
    inside = np.zeros(len(level.counts))
    for own, added in ((0, level.length), (1, 0)):
        neighbours = longer.examples + added
        seams = longer.examples + (added or 1)
        kinds, is_seamless = wording.kinds[neighbours], wording.unspaced[seams] & wording.unspaced[seams - 1]
        binds = (kinds == CONTENT) | (is_seamless & (kinds == GRAMMAR)) | np.isin(wording.links[seams], list(b"-.&"))
        binds &= (longer.counts > 1) & ~(is_verb[neighbours] & (added == 0))
        np.maximum.at(inside, number_at[longer.examples[binds] + own], longer.counts[binds].astype(float))
    wholeness: np.ndarray = ((1 - inside / level.counts) / 0.4).clip(0.05 * ~wording.unspaced[level.examples], 1)
    return wholeness


def _ends(
    wording: Wording, level: _Level, word_counts: np.ndarray, widths: np.ndarray, glued: np.ndarray
) -> np.ndarray:
    """0 for a phrase that is too long, says a word twice, or starts or ends on a word that cannot stand there."""
    first, last = level.examples, level.examples + level.length - 1
    kinds, unspaced = wording.kinds, wording.unspaced
    opens, closes = kinds[first] == CONTENT, kinds[last] == CONTENT
    if level.length == 1:
        alone: np.ndarray = opens * np.where(unspaced[first], _LONE_CHARACTER, 1)
        return alone
    closes |= glued[last] & (kinds[last] == PARTICLE)
    # A stop word may end a phrase that is hardly used without it. Many a Chinese word has one.
    least = np.where(unspaced[first] | unspaced[last], 0.25, 0.6)
    has_content = (kinds[first[:, None] + np.arange(level.length)] == CONTENT).any(axis=1) & (level.counts > 2)
    closes |= has_content & (kinds[last] == GRAMMAR) & (level.counts > least * word_counts[last - 1])
    opens |= has_content & (kinds[first] == GRAMMAR) & (level.counts > least * word_counts[first + 1]) & unspaced[first]
    fits = widths[last + 1] - widths[first] <= _LONGEST
    for one, other in combinations(range(min(level.length, _MOST_WORDS)), 2):
        is_word = (kinds[first + one] == CONTENT) & ~unspaced[first + one]
        fits &= ~is_word | (wording.stems[first + one] != wording.stems[first + other])
    inner = kinds[first[:, None] + np.arange(1, level.length - 1)]
    is_clause = ((inner == SUBJECT) | (inner == AUXILIARY)).any(axis=1)
    return np.where(opens & closes & fits, _COST_IN_A_CLAUSE ** (is_clause * (inner >= ARTICLE).sum(axis=1)), 0)


def _noun_likeness(wording: Wording, level: _Level) -> np.ndarray:
    opens = (level.mean(wording.starts_noun[level.starts]) / _SURELY_A_NOUN).clip(0.1, 1)
    closes = (level.mean(wording.follows_noun[level.starts + level.length]) / _SURELY_A_NOUN).clip(0.1, 1)
    # A noun often qualifies another ("hockey game"), and a verb may open a longer phrase ("cancel my order").
    likeness: np.ndarray = opens * closes**0.6 if level.length == 1 else opens.clip(min=0.7) * closes
    if level.length > 2:  # What comes between an article and its noun cannot end a phrase: "order a new".
        likeness *= np.where(wording.kinds[level.examples + level.length - 2] == ARTICLE, closes * (closes > 0.3), 1)
    if (unspaced := wording.unspaced[level.examples]).any():
        is_unit = level.mean(wording.kinds[level.starts - 1] == NUMBER)
        likeness[unspaced] = 1 - 0.8 * is_unit[unspaced]
    return likeness


@kernel
def _number(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct keys in the order first met. Also gives where each was met."""
    size = 2
    while size < 2 * len(keys):
        size *= 2
    slots = np.empty(size, np.int32)
    for at in range(size):
        slots[at] = -1
    numbers, firsts = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    known = 0
    for at in range(len(keys)):
        slot = np.int64(np.uint64(keys[at]) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) & size - 1
        while slots[slot] >= 0 and keys[firsts[slots[slot]]] != keys[at]:
            slot = slot + 1 & size - 1
        if slots[slot] < 0:
            slots[slot], firsts[known] = known, at
            known += 1
        numbers[at] = slots[slot]
    return numbers, firsts[:known]
