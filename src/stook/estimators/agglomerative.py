"""Agglomerative clustering as an estimator."""

import warnings
from numbers import Real
from typing import Any, ClassVar, get_args

import numpy as np
from sklearn.utils._param_validation import Interval, StrOptions

from stook.algorithms.agglomerative import MOST_MEMBERS, AgglomerativeFit, agglomerate
from stook.algorithms.linkage import Method, Metric, over_items
from stook.compute.collection import Collection
from stook.estimators.base import COUNT, Clusterer


class Agglomerative(Clusterer[AgglomerativeFit]):
    """Bottom-up clustering. `predict` gives the cluster of the nearest fitted row, or micro-cluster.

    `linkage="centroid"` is Cassar's algorithm, with a merged cluster's centre at the mean of all its members.

    Args:
        n_clusters: Merging stops at this many, or at `threshold`. With neither, at the elbow of the merges' heights.
        threshold: The greatest height at which clusters merge.
        max_members: With more distinct rows than this, k-means micro-clusters are merged instead, with a warning.

    Attributes:
        n_clusters_: How many clusters there are.
        linkage_: The SciPy linkage matrix over the input rows. Equal rows, and those of a micro-cluster, join at height
            0. So does a row of weight 0 with one member of its cluster.
        merges_: The top of that tree, as a linkage matrix over the clusters.
        micro_clusters_: How many micro-clusters were merged, or 0 if the rows themselves were.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **Clusterer._parameter_constraints,
        "n_clusters": [COUNT, None],
        "linkage": [StrOptions(set(get_args(Method)))],
        "metric": [StrOptions(set(get_args(Metric)))],
        "threshold": [Interval(Real, 0, None, closed="left"), None],
        "max_members": [COUNT],
    }

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        linkage: Method = "ward",
        metric: Metric = "cosine",
        threshold: float | None = None,
        max_members: int = MOST_MEMBERS,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.linkage = linkage
        self.metric = metric
        self.threshold = threshold
        self.max_members = max_members
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, collection: Collection, k: int | None, random: np.random.Generator) -> AgglomerativeFit:
        return agglomerate(collection, k, random, self.linkage, self.threshold, self.metric, self.max_members)

    def _publish(self, fit: AgglomerativeFit, places: np.ndarray) -> None:
        if fit.notice:
            warnings.warn(fit.notice, stacklevel=3)
        self.n_clusters_ = len(fit.merges) + 1
        self.merges_ = fit.merges
        self.micro_clusters_ = fit.micro_clusters
        first_members = np.unique(fit.scorer.clusters, return_index=True)[1]
        self.linkage_ = over_items(fit.tree, np.where(places < 0, first_members[self.labels_], fit.members[places]))
