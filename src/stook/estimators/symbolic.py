"""Meneses's symbolic k-means."""

from typing import Any, ClassVar, get_args

import numpy as np
from sklearn.utils._param_validation import StrOptions

from stook.algorithms.strong_forms import RESTARTS
from stook.algorithms.symbolic import DISTANCES, Algorithm, Distance, SymbolicFit, symbolic_kmeans
from stook.compute.collection import Collection
from stook.estimators.base import COUNT, Clusterer
from stook.estimators.kmeans import CentreClusterer


class SymbolicKMeans(CentreClusterer[SymbolicFit]):
    """K-means over rows of counts whose sections are each taken as a histogram.

    Args:
        n_clusters: How many clusters to make.
        sections: How many columns each section has, from left to right. By default a row is one histogram.
        distance: `affinity`, `jensen-shannon`, `l1`, or `jaccard` for Nayak and Lee's weighted measure.
        algorithm: `kmeans`, `global` or `strong-forms`.
        weights: One for each section. `auto` favours the richer sections, and `learned` those of higher quality too.
        n_init: How many runs `strong-forms` compares.

    Attributes:
        weights_: Each section's share of the distance.
        section_quality_: The share of each section's inertia that the clusters explain.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **Clusterer._parameter_constraints,
        "sections": ["array-like", None],
        "distance": [StrOptions(set(DISTANCES))],
        "algorithm": [StrOptions(set(get_args(Algorithm)))],
        "weights": [StrOptions({"auto", "learned"}), "array-like"],
        "n_init": [COUNT],
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        sections: Any = None,
        distance: Distance = "affinity",
        algorithm: Algorithm = "kmeans",
        weights: Any = "auto",
        n_init: int = RESTARTS,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.sections = sections
        self.distance = distance
        self.algorithm = algorithm
        self.weights = weights
        self.n_init = n_init
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags

    def _fit(self, collection: Collection, k: int, random: np.random.Generator) -> SymbolicFit:
        widths = np.asarray([collection.width] if self.sections is None else self.sections)
        if widths.ndim != 1 or widths.dtype.kind not in "iu" or (widths < 0).any():
            raise ValueError(f"sections must list each section's number of columns. Got {self.sections!r}.")
        return symbolic_kmeans(
            collection,
            k,
            widths.tolist(),
            random,
            distance=self.distance,
            algorithm=self.algorithm,
            weights=self.weights,
            restarts=self.n_init,
        )

    def _publish(self, fit: SymbolicFit, places: np.ndarray) -> None:
        super()._publish(fit, places)
        self.weights_, self.section_quality_ = fit.weights, fit.qualities
