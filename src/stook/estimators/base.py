"""What every clustering estimator shares: checking the input, the shuffle into shards, and the way back."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state, get_tags
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, check_non_negative, validate_data

from stook.algorithms.scorer import Scorer
from stook.compute.collection import Block, Collection, row_keys
from stook.compute.kernel import kernel
from stook.compute.rows import Rows, arrays_of, as_rows, is_dense
from stook.compute.runner import Runner, usable_cores
from stook.errors import StookError

COUNT = Interval(Integral, 1, None, closed="left")
JOBS = [COUNT, Interval(Integral, None, -1, closed="right"), None]

_ROWS_A_BATCH = 2048


class Fit(Protocol):
    @property
    def scorer(self) -> Scorer: ...

    @property
    def labels(self) -> np.ndarray: ...


F = TypeVar("F", bound=Fit)


@contextmanager
def running(n_jobs: int | None) -> Iterator[Runner]:
    """A runner with every core for `None` or -1, all but one for -2, and so on. Errors become scikit-learn's kind."""
    try:
        with Runner(max(1, usable_cores() + 1 + n_jobs) if n_jobs and n_jobs < 0 else n_jobs) as runner:
            yield runner
    except StookError as error:
        raise ValueError(str(error)) from error


class Clusterer(ClusterMixin, BaseEstimator, ABC, Generic[F]):  # type: ignore[misc]
    """A subclass stores its parameters in `__init__`, extends `_parameter_constraints` and writes `_fit`.

    One that needs counts sets the tag `input_tags.positive_only`, and negative input is then refused.

    Attributes:
        labels_: The algorithm's own cluster for each row, in input order. Rows of weight 0 get what `predict` gives.
        scorer_: The frozen rule behind `predict`.
    """

    n_clusters: int | None
    random_state: Any
    n_jobs: int | None

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "n_clusters": [COUNT],
        "random_state": ["random_state", np.random.Generator],
        "n_jobs": JOBS,
    }

    @abstractmethod
    def _fit(self, collection: Collection, k: Any, random: np.random.Generator) -> F:
        """Run the algorithm. `k` is at most the number of rows, and `None` only if `n_clusters` is."""

    def _publish(self, fit: F, places: np.ndarray) -> None:
        """Set further fitted attributes. `places` has each input row's place in the collection, or -1 at weight 0."""

    def _prepared(self, rows: Rows) -> Rows:
        """The rows that the algorithm and its scorer see. Each must depend on its own input row alone."""
        return rows

    def fit(self, X: Any, y: None = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of a sparse or dense matrix. A row of weight 2 counts as two equal rows."""
        self._validate_params()
        rows = self._rows(X, reset=True)
        weights = _check_sample_weight(sample_weight, rows, dtype=np.float32, ensure_non_negative=True)
        counted = weights > 0
        if not counted.any():
            raise ValueError("Every sample weight is zero. At least one must be positive.")
        if self.n_clusters and self.n_clusters > len(weights):
            raise ValueError(f"n_samples={len(weights)} should be >= n_clusters={self.n_clusters}.")
        with running(self.n_jobs) as runner:
            places = np.full(len(weights), -1)
            collection, places[counted] = Collection.shuffled(
                runner, rows if counted.all() else rows[counted], weights[counted]
            )
            fit = self._fit(collection, self._possible_count(len(collection)), _generator(self.random_state))
            self.scorer_ = fit.scorer
            self.labels_ = fit.labels[places].astype(np.int32)
            if not counted.all():
                self.labels_[~counted] = _in_batches(runner, self._best, rows[~counted])
            self._publish(fit, places)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The cluster of each row, which does not depend on the other rows."""
        return self._for_each_row(self._best, X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _for_each_row(self, job: Callable[[Block], np.ndarray], X: Any) -> np.ndarray:
        """Check new rows, and join what a job makes of them in batches."""
        check_is_fitted(self)
        rows = self._rows(X, reset=False)
        with running(self.n_jobs) as runner:
            return _in_batches(runner, job, rows)

    def _best(self, block: Block) -> np.ndarray:
        best: np.ndarray = self.scorer_.scores(block).argmax(axis=1).astype(np.int32)
        return best

    def _rows(self, X: Any, reset: bool) -> Rows:
        rows = as_rows(validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float32, order="C"))
        if not is_dense(rows) and _has_redundant_entries(*arrays_of(rows), rows.shape[1]):
            rows = rows.copy()
            rows.sum_duplicates()
            rows.eliminate_zeros()
        if get_tags(self).input_tags.positive_only:
            check_non_negative(rows, type(self).__name__)
        return self._prepared(rows)

    def _possible_count(self, distinct: int) -> int | None:
        if self.n_clusters is None or self.n_clusters <= distinct:
            return self.n_clusters
        message = f"There are only {distinct} distinct rows, so there are fewer clusters than {self.n_clusters}."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return distinct


def _generator(random_state: Any) -> np.random.Generator:
    if isinstance(random_state, int | np.integer | np.random.Generator):
        return np.random.default_rng(random_state)
    return np.random.default_rng(check_random_state(random_state).randint(2**31 - 1))


def _in_batches(runner: Runner, job: Callable[[Block], np.ndarray], rows: Rows) -> np.ndarray:
    def run(start: int) -> np.ndarray:
        batch = rows[start : start + _ROWS_A_BATCH]
        return job(Block(batch, np.ones(batch.shape[0], np.float32), row_keys(batch)))

    return np.concatenate(runner.each(run, range(0, rows.shape[0], _ROWS_A_BATCH)))


@kernel
def _has_redundant_entries(offsets: np.ndarray, columns: np.ndarray, values: np.ndarray, width: int) -> bool:
    """Whether a row stores a zero, or a column twice. SciPy can only tell by sorting, which costs as much as a fit."""
    last_row = np.zeros(width, np.uint32)
    for row in range(1, len(offsets)):
        for at in range(offsets[row - 1], offsets[row]):
            if columns[at] >= width:
                raise ValueError("The sparse matrix has a column index outside its shape.")
            if last_row[columns[at]] == row or values[at] == 0:
                return True
            last_row[columns[at]] = row
    return False
