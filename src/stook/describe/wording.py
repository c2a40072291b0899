"""An excerpt as a reader sees it: one word after another, each with a rough idea of its part in the sentence."""

from typing import NamedTuple

import numpy as np

from stook.describe.excerpts import Excerpt
from stook.features.tokens import ADJACENT, NEW_PASSAGE, PAIR, PART, PAUSE, SPACED
from stook.features.vocabulary import STOP, Indexed

# What a word is. Those from ARTICLE on are stop words.
CONTENT, NUMBER, ARTICLE, PREPOSITION, SUBJECT, AUXILIARY, NEGATION, PARTICLE, GRAMMAR = range(9)

# Enough grammar to tell nouns from verbs. In other languages a phrase is judged by where it ends.
_CUES = {
    ARTICLE: "a an the my your his its our their any der die das den dem des ein eine einen einem einer le la les un "
    "une el los las una il gli uma het een mein meine mon ma mes mi",
    PREPOSITION: "of in on for with about from at by into im vom zum zur von mit für bei du de del au avec pour "
    "con para di della da em van voor 的 在 和 与 の に は を が と で も へ や",
    SUBJECT: "i you he she we they it me that there to ich er wir zu je nous ne se",
    AUXILIARY: "can could will would should must may am is are was were be been being has have had do does "
    "did ist sind hat haben wird wurde werden est sont 了 是 し す さ た て だ",
    NEGATION: "not never t cannot cant dont doesnt didnt wont isnt hasnt havent",
    PARTICLE: "up down out off away",
}
# By kind, how much a word suggests that a noun phrase comes next, and that one came last.
_BEFORE_NOUN = np.array([0.35, 0.5, 1, 1, 0, 0, 0.1, 0.4, 0.4])
_AFTER_NOUN = np.array([0.15, 0.4, 0, 0.9, 0.3, 1, 1, 0.7, 0.7])
_KIND_OF_WORD = {word: kind for kind, words in _CUES.items() for word in words.split()}
_UNDERSCORE, _SLASH, _AT, _DOT = b"_/@."
_CAPITALS_IN_A_HEADLINE = 4  # for each word without one
_WEIGHT_OF_A_SENDER = 0.1  # A capital beside a mail address is most likely a name.
_VOTE_OF_STYLE = 0.05  # on how a word is written, against 1 for a use in lower case
_VOTE_OF_CAPITAL = 2.0  # People drop capitals more often than they add them.


class Wording(NamedTuple):
    """Arrays with an entry for each word, and a last one that only ends the final passage."""

    forms: np.ndarray  # in their usual case
    written: np.ndarray  # the forms as they stand
    links: np.ndarray
    continues: np.ndarray  # whether a phrase may run on to this word from the one before
    weights: np.ndarray
    texts: np.ndarray
    stems: np.ndarray  # equal for the inflections of a word
    kinds: np.ndarray
    unspaced: np.ndarray  # whether this is one character of a script without spaces
    starts_noun: np.ndarray  # how likely a noun phrase is to start here, going by what comes before
    follows_noun: np.ndarray  # how likely one is to have just ended
    lone_forms: np.ndarray  # by form, not by position: its usual case outside longer names

    def content_stems(self, start: int, length: int) -> frozenset[int]:
        """The stems of a phrase's words, leaving out stop words and single characters."""
        span = slice(start, start + length)
        words = zip(self.stems[span].tolist(), self.kinds[span].tolist(), self.unspaced[span].tolist(), strict=True)
        return frozenset(stem for stem, kind, is_unspaced in words if kind == CONTENT and not is_unspaced)


def wording_of(excerpt: Excerpt, indexed: Indexed) -> Wording:
    is_unspaced = np.zeros(len(indexed.forms), bool)
    second_halves = np.flatnonzero(excerpt.links == PAIR) - 1
    is_unspaced[excerpt.forms[second_halves]] = True
    is_unspaced[excerpt.forms[second_halves - 1][excerpt.links[second_halves - 1] != PAIR]] = True

    kept, links, compounds = _each_letter_once(excerpt, indexed)
    forms, weights = excerpt.forms[kept], excerpt.weights[kept]
    weights[_in_address(links)] = 0
    links[links == _UNDERSCORE] = SPACED
    links[links == _SLASH] = PAUSE

    terms, words = indexed.term_of_form, indexed.word_of_form
    kinds = np.where(words < 0, NUMBER, CONTENT).astype(np.uint8)
    kinds[compounds] = CONTENT
    stop_forms = np.flatnonzero(terms == STOP)
    kinds[stop_forms] = [_KIND_OF_WORD.get(indexed.words[word], GRAMMAR) for word in words[stop_forms].tolist()]
    term_count = len(indexed.vocabulary.terms)
    without_term = term_count + np.where(words >= 0, words, len(indexed.words) + np.arange(len(words)))
    stems = np.where(terms >= 0, terms, without_term)
    has_capital = _has_capital(forms, indexed)
    weights[has_capital[forms] & _beside_mail_address(links)] *= _WEIGHT_OF_A_SENDER
    usual, lone_forms = _in_usual_case(forms, links, kinds[forms] == CONTENT, has_capital, weights, indexed)
    columns = usual, forms, links, weights, excerpt.texts[kept], stems[forms], kinds[forms], is_unspaced[forms]
    usual, forms, links, weights, texts, stems, kinds, unspaced = (np.pad(column, (0, 1)) for column in columns)
    continues = links > PAUSE
    starts_noun = np.where(continues, _BEFORE_NOUN[np.roll(kinds, 1)], 0.7)
    follows_noun = np.where(continues, _AFTER_NOUN[kinds], 1)
    return Wording(
        usual, forms, links, continues, weights, texts, stems, kinds, unspaced, starts_noun, follows_noun, lone_forms
    )


