"""Labels, keywords and typical documents for new clusters, and for the groups above them."""

from collections.abc import Collection, Sequence

import numpy as np

from stook.describe.labels import describe
from stook.errors import StookError
from stook.features.corpus import Corpus
from stook.model.features import Features
from stook.model.state import Naming
from stook.model.tree import Group

_EXAMPLES = 5
_LONGEST_LABEL = 200


def name(
    features: Features,
    sample: Corpus,
    clusters: np.ndarray,
    confidences: np.ndarray,
    tree: Group,
    taken: Collection[str] = (),
) -> tuple[dict[int, Naming], Group]:
    """Name the clusters and groups of a tree. The sample's texts in any other cluster are their background."""
    ids = sorted(tree.clusters())
    numbers = np.where(np.isin(clusters, ids), np.searchsorted(ids, clusters), -1)
    groups: list[Sequence[int]] = [[number] for number in range(len(ids))]
    groups += [np.searchsorted(ids, group.clusters()).tolist() for group in tree.groups()]
    descriptions = describe(features.for_labels(sample), numbers, confidences, groups, features.word_vectors, taken)
    best_first = np.argsort(-confidences, kind="stable")
    keys, clusters = sample.keys.joined()[best_first], clusters[best_first]
    names = {
        cluster: Naming(each.label, each.keywords, tuple(keys[clusters == cluster][:_EXAMPLES].tolist()))
        for cluster, each in zip(ids, descriptions, strict=False)
    }
    return names, tree.labelled(each.label for each in descriptions[len(ids) :])


def checked_label(label: str) -> str:
    """A label that a user gave, on one line."""
    label = " ".join(label.encode(errors="replace").decode().split())
    if not 0 < len(label) <= _LONGEST_LABEL:
        raise StookError(f"A cluster's name needs 1 to {_LONGEST_LABEL} characters.")
    return label
