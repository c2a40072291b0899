"""Services that offer the same operations. Two operations are the same if their names and their inputs are."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from stook.compute.packed import offsets_of
from stook.compute.rows import sparse_rows
from stook.document import Operation
from stook.search.names import name_keys
from stook.search.postings import key_of

Relation = Literal["identical", "subset", "overlap"]

_LEAST_OVERLAP = 0.5  # of the smaller service's operations
_MOST_OFFERS = 200  # An operation that more services offer, such as a health check, does not suggest a pair.


class Overlap(NamedTuple):
    """`one` has no more operations than `other`. `shared` are positions among its operations."""

    relation: Relation
    one: int
    other: int
    shared: list[int]


def operation_keys(operations: Sequence[Operation]) -> list[int]:
    """A hash of each operation, whatever the case and separators of its name, and the order of its inputs."""
    names = name_keys([each.name for each in operations]).tolist()
    return [
        key_of("\n".join([str(name or each.name), *sorted({one.casefold() for one in each.inputs})]))
        for name, each in zip(names, operations, strict=True)
    ]


def overlaps(services: Sequence[Sequence[int]]) -> Iterator[Overlap]:
    """The related pairs among services, given the keys of their operations. Only those that share one are compared.

    A single operation in common makes a pair only if it is all that both have.
    """
    sets = [frozenset(keys) for keys in services]
    keys = np.array([key for each in sets for key in each], np.uint64)
    _, columns, offers = np.unique(keys, return_inverse=True, return_counts=True)
    offered = sparse_rows(
        offers[columns] <= _MOST_OFFERS, columns, offsets_of([len(each) for each in sets]), len(offers)
    )
    offered.eliminate_zeros()
    for one, other in zip(*(each.tolist() for each in (offered @ offered.T).nonzero()), strict=True):
        if (len(sets[one]), one) >= (len(sets[other]), other):
            continue
        shared = sets[one] & sets[other]
        if sets[one] == sets[other] or len(shared) >= max(2, _LEAST_OVERLAP * len(sets[one])):
            relation: Relation = (
                "identical" if sets[one] == sets[other] else "subset" if shared == sets[one] else "overlap"
            )
            yield Overlap(relation, one, other, [services[one].index(key) for key in shared])
