"""From forms to words to terms. A word is a form without its case; a term is the stem of a meaningful word."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from stook.compute.packed import Packed
from stook.compute.rows import Sparse
from stook.compute.shards import Shards
from stook.features import languages
from stook.features.counts import count
from stook.features.lexicon import NO_WORD, Lexicon, as_lines, keys_of, numbered
from stook.features.passages import RepeatedPassages
from stook.features.tokens import PART, Tokens, tokenise_lists, tokenise_prose
from stook.features.word_vectors import Pieces

STOP, UNKNOWN, IGNORED = -1, -2, -3  # what a word has in place of a term


class Vocabulary(Struct, frozen=True, dict=True):
    """Everything that a collection settled about its words. Frozen, so that later texts are read in the same way.

    Terms are numbered from the most widespread down, so a space that wants only the common ones takes a prefix.
    """

    listed: bool
    languages: list[str]
    stemmer: str  # for words that the collection did not have
    stop_words: list[str]
    words: list[str]
    term_of_word: np.ndarray
    terms: list[str]
    frequencies: np.ndarray  # how many documents use each term
    documents: int
    passages: RepeatedPassages

    @cached_property
    def _lexicons(self) -> tuple[Lexicon, Lexicon]:
        return Lexicon(self.words), Lexicon(self.terms)

    def look_up(self, words: Sequence[str]) -> "LookedUp":
        known_words, known_terms = self._lexicons
        numbers = known_words.places(keys_of(words))
        is_new, terms, stem_keys = numbers < 0, np.zeros(len(words), np.int32), np.zeros(len(words), np.uint64)
        terms[~is_new] = self.term_of_word[numbers[~is_new]]
        new = [words[each] for each in np.flatnonzero(is_new).tolist()]
        stem_keys[is_new] = keys = keys_of(languages.stems(new, self.stemmer, self._stop_words))
        places = known_terms.places(keys)
        terms[is_new] = np.where(places >= 0, places, np.where(keys == NO_WORD, STOP, UNKNOWN))
        stem_keys[terms >= 0] = known_terms.keys[terms[terms >= 0]]
        return LookedUp(terms, stem_keys, is_new)

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        return frozenset(self.stop_words)

    def used_by_at_least(self, documents: float) -> int:
        """How many terms are that widespread."""
        return int(np.count_nonzero(self.frequencies >= documents))


class LookedUp(NamedTuple):
    terms: np.ndarray
    stem_keys: np.ndarray  # a hash of each word's stem, in the vocabulary or not; NO_WORD if it has none
    is_new: np.ndarray


@dataclass(frozen=True)
class Indexed:
    """Texts in one view, tokenised, and what their forms mean."""

    vocabulary: Vocabulary
    tokens: Shards[Tokens]
    forms: list[str]
    word_of_form: np.ndarray  # negative for a form that counts for nothing
    words: list[str]
    term_of_word: np.ndarray
    stem_keys: np.ndarray
    _pieces: dict[int, Sparse] = field(default_factory=dict)

    def pieces(self, pieces: Pieces) -> Sparse:
        """The pieces of each word. Cutting a vocabulary up is slow enough to do only once."""
        if id(pieces) not in self._pieces:
            self._pieces[id(pieces)] = pieces.of(self.words)
        return self._pieces[id(pieces)]

    @cached_property
    def term_of_form(self) -> np.ndarray:
        terms: np.ndarray = np.append(self.term_of_word, IGNORED)[self.word_of_form]
        return terms

    def shard(self, number: int) -> "Indexed":
        """One shard alone. It shares what has been worked out about the words."""
        shard = replace(self, tokens=self.tokens.only(number))
        vars(shard).update(term_of_form=self.term_of_form)
        return shard

    def term_counts(self, width: int) -> Shards[Sparse]:
        return self.tokens.lazily(count, self.term_of_form, width)

    def word_counts(self) -> Shards[Sparse]:
        return self.tokens.lazily(count, self.word_of_form, len(self.words))


def learn(texts: Shards[Packed], listed: bool, stemmer: str | None = None) -> Indexed:
    """Build the vocabulary of some texts, and index them by it. `stemmer` replaces the one for English."""
    spelled = _spell(texts, listed)
    words, word_of_form = spelled.words, spelled.word_of_form
    [sample] = spelled.tokens.first(1).values()
    passages = RepeatedPassages.found_in(sample)
    found: list[str] = []
    spellings = np.array(words, object)
    stems = spellings.copy()
    if not listed:
        found, language_of_word = languages.detect(words, count(sample, word_of_form, len(words)))
        for number, language in enumerate(found):
            own = language_of_word == number
            stems[own] = languages.stems(
                stems[own].tolist(), _stemmer(language, stemmer), languages.stop_words(language)
            )
    # "TaxCalculator" counts as its parts alone; "WordPress" also as itself, if the collection writes "wordpress" too.
    kept = np.flatnonzero(np.bincount(word_of_form[~spelled.is_compound] + 1)[1:])
    stem_of_word = np.full(len(words), IGNORED, np.int32)
    terms, stem_of_word[kept] = numbered(as_lines(stems[kept].tolist()))

    frequencies = spelled.tokens.sum(_frequencies, np.append(stem_of_word, IGNORED)[word_of_form], len(terms))
    order = np.argsort(-frequencies, kind="stable")
    rank = np.concatenate([np.argsort(order), [IGNORED, UNKNOWN, STOP]]).astype(np.int32)
    term_of_word = rank[stem_of_word]
    vocabulary = Vocabulary(
        listed=listed,
        languages=found,
        stemmer=_stemmer(found[0], stemmer) if found else "",
        stop_words=sorted(languages.stop_words(found[0])) if found else [],
        words=spellings[kept].tolist(),
        term_of_word=term_of_word[kept],
        terms=[terms[each] for each in order.tolist()],
        frequencies=frequencies[order],
        documents=sum(texts.collect(len)),
        passages=passages,
    )
    stem_keys = np.append(keys_of(vocabulary.terms), np.zeros(-IGNORED, np.uint64))[term_of_word]
    return _indexed(vocabulary, spelled, LookedUp(term_of_word, stem_keys, term_of_word == IGNORED))


def index(texts: Shards[Packed], vocabulary: Vocabulary) -> Indexed:
    """Index texts by a vocabulary that is already settled."""
    spelled = _spell(texts, vocabulary.listed)
    return _indexed(vocabulary, spelled, vocabulary.look_up(spelled.words))


class _Spelled(NamedTuple):
    tokens: Shards[Tokens]
    forms: list[str]
    word_of_form: np.ndarray  # -1 for a number
    words: list[str]
    is_compound: np.ndarray  # for each form, whether it is in camelCase


def _spell(texts: Shards[Packed], listed: bool) -> _Spelled:
    """Tokenise the shards, and number their forms and words in common."""
    tokens, local_forms = texts.advance(tokenise_lists if listed else tokenise_prose)
    forms, numbers = numbered(np.concatenate(local_forms))
    renumberings = np.split(
        numbers.astype(np.uint32), np.cumsum([np.count_nonzero(each == ord("\n")) for each in local_forms])[:-1]
    )
    tokens, compounds = tokens.advance(_renumbered, Shards.of(texts.runner, renumberings))
    lowered = forms if listed else ["" if form.isnumeric() else form for form in languages.folded(forms)]
    words, word_of_form = numbered(as_lines(lowered))
    is_compound = np.zeros(len(forms), bool)
    is_compound[np.concatenate(compounds)] = True
    return _Spelled(tokens, forms, word_of_form, words, is_compound)


def _indexed(vocabulary: Vocabulary, spelled: _Spelled, looked_up: LookedUp) -> Indexed:
    counts_for_nothing = spelled.is_compound & np.append(looked_up.is_new, True)[spelled.word_of_form]
    word_of_form = np.where(counts_for_nothing, -1, spelled.word_of_form)
    tokens = spelled.tokens.map(_discounted, vocabulary.passages)
    return Indexed(vocabulary, tokens, spelled.forms, word_of_form, spelled.words, looked_up.terms, looked_up.stem_keys)


def _stemmer(language: str, for_english: str | None) -> str:
    return for_english if for_english and language == languages.ENGLISH else language


def _renumbered(tokens: Tokens, numbers: np.ndarray) -> tuple[Tokens, np.ndarray]:
    """The tokens under the common numbering, and the forms among them that have camelCase parts."""
    forms, is_part = numbers[tokens.forms], tokens.links == PART
    return tokens._replace(forms=forms), forms[:-1][is_part[1:] & ~is_part[:-1]]


def _discounted(tokens: Tokens, passages: RepeatedPassages) -> Tokens:
    return passages.discounted(tokens)


def _frequencies(tokens: Tokens, term_of_form: np.ndarray, width: int) -> np.ndarray:
    return np.bincount(count(tokens, term_of_form, width).indices, minlength=width)
