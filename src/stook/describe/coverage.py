"""How widely each phrase or term is used in a group of clusters, and how that sets the group apart."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from stook.compute.rows import Sparse, as_rows, row_of_each_value, sparse_rows
from stook.describe.excerpts import Excerpt, spans

_CHANCE = 0.02  # A share of the texts that is too small to compare with another.
_BREADTH = 0.7  # Below 1, so that the right word can beat a commoner one.
_SAY = 0.75  # The power of its size that a cluster counts for, so that a small one has a say in its group's name.
_WELL_COVERED = 0.6
_SPEAKS_FOR_A_CLUSTER = 0.3  # of its texts
_NOTABLE = 0.012  # of a cluster's texts


class Usage(NamedTuple):
    """Of the items that a group uses."""

    items: np.ndarray  # in order
    inside: np.ndarray  # the share of the group's texts that use each
    strength: np.ndarray  # high for an item that is common here and rare elsewhere
    exclusivity: np.ndarray  # the share of its uses that are here
    text_weights: np.ndarray  # for every text of the excerpt; they sum to 1 over the group
    is_one_cluster: bool


class Coverage:
    def __init__(self, presence: Sparse, excerpt: Excerpt) -> None:
        """`presence` has a row for each item, saying from 0 to 1 whether each text uses it."""
        self.presence, self._clusters, self._shares = presence, excerpt.clusters, excerpt.shares
        membership = sparse_rows(self._shares, self._clusters, np.arange(len(self._shares) + 1), len(excerpt.sizes))
        self.by_cluster = as_rows((presence @ membership).T)
        # What one text says may be chance, so part of a text's share is taken off.
        one_text = 1 / np.bincount(self._clusters)[row_of_each_value(self.by_cluster)]
        self.by_cluster.data *= self.by_cluster.data / (self.by_cluster.data + one_text)
        self.cluster_weights = excerpt.sizes**_SAY
        self.overall = self.cluster_weights @ self.by_cluster

    def is_notable(self) -> np.ndarray:
        """Whether some cluster uses each item enough that it might be part of a name."""
        uses = self.by_cluster
        is_notable: np.ndarray = np.bincount(uses.indices[uses.data >= _NOTABLE], minlength=uses.shape[1]) > 0
        return is_notable

    def sum_over(self, group: Sequence[int], values: np.ndarray) -> np.ndarray:
        """For each item, the group's weighted mean of values that are laid out like those of `by_cluster`."""
        places, members = _entries(self.by_cluster, np.array(group))
        weights = self.cluster_weights[list(group)]
        weighted = values[places] * (weights / (weights.sum() or 1))[members]
        return np.bincount(self.by_cluster.indices[places], weighted, self.by_cluster.shape[1])

    def usage(self, group: Sequence[int]) -> Usage:
        weights = np.zeros_like(self.cluster_weights)
        weights[list(group)] = self.cluster_weights[list(group)]
        own, others = weights.sum() or 1, (self.cluster_weights - weights).sum() or 1
        inside = self.sum_over(group, self.by_cluster.data)
        items = np.flatnonzero(inside > 0)
        inside, overall = inside[items], self.overall[items]
        outside = (overall - own * inside).clip(min=0) / others
        strength = inside**_BREADTH * np.log((inside + _CHANCE) / (outside + _CHANCE)).clip(min=0.01)
        exclusivity = inside / (overall / own + _CHANCE)
        return Usage(
            items, inside, strength, exclusivity, self._shares * weights[self._clusters] / own, len(group) == 1
        )

    def cover(
        self,
        usage: Usage,
        items: np.ndarray,
        scores: np.ndarray,
        first: int,
        least_gains: Sequence[float],
        fits: Callable[[int, list[int]], bool],
    ) -> tuple[list[int], float]:
        """Places among some items: `first`, and then others while they speak for texts that were left out, or for
        most of the group. Also gives the share of the group that they speak for.

        Each addition needs one of `least_gains`, as a share of the first's score; less while most texts are left out.
        """
        places, owners = _entries(self.presence, items)
        texts, used = self.presence.indices[places], self.presence.data[places]
        reach = np.bincount(owners, used * usage.text_weights[texts])
        chosen, left, clusters = [first], usage.text_weights.copy(), len(self.cluster_weights)
        for least in (*least_gains, np.inf):
            latest = owners == chosen[-1]
            left[texts[latest]] *= 1 - used[latest]
            if not usage.is_one_cluster:  # One phrase is enough for each member of a group.
                shares = np.bincount(self._clusters[texts[latest]], (used * self._shares[texts])[latest], clusters)
                enough = min(_SPEAKS_FOR_A_CLUSTER, shares[self._clusters[usage.text_weights > 0]].max())
                left *= (1 - shares / enough).clip(min=0.001)[self._clusters]
            news = np.bincount(owners, used * left[texts]) / reach
            gains = scores * np.sqrt(np.maximum(news, reach * usage.is_one_cluster))
            needed = least * scores[first] * np.clip((1 - left.sum()) / _WELL_COVERED, 0.5, 1)
            worthy = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > needed)].tolist()
            addition = next((new for new in worthy if new not in chosen and fits(new, chosen)), None)
            if addition is None:
                break
            chosen.append(addition)
        return chosen, float(1 - left.sum())


def _entries(rows: Sparse, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the values of some rows are, and which of those rows each is in. Far cheaper than slicing the matrix."""
    lengths = rows.indptr[chosen + 1] - rows.indptr[chosen]
    return spans(rows.indptr[chosen], lengths), np.repeat(np.arange(len(chosen)), lengths)


def highest(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest positive scores, best first, and the earlier of equals first."""
    floor = np.partition(scores, -count)[-count] if len(scores) > count else 0
    places = np.flatnonzero((scores >= floor) & (scores > 0))
    return places[np.argsort(-scores[places], kind="stable")[:count]]
