"""An excerpt as a reader sees it: one word after another, each with a rough idea of its part in the sentence."""

from typing import NamedTuple

import numpy as np

from stook.describe.excerpts import Excerpt
from stook.features.tokens import ADJACENT, NEW_PASSAGE, PAIR, PART, PAUSE, SPACED
from stook.features.vocabulary import STOP, Indexed

# What a word is. Those from ARTICLE on are stop words.
CONTENT, NUMBER, ARTICLE, PREPOSITION, VERB_CUE, GRAMMAR = range(6)

# Enough grammar to tell nouns from verbs. In other languages a phrase is judged by where it ends.
_CUES = {
    ARTICLE: "a an the my your his its our their any der die das den dem des ein eine einen einem einer le la les un "
    "une el los las una il gli uma het een mein meine mon ma mes mi",
    PREPOSITION: "of in on for with about from at by into im am vom zum zur von mit für bei du de del au avec pour "
    "con para di della do da em van voor",
    VERB_CUE: "i you he she we they who to can cannot could will would should must may not t is are was were be been "
    "being has have had ich er wir zu nicht je nous ne se",
}
_KIND_OF_WORD = {word: kind for kind, words in _CUES.items() for word in words.split()}
_HYPHEN, _UNDERSCORE, _SLASH, _AT, _DOT = b"-_/@."


class Wording(NamedTuple):
    """Arrays with an entry for each word, and a last one that only ends the final passage."""

    forms: np.ndarray
    links: np.ndarray
    weights: np.ndarray
    texts: np.ndarray
    stems: np.ndarray  # equal for the inflections of a word
    kinds: np.ndarray
    unspaced: np.ndarray  # whether this is one character of a script without spaces

    @property
    def continues(self) -> np.ndarray:
        """Whether a phrase may run on to each word from the one before."""
        continues: np.ndarray = self.links > PAUSE
        return continues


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
    columns = forms, links, weights, excerpt.texts[kept], stems[forms], kinds[forms], is_unspaced[forms]
    return Wording(*(np.append(column, column.dtype.type(NEW_PASSAGE)) for column in columns))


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
    has_prefix = np.array([len(indexed.forms[form]) == 1 for form in forms[wholes + 1].tolist()], bool)  # iPhone
    is_name = (np.bincount(owners, is_bound, len(wholes)) > 0) & (np.bincount(owners, minlength=len(wholes)) == 2)
    stays_whole = (is_name & (uses_whole > 2)) | has_prefix | (indexed.word_of_form[forms[wholes]] >= 0)

    kept = links != PAIR
    kept[parts], kept[wholes] = ~stays_whole[owners], stays_whole
    links[parts] = SPACED
    links[wholes + 1] = links[wholes]
    return kept, links[kept], forms[wholes[stays_whole]]


def _in_address(links: np.ndarray) -> np.ndarray:
    """Which words belong to a mail address, a host name or a path."""
    runs = np.cumsum((links <= ADJACENT) | (links == SPACED))
    marks = np.bincount(runs, 2 * (links == _AT) + (links == _DOT) + (links == _SLASH))
    in_address: np.ndarray = marks[runs] >= 2
    return in_address
