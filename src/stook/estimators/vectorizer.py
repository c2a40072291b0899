"""Stook's reading of text as a scikit-learn transformer."""

from collections.abc import Iterable
from numbers import Real
from typing import Any, ClassVar, Literal, Self, get_args

import numpy as np
from msgspec.structs import replace
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted

from stook.compute.packed import offsets_of
from stook.compute.rows import Sparse, as_rows, reciprocal, scaled, stacked, unit
from stook.compute.shards import Shards
from stook.compute.weighting import Weighting, term_weights, weigh
from stook.estimators.base import COUNT, JOBS, running
from stook.features.characters import worded
from stook.features.corpus import Corpus
from stook.features.counts import count
from stook.features.passages import RepeatedPassages
from stook.features.texts import NO_TEXT, Texts, distinct_texts, shuffle
from stook.features.tokens import Tokens
from stook.features.views import TEXT, Views
from stook.features.vocabulary import Indexed

Norm = Literal["l2", "l1"] | None


class Vectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """Texts to sparse rows of weighted stems, without the stop words of the languages that it finds.

    Unlike `stook.cluster`, it counts repeated texts and passages in full, so that weights follow their equations.

    Args:
        weighting: `counts`; `tfidf`, tf · log(n / nⱼ), and `tfidf2`, tf · log(n / nⱼ)², which are Cassar's equations 1
            and 2; or `sublinear`, (1 + log tf)(1 + log((1 + n) / (1 + nⱼ))).
        norm: How each row is scaled. `auto` is `l2`, except that counts stay as they are.
        min_df: How many of the texts must use a term, or what share of them.
        max_features: Keep only this many terms, those that most texts use.

    Attributes:
        idf_: What each column's count is multiplied by.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "weighting": [StrOptions(set(get_args(Weighting)))],
        "norm": [StrOptions({"auto", "l2", "l1"}), None],
        "min_df": [COUNT, Interval(Real, 0, 1, closed="both")],
        "max_features": [COUNT, None],
        "n_jobs": JOBS,
    }

    def __init__(
        self,
        weighting: Weighting = "sublinear",
        *,
        norm: Norm | Literal["auto"] = "auto",
        min_df: float = 1,
        max_features: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.weighting = weighting
        self.norm = norm
        self.min_df = min_df
        self.max_features = max_features
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[str], y: None = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: None = None) -> Sparse:
        self._validate_params()
        texts, places = _distinct(X)
        if not len(texts.keys):
            raise ValueError("None of the texts has a word in it.")
        with running(self.n_jobs) as runner:
            corpus = Corpus.learn(shuffle(Shards.of(runner, [texts])), (TEXT,))
            counts = _counts(corpus.views[TEXT])
            repeats = np.split(np.bincount(places).astype(np.float32), offsets_of(corpus.keys.collect(len))[1:])
            frequencies = counts.sum(_frequencies, Shards.of(runner, repeats[:-1]))
            self._terms = self._chosen(frequencies, len(places))
            no_passages = RepeatedPassages(np.empty(0, np.uint64), np.empty(0, np.float32))
            self._vocabulary = replace(corpus.vocabularies[TEXT], passages=no_passages)
            self.idf_ = term_weights(self.weighting, frequencies[self._terms], len(places))
            return self._in_input_order(self._weighed(counts), places)

    def transform(self, X: Iterable[str]) -> Sparse:
        """A row for each text, in order. A text with no known term gets a row of zeros."""
        check_is_fitted(self)
        texts, places = _distinct(X)
        if not len(texts.keys):
            return self._in_input_order([], places)
        with running(self.n_jobs) as runner:
            corpus = Corpus.using(shuffle(Shards.of(runner, [texts])), {TEXT: self._vocabulary})
            return self._in_input_order(self._weighed(_counts(corpus.views[TEXT])), places)

    def get_feature_names_out(self, input_features: None = None) -> np.ndarray:
        """Each column's stem, from the most widespread down."""
        check_is_fitted(self)
        names: np.ndarray = np.array(self._vocabulary.terms, object)[self._terms]
        return names

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _chosen(self, frequencies: np.ndarray, documents: int) -> np.ndarray:
        fewest = self.min_df if isinstance(self.min_df, int | np.integer) else self.min_df * documents
        terms = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies >= max(1, fewest))]
        if not len(frequencies):
            raise ValueError("The texts have nothing but stop words and numbers.")
        if not len(terms):
            raise ValueError(f"No term is used by enough texts for min_df={self.min_df}. Lower it.")
        return terms[: self.max_features]

    def _weighed(self, counts: Shards[Sparse]) -> list[Sparse]:
        norm = self.norm if self.norm != "auto" else None if self.weighting == "counts" else "l2"
        return counts.collect(_weighed, self._terms, self.weighting, self.idf_, norm)

    def _in_input_order(self, parts: list[Sparse], places: np.ndarray) -> Sparse:
        return stacked([*parts, sparse.csr_array((1, len(self._terms)), dtype=np.float32)])[places]


def _distinct(given: Iterable[str]) -> tuple[Texts, np.ndarray]:
    """The distinct texts, and each given text's place among them. One that has no words is just past the last."""
    if isinstance(given, str | bytes) or getattr(given, "ndim", 1) != 1:
        raise ValueError("Give a list of texts, or one column of them, rather than a single text or a table.")
    given = list(given)
    for at, text in enumerate(given):
        if not isinstance(text, str):
            raise ValueError(f"Item {at} is of type {type(text).__name__}, not a text. Give a missing text as ''.")
    keys, texts = distinct_texts(Views((TEXT,)), {TEXT: worded(given)})
    return texts, np.where(keys == NO_TEXT, len(texts.keys), np.searchsorted(texts.keys, keys))


def _counts(indexed: Indexed) -> Shards[Sparse]:
    return indexed.tokens.map(_counted_in_full, indexed.term_of_form, len(indexed.vocabulary.terms))


def _counted_in_full(tokens: Tokens, term_of_form: np.ndarray, width: int) -> Sparse:
    return count(tokens._replace(passage_weights=np.ones_like(tokens.passage_weights)), term_of_form, width)


def _frequencies(counts: Sparse, repeats: np.ndarray) -> np.ndarray:
    return np.bincount(counts.indices, np.repeat(repeats, np.diff(counts.indptr)), counts.shape[1])


def _weighed(counts: Sparse, terms: np.ndarray, weighting: Weighting, weights: np.ndarray, norm: Norm) -> Sparse:
    rows = weigh(as_rows(counts[:, terms]), weighting, weights)
    rows.eliminate_zeros()  # Under Cassar's equations, a term that every text uses weighs nothing.
    if norm == "l1":
        return scaled(rows, reciprocal(rows.sum(axis=1)))
    return unit(rows) if norm == "l2" else rows
