"""K-means and global k-means."""

from numbers import Real
from typing import Any, ClassVar, TypeVar

import numpy as np
from sklearn.utils import check_array
from sklearn.utils._param_validation import Interval, StrOptions

from stook.algorithms.global_kmeans import global_kmeans
from stook.algorithms.kmeans import KMeansFit, kmeans
from stook.algorithms.kmeans_rounds import ROUNDS, TOLERANCE
from stook.algorithms.measures import Cosine, Euclidean, ExtendedJaccard, Jaccard, Measure
from stook.algorithms.strong_forms import StrongForms, strong_forms
from stook.algorithms.symbolic import SymbolicFit
from stook.compute.collection import Collection
from stook.estimators.base import COUNT, Clusterer

F = TypeVar("F", bound=KMeansFit | StrongForms | SymbolicFit)

_METRICS: dict[str, Measure] = {
    "cosine": Cosine(),
    "euclidean": Euclidean(),
    "jaccard": Jaccard(),
    "extended-jaccard": ExtendedJaccard(),
}


class CentreClusterer(Clusterer[F]):
    """What the k-means family has in common.

    Attributes:
        cluster_centers_: A dense row for each cluster.
        inertia_: The weighted sum of the rows' distances to their centres.
        n_iter_: How often the final run went over the rows.
        stability_: After restarts, how well the other runs find each cluster, from 0 to 1. Otherwise None.
        strong_forms_: After restarts, a number for each row, shared by those that every run kept together.
    """

    def _publish(self, fit: F, places: np.ndarray) -> None:
        self.cluster_centers_, self.inertia_, self.n_iter_ = fit.scorer.centres, fit.inertia, fit.passes
        strong = fit.strong if isinstance(fit, SymbolicFit) else fit if isinstance(fit, StrongForms) else None
        self.stability_ = strong.stability if strong else None
        self.strong_forms_ = np.where(places < 0, -1, strong.forms[places]) if strong else None


class KMeans(CentreClusterer[KMeansFit | StrongForms]):
    """K-means, by default under the cosine. No cluster is ever left empty.

    Args:
        n_clusters: How many clusters to make.
        metric: `cosine`, `euclidean`, `jaccard` or `extended-jaccard`.
        init: `greedy` picks the rows that best cover a sample. `random` is the papers' start. Or an array of centres.
        n_init: With more than one run, the best is kept, and the others give `stability_` and `strong_forms_`.
        max_iter: The most times that the centres move in a run.
        tol: A run stops when no more than this share of the rows change cluster.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **Clusterer._parameter_constraints,
        "metric": [StrOptions(set(_METRICS))],
        "init": [StrOptions({"greedy", "random"}), "array-like"],
        "n_init": [COUNT],
        "max_iter": [COUNT],
        "tol": [Interval(Real, 0, 1, closed="both")],
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: str = "cosine",
        init: Any = "greedy",
        n_init: int = 1,
        max_iter: int = ROUNDS,
        tol: float = TOLERANCE,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, collection: Collection, k: int, random: np.random.Generator) -> KMeansFit | StrongForms:
        measure = _METRICS[self.metric]
        if not isinstance(self.init, str):
            start = self._given_centres(collection.width)[:k]
            return kmeans(collection, k, measure, random, start, self.max_iter, tolerance=self.tol)
        options: dict[str, Any] = {"tolerance": self.tol, "candidates": k if self.init == "random" else None}
        if self.n_init == 1:
            return kmeans(collection, k, measure, random, rounds=self.max_iter, **options)
        return strong_forms(collection, k, measure, random, self.n_init, self.max_iter, **options)

    def _given_centres(self, width: int) -> np.ndarray:
        centres: np.ndarray = check_array(self.init, dtype=np.float32, input_name="init", copy=True)
        if centres.shape != (self.n_clusters, width):
            raise ValueError(f"init has the shape {centres.shape}, but it must be {(self.n_clusters, width)}.")
        if self.n_init > 1:
            raise ValueError("Every run from the centres in init would be the same. Leave n_init at 1.")
        return centres


class GlobalKMeans(CentreClusterer[KMeansFit]):
    """Likas's global k-means, which adds one centre at a time and leaves nothing to chance.

    Args:
        n_clusters: How many clusters to make.
        metric: `cosine`, `euclidean`, `jaccard` or `extended-jaccard`.
        exact: Whether to run k-means from every row for each new centre, and not just from the most promising.
        groups: Whether the fast form weighs the centres of small groups as well as single rows. Texts need that.
        random_state: Has no effect. It is there so that this can stand in for any other method.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **Clusterer._parameter_constraints,
        "metric": [StrOptions(set(_METRICS))],
        "exact": ["boolean"],
        "groups": ["boolean"],
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: str = "cosine",
        exact: bool = False,
        groups: bool = True,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.exact = exact
        self.groups = groups
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, collection: Collection, k: int, random: np.random.Generator) -> KMeansFit:
        return global_kmeans(collection, k, _METRICS[self.metric], self.exact, groups=self.groups)
