"""What counts cannot tell: which words sum a cluster up, and which would make a poor name anywhere."""

import re

import numpy as np

from stook.compute.rows import row_of_each_value, stacked, unit, with_values
from stook.describe.coverage import Coverage
from stook.features.languages import ENGLISH
from stook.features.vocabulary import Indexed
from stook.features.word_vectors import WordVectors

_FULL_LENGTH = 16.0  # of the vector of a word like "baseball"; "team" has 11 and "says" 5
_NEUTRAL_CLOSENESS = 0.45  # for what has no vector
_POWER_OF_SUBSTANCE = 1.5
_POWER_OF_CLOSENESS = {
    True: 1.7,
    False: 0.5,
}  # by whether the texts are English, the one language the vectors know well
_ODD_LOOK, _DEBRIS = 0.5, 0.1
_PARTICIPLE_OR_ADVERB = re.compile("[^e]ed$|[^ip]ly$")

# Words that could head a section of a newspaper or a library. Texts seldom say the one that they belong under.
_FIELD_NAMES = """
    accounting advertising agriculture animals architecture art arts astronomy athletics aviation banking baseball
    basketball billing biology business chemistry climate computing cooking cricket crime culture economics economy
    education electronics employment energy engineering entertainment environment fashion finance fitness food football
    gaming gardening geography golf graphics hardware health history hockey housing immigration insurance law literature
    logistics marketing mathematics medicine military music nutrition philosophy photography physics politics
    programming psychology religion retail rugby science security shipping shopping soccer software sport sports
    technology television tennis tourism transport travel weather
"""
_FIELDS = frozenset(_FIELD_NAMES.split())
_FORMALITY = re.compile(
    "writes|wrote|said|says|article|subject|fwd|hi|hello|dear|thanks|regards|https?|www|com|quot|nbsp"
)


def aptness(
    coverage: Coverage, words: np.ndarray, forms: np.ndarray, indexed: Indexed, vectors: WordVectors
) -> tuple[np.ndarray, np.ndarray]:
    """How well each item would name each cluster that uses it, laid out like the values of `coverage.by_cluster`.

    Also gives which items name a field. `words` are the items that have a vector, and `forms` their spellings.
    """
    uses, language = coverage.by_cluster, indexed.vocabulary.languages[0]
    closeness, substance = np.full(uses.nnz, _NEUTRAL_CLOSENESS), np.ones(uses.shape[1])
    spellings, is_field = [indexed.forms[form] for form in forms.tolist()], np.zeros(uses.shape[1], bool)
    is_field[words] = [word.lower() in _FIELDS for word in spellings]
    if len(words):
        meanings = _vectors_of(forms, indexed, vectors)
        substance[words] = (np.linalg.norm(meanings, axis=1) / _FULL_LENGTH).clip(0.1, 1) ** _POWER_OF_SUBSTANCE
        substance[words] *= [_looks(word, language) for word in spellings]
        substance[is_field] = 1
        directions = unit(meanings)
        centres = unit(with_values(uses, _excess(coverage) * substance[uses.indices])[:, words] @ directions)
        columns = np.full(uses.shape[1], -1)
        columns[words] = np.arange(len(words))
        known = np.flatnonzero(columns[uses.indices] >= 0)
        closeness[known] = (centres @ directions.T)[row_of_each_value(uses)[known], columns[uses.indices[known]]]
    apt: np.ndarray = closeness.clip(min=0.1) ** _POWER_OF_CLOSENESS[language == ENGLISH] * substance[uses.indices]
    return apt, is_field


def _excess(coverage: Coverage) -> np.ndarray:
    """How much more a cluster uses each of its items than the corpus does. A lone cluster has no such measure."""
    uses, weights = coverage.by_cluster, coverage.cluster_weights
    usual = coverage.overall / weights.sum() * (np.count_nonzero(weights) > 1)
    excess: np.ndarray = (np.sqrt(uses.data) - np.sqrt(usual[uses.indices])).clip(min=0) ** 1.5
    return excess


def _looks(word: str, language: str) -> float:
    """Below 1 for a word that is unlikely to be a name: "30pm", "killed", or in German any word without a capital."""
    if _FORMALITY.fullmatch(word.lower()):
        return _DEBRIS
    is_no_noun = word.islower() if language == "german" else language == ENGLISH and _PARTICIPLE_OR_ADVERB.search(word)
    return _ODD_LOOK if is_no_noun or word[0].isdigit() or len(word) < 3 else 1


def _vectors_of(forms: np.ndarray, indexed: Indexed, vectors: WordVectors) -> np.ndarray:
    rows, known = indexed.word_of_form[forms], indexed.pieces(vectors.pieces)
    names = [indexed.forms[form].casefold() for form in forms[rows < 0].tolist()]  # camelCase, and so not words
    rows[rows < 0] = known.shape[0] + np.arange(len(names))
    pieces = stacked([known, vectors.pieces.of(names)] if names else [known])[rows]
    used = np.unique(pieces.indices)
    sums: np.ndarray = pieces[:, used] @ vectors.table[used].astype(np.float32)
    return sums
