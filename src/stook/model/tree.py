"""The tree over the clusters, by which one run can be read coarse or fine."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil, sqrt

import numpy as np
from msgspec import Struct

_FLAT_UP_TO = 5
_MOST_CHILDREN = 9


class Group(Struct, frozen=True):
    """A child is a cluster's id or a smaller group. The root has no label."""

    label: str
    children: "tuple[int | Group, ...]"

    def clusters(self) -> list[int]:
        return [leaf for child in self.children for leaf in (child.clusters() if isinstance(child, Group) else [child])]

    def groups(self) -> Iterator["Group"]:
        """Every group below this one, parents first."""
        for child in self.children:
            if isinstance(child, Group):
                yield child
                yield from child.groups()

    def paths(self) -> dict[int, tuple[str, ...]]:
        """For each cluster, the labels of the groups below this one that hold it, the widest first."""
        paths: dict[int, tuple[str, ...]] = {}
        for child in self.children:
            if isinstance(child, Group):
                paths.update({cluster: (child.label, *path) for cluster, path in child.paths().items()})
            else:
                paths[child] = ()
        return paths

    def labelled(self, labels: Iterator[str], label: str = "") -> "Group":
        """With labels for the groups below, in the order of `groups`."""
        return Group(
            label,
            tuple(each.labelled(labels, next(labels)) if isinstance(each, Group) else each for each in self.children),
        )

    def replacing(self, changes: Mapping[int, "int | Group | None"]) -> "Group":
        """With some clusters replaced or gone. A group that is left with one child gives way to it."""
        children: list[int | Group] = []
        for child in self.children:
            changed = child.replacing(changes) if isinstance(child, Group) else changes.get(child, child)
            if isinstance(changed, Group) and len(changed.children) < 2:
                children += changed.children
            elif changed is not None:
                children.append(changed)
        return Group(self.label, tuple(children))


def tree_of(merges: np.ndarray, ids: Sequence[int]) -> Group:
    """Gather a linkage matrix's binary merges into groups of a few children each."""
    pairs: list[list[int]] = merges[:, :2].astype(int).tolist()
    leaves = [1] * len(ids)
    for left, right in pairs:
        leaves.append(leaves[left] + leaves[right])

    def group(node: int) -> Group:
        wanted = leaves[node] if leaves[node] <= _FLAT_UP_TO else min(ceil(sqrt(leaves[node])), _MOST_CHILDREN)
        nodes = [node]
        while len(nodes) < wanted:  # The latest merge is the loosest, so it is the first to be undone.
            nodes = sorted(nodes[:-1] + pairs[nodes[-1] - len(ids)])
        children = [group(each) if each >= len(ids) else ids[each] for each in nodes]
        return Group(
            "", tuple(sorted(children, key=lambda each: min(each.clusters()) if isinstance(each, Group) else each))
        )

    return group(len(leaves) - 1)
