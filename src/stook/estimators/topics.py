"""PLSA and LDA: clusterers whose clusters are topics, and transformers from counts to P(z|d)."""

from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted

from stook.algorithms.lda import SMALLEST_PRIOR, lda
from stook.algorithms.plsa import HELD_OUT, ROUNDS, plsa
from stook.algorithms.topics import Start, TopicFit, Topics, perplexity
from stook.compute.collection import Collection
from stook.estimators.base import COUNT, Clusterer, running

_PRIOR = [Interval(Real, SMALLEST_PRIOR, None, closed="left"), None]


class _TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Clusterer[TopicFit[Any]]):  # type: ignore[misc]
    scorer_: Topics

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = Clusterer._parameter_constraints | {
        "init": [StrOptions({"kmeans", "random"})],
        "train_share": [Interval(Real, 0, 1, closed="right")],
    }

    def transform(self, X: Any) -> np.ndarray:
        """P(z|d) for each row, folded in under the fitted topics."""
        check_is_fitted(self)
        return self._for_each_row(self.scorer_.scores, X)

    def perplexity(self, X: Any) -> float:
        """How well half of each row's tokens predict the other half. Lower is better. Pass rows new to `fit`."""
        check_is_fitted(self)
        rows = self._rows(X, reset=False)
        with running(self.n_jobs) as runner:
            return perplexity(Collection.shuffled(runner, rows, np.ones(rows.shape[0]))[0], self.scorer_)

    def _publish(self, fit: TopicFit[Any], places: np.ndarray) -> None:
        self.components_ = fit.scorer.words
        self.n_iter_ = fit.rounds
        self._n_features_out = fit.scorer.k

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


class PLSA(_TopicModel):
    """Probabilistic latent semantic analysis of counts, by tempered EM. A row's cluster is its likeliest topic.

    Args:
        n_clusters: The number of topics.
        init: Start from k-means on the rows' TF-IDF, or at random as the papers do.
        max_iter: The most rounds of EM.
        held_out: The share of tokens that decides when to cool and to stop. With 0, EM is plain and runs every round.
        train_share: The share of rows to train on. The rest are only folded in.

    Attributes:
        components_: P(w|z), with a row for each topic.
        n_iter_: The rounds that were run.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = _TopicModel._parameter_constraints | {
        "max_iter": [COUNT],
        "held_out": [Interval(Real, 0, 1, closed="left")],
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Start = "kmeans",
        max_iter: int = ROUNDS,
        held_out: float = HELD_OUT,
        train_share: float = 1.0,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.max_iter = max_iter
        self.held_out = held_out
        self.train_share = train_share
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, collection: Collection, k: int, random: np.random.Generator) -> TopicFit[Any]:
        return plsa(
            collection, k, random, rounds=self.max_iter, held_out=self.held_out, start=self.init, share=self.train_share
        )


class LDA(_TopicModel):
    """Latent Dirichlet allocation of counts, by collapsed Gibbs sampling. A row's cluster is its likeliest topic.

    Args:
        n_clusters: The number of topics.
        init: Start from k-means on the rows' TF-IDF, or at random as the papers do.
        max_iter: The number of sweeps. The default is 50, and up to 500 for a small collection.
        alpha: The prior of each topic in a document. The default is 1 / n_clusters.
        beta: The prior of each word in a topic. The default lies from 0.01 to 0.1, by the tokens a word.
        train_share: The share of rows to train on. The rest are only folded in.

    Attributes:
        components_: P(w|z), with a row for each topic.
        n_iter_: The sweeps that were run.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = _TopicModel._parameter_constraints | {
        "max_iter": [COUNT, None],
        "alpha": _PRIOR,
        "beta": _PRIOR,
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Start = "kmeans",
        max_iter: int | None = None,
        alpha: float | None = None,
        beta: float | None = None,
        train_share: float = 1.0,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.max_iter = max_iter
        self.alpha = alpha
        self.beta = beta
        self.train_share = train_share
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, collection: Collection, k: int, random: np.random.Generator) -> TopicFit[Any]:
        return lda(
            collection,
            k,
            random,
            alpha=self.alpha,
            beta=self.beta,
            sweeps=self.max_iter,
            start=self.init,
            share=self.train_share,
        )
