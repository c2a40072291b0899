"""PDDP as an estimator."""

from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.utils._param_validation import Interval

from stook.algorithms.pddp import TOLERANCE, PDDPFit, pddp
from stook.compute.collection import Collection
from stook.estimators.base import COUNT, Clusterer


class PDDP(Clusterer[PDDPFit]):
    """Principal direction divisive partitioning. Give it rows of length 1, as `Vectorizer` does, to cluster text.

    It follows Li, Gao and Yu, but shares out documents where they share out terms, and has a stopping rule of its own.

    Args:
        n_clusters: `None` splits for as long as splits remove a fair share of the scatter.
        refine: Whether k-means goes on from the leaves. `predict` then gives the nearest centre.
        tol: The residual at which a principal direction is accepted, relative to its eigenvalue.

    Attributes:
        n_clusters_: How many clusters there are.
        merges_: The tree, as a SciPy linkage matrix over the clusters. A node's height is its scatter.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **Clusterer._parameter_constraints,
        "n_clusters": [COUNT, None],
        "refine": ["boolean"],
        "tol": [Interval(Real, 1e-6, 1, closed="left")],
    }

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        refine: bool = False,
        tol: float = TOLERANCE,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.refine = refine
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, collection: Collection, k: int | None, random: np.random.Generator) -> PDDPFit:
        return pddp(collection, k, random, self.refine, self.tol)

    def _publish(self, fit: PDDPFit, places: np.ndarray) -> None:
        self.n_clusters_ = len(fit.merges) + 1
        self.merges_ = fit.merges