def _each_letter_once(excerpt: Excerpt, indexed: Indexed) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which tokens to keep, their links, and the camelCase forms that stay whole.

    "PayPal" is a name, but "BookPrice" is two words: each of its parts is commoner on its own.
    """
    forms, links = excerpt.forms, excerpt.links.copy()
    is_part = links == PART
    parts, wholes = np.flatnonzero(is_part), np.flatnonzero(~is_part[:-1] & is_part[1:])
    owners = wholes.searchsorted(parts) - 1
    terms = indexed.term_of_form.clip(min=-1) + 1
    uses_alone = np.bincount(terms[forms[~is_part]], minlength=len(indexed.vocabulary.terms) + 1)
    uses_whole = np.bincount(forms[wholes])[forms[wholes]]
    is_bound = uses_alone[terms[forms[parts]]] < uses_whole[owners] / 2
    first_parts = [indexed.forms[form] for form in forms[wholes + 1].tolist()]
    has_prefix = np.array([len(part) <= 1 + part.isupper() for part in first_parts], bool)  # iPhone, NSString
    is_name = (np.bincount(owners, is_bound, len(wholes)) > 0) & (np.bincount(owners, minlength=len(wholes)) == 2)
    stays_whole = (is_name & (uses_whole > 2)) | has_prefix | (indexed.word_of_form[forms[wholes]] >= 0)

    kept = links != PAIR
    kept[parts], kept[wholes] = ~stays_whole[owners], stays_whole
    links[parts] = SPACED
    links[wholes + 1] = links[wholes]
    return kept, links[kept], forms[wholes[stays_whole]]


def _has_capital(forms: np.ndarray, indexed: Indexed) -> np.ndarray:
    """By form, for those in use."""
    used = np.flatnonzero(np.bincount(forms) > 0)
    has_capital = np.zeros(len(indexed.forms), bool)
    has_capital[used] = [not indexed.forms[form].islower() for form in used.tolist()]
    return has_capital


def _in_usual_case(
    forms: np.ndarray,
    links: np.ndarray,
    is_content: np.ndarray,
    has_capital: np.ndarray,
    weights: np.ndarray,
    indexed: Indexed,
) -> tuple[np.ndarray, np.ndarray]:
    """The forms without the capitals of headlines and sentence openings, and each form as written on its own."""
    used = np.flatnonzero(np.bincount(forms) > 0)
    opens = links == NEW_PASSAGE
    passages, capitals = np.cumsum(opens), has_capital[forms] & is_content
    balance = np.bincount(passages, is_content * np.where(capitals, 1, -_CAPITALS_IN_A_HEADLINE))
    is_styled = opens | (balance[passages] > 0)
    follows_capital = capitals & np.roll(capitals, 1) & (links > PAUSE)
    in_name = follows_capital | np.roll(follows_capital, -1)

    votes = np.where(has_capital[forms], np.where(is_styled | in_name, _VOTE_OF_STYLE, _VOTE_OF_CAPITAL), 1)
    words = np.where(indexed.word_of_form[used] >= 0, indexed.word_of_form[used], len(indexed.words) + used)
    lone_forms = np.zeros(len(indexed.forms), np.intp)
    lone_forms[used] = winners(used, np.bincount(forms, votes * weights)[used], words)[words]
    keeps_case = has_capital[forms] & ~is_styled
    return np.where(keeps_case | (~has_capital[forms] & ~is_content), forms, lone_forms[forms]), lone_forms


def winners(candidates: np.ndarray, votes: np.ndarray, contests: np.ndarray) -> np.ndarray:
    """For each contest, the candidate in it that has the most votes."""
    order = np.argsort(votes, kind="stable")
    winning = np.zeros(contests.max(initial=0) + 1, np.intp)
    winning[contests[order]] = candidates[order]  # The last write stands.
    return winning


def _beside_mail_address(links: np.ndarray) -> np.ndarray:
    """Which words share a line or a sentence with a mail address, as in a signature or "Ann Lee <…> wrote"."""
    passages = np.cumsum(links == NEW_PASSAGE)
    beside: np.ndarray = np.isin(passages, passages[links == _AT], kind="table")
    return beside


def _in_address(links: np.ndarray) -> np.ndarray:
    """Which words belong to a mail address, a host name or a path."""
    runs = np.cumsum((links <= ADJACENT) | (links == SPACED))
    marks = np.bincount(runs, 2 * (links == _AT) + (links == _DOT) + (links == _SLASH))
    in_address: np.ndarray = marks[runs] >= 2
    return in_address
