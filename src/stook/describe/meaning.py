"""What counts cannot tell: which words sum a cluster up, and which would make a poor name anywhere."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from stook.compute.rows import Sparse, row_of_each_value, stacked, unit, with_values
from stook.describe.coverage import Coverage, Usage
from stook.features.languages import ENGLISH
from stook.features.vocabulary import Indexed
from stook.features.word_vectors import WordVectors

_FULL_LENGTH = 16.0  # of the vector of a word like "baseball"; "team" has 11 and "says" 5
_POWER_OF_SUBSTANCE = 1.5
_NEUTRAL_CLOSENESS = 0.45  # for what has no vector
_POWER_IN_ENGLISH, _POWER_ELSEWHERE = 1.7, 0.5  # of closeness. English is the one language that the vectors know well.
_SYNONYMS = 0.5  # a cosine: "shipping" and "delivery" have 0.55, "rows" and "columns" 0.4

# What a word needs in order to sum a group up.
_FEWEST_USES = 0.03  # of the texts
_FLUENT_NOUN = 0.7
_CENTRAL_ENOUGH = 0.35  # a cosine
_SHARPNESS = 8  # A word that is a tenth less central than the best gets 0.9 ** 8 as much.

_ODD_LOOK, _DEBRIS = 0.5, 0.1
_NO_NOUN = re.compile(".*([^e]ed|[^ip]ly|ical|ous)")
_PARTICIPLE_ENDINGS = ("roken", "aken", "iven", "tten", "dden", "ozen", "olen")
_FORMALITY = re.compile(
    "writes|wrote|said|says|article|subject|fwd|hi|hello|dear|thanks|regards|https?|www|com|quot|nbsp"
)


class Meaning:
    """`aptness` says how well each phrase would name each cluster that uses it, like the values of `by_cluster`."""

    def __init__(
        self, coverage: Coverage, words: np.ndarray, forms: np.ndarray, indexed: Indexed, vectors: WordVectors
    ) -> None:
        """`words` are the phrases that are to have a vector, and `forms` their spellings."""
        uses, language = coverage.by_cluster, indexed.vocabulary.languages[0]
        spellings, pieces = [indexed.forms[form] for form in forms.tolist()], _pieces_of(forms, indexed, vectors)
        meanings = vectors.summed(pieces)
        looks = np.array([_looks(word, language) for word in spellings])
        fullness = np.linalg.norm(meanings, axis=1) / _FULL_LENGTH
        substance = np.ones(uses.shape[1])
        substance[words] = looks * fullness.clip(0.1, 1) ** _POWER_OF_SUBSTANCE

        self._cluster_weights, self._directions = coverage.cluster_weights, unit(meanings)
        self._rows = np.full(uses.shape[1], -1)
        self._rows[words] = np.arange(len(words))
        pulls = with_values(uses, _excess(coverage) * substance[uses.indices])[:, words]
        centres = pulls @ self._directions
        lengths = np.linalg.norm(centres, axis=1, keepdims=True).clip(min=1e-9)
        cosines = centres / lengths @ self._directions.T

        closeness, known = np.full(uses.nnz, _NEUTRAL_CLOSENESS), np.flatnonzero(self._rows[uses.indices] >= 0)
        closeness[known] = cosines[row_of_each_value(uses)[known], self._rows[uses.indices[known]]]
        power = _POWER_IN_ENGLISH if language == ENGLISH else _POWER_ELSEWHERE
        self.aptness: np.ndarray = closeness.clip(min=0.1) ** power * substance[uses.indices]

        # The tokenizer has a piece of its own for an everyday word such as "sport", but not for "goalie".
        is_everyday = (pieces.sum(axis=1) == 1) & (looks == 1) & (language == ENGLISH)
        is_everyday[is_everyday] = list(map(_is_common_noun, compress(spellings, is_everyday)))
        self._everyday = words[is_everyday]
        self._centrality = _without_own_pull(cosines[:, is_everyday], pulls[:, is_everyday].toarray() / lengths)

    def summing_up(self, group: Sequence[int], usage: Usage, fluency: np.ndarray) -> np.ndarray:
        """For each phrase in use, up to 1 for the everyday noun that lies closest to what all the members say."""
        weights, central = self._cluster_weights[list(group)], np.zeros(len(self._rows))
        central[self._everyday] = (weights / (weights.sum() or 1) @ np.sqrt(self._centrality[list(group)])) ** 2
        central = central[usage.items] * (fluency[usage.items] / _FLUENT_NOUN).clip(max=1)
        central *= usage.inside >= _FEWEST_USES
        summing_up: np.ndarray = (central / central.max(initial=_CENTRAL_ENOUGH)) ** _SHARPNESS
        return summing_up

    def are_synonyms(self, phrase: int, other: int) -> bool:
        first, second = self._rows[phrase], self._rows[other]
        return bool(min(first, second) >= 0 and self._directions[first] @ self._directions[second] > _SYNONYMS)


def _without_own_pull(cosines: np.ndarray, pulls: np.ndarray) -> np.ndarray:
    """Each word's cosine with the centre of a cluster's other words, so that frequent is not taken for central."""
    lengths = np.sqrt((1 - 2 * pulls * cosines + pulls**2).clip(min=1e-6))
    without: np.ndarray = (cosines - pulls).clip(min=0) / lengths
    return without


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
    is_no_noun = word.islower() if language == "german" else language == ENGLISH and _NO_NOUN.fullmatch(word[-4:])
    return _ODD_LOOK if is_no_noun or word[0].isdigit() or len(word) < 3 else 1


def _is_common_noun(word: str) -> bool:
    """False for "Oracle" and "broken". `_looks` knows the regular participles."""
    return word.islower() and not word.endswith(_PARTICIPLE_ENDINGS)


def _pieces_of(forms: np.ndarray, indexed: Indexed, vectors: WordVectors) -> Sparse:
    rows, known = indexed.word_of_form[forms], indexed.pieces(vectors.pieces)
    names = [indexed.forms[form].casefold() for form in forms[rows < 0].tolist()]  # camelCase, and so not words
    rows[rows < 0] = known.shape[0] + np.arange(len(names))
    return stacked([known, vectors.pieces.of(names)] if names else [known])[rows]
