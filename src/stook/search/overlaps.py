"""Services that offer the same operations."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from stook.compute.packed import offsets_of
from stook.compute.rows import sparse_rows
from stook.document import Operation
from stook.search.names import name_keys

Relation = Literal["identical", "subset", "overlap"]

_LEAST_OVERLAP = 0.5  # of the smaller service's operations
_LEAST_ALIKE = 0.5  # of the details of two operations with one name
_MOST_OFFERS = 200  # A name that more services use, such as "health", does not suggest a pair.


class Overlap(NamedTuple):
    """`one` has no more operations than `other`. `shared` names those of its operations that the other has too."""

    relation: Relation
    one: int
    other: int
    shared: tuple[str, ...]


def operation_keys(operations: Sequence[Operation]) -> np.ndarray:
    """The two ways in which each operation can be the same as another: a row of names and a row of routes."""
    return np.stack(
        [name_keys([each.name for each in operations]), name_keys([each.route or each.name for each in operations])]
    )


def overlaps(services: Sequence[np.ndarray], operations_of: Callable[[int], Sequence[Operation]]) -> Iterator[Overlap]:
    """The related pairs among services, given their `operation_keys`, each by the way that it shares most."""
    ways = zip(*services, strict=True)
    found = sorted((each for keys in ways for each in _sharing(keys, operations_of)), key=lambda each: len(each.shared))
    yield from {(each.one, each.other): each for each in found}.values()


def _sharing(services: Sequence[np.ndarray], operations_of: Callable[[int], Sequence[Operation]]) -> Iterator[Overlap]:
    """Only the services that share keys are read in full."""
    sizes = np.array([len(keys) for keys in services])
    _, columns, offers = np.unique(np.concatenate(services), return_inverse=True, return_counts=True)
    offered = sparse_rows(offers[columns] <= _MOST_OFFERS, columns, offsets_of(sizes), len(offers))
    offered.eliminate_zeros()
    for one, other in zip(*(each.tolist() for each in (offered @ offered.T).nonzero()), strict=True):
        counts = len(services[one]), len(services[other])
        if (counts[0], one) >= (counts[1], other):
            continue
        names = set(services[other].tolist())
        if _relation(sum(key in names for key in services[one].tolist()), *counts):
            shared = _shared(operations_of(one), services[one], operations_of(other), services[other])
            if relation := _relation(len(shared), *counts):
                yield Overlap(relation, one, other, shared)


def _relation(shared: int, fewer: int, more: int) -> Relation | None:
    """A single operation in common makes a pair only if it is all that both have."""
    if shared == more:
        return "identical"
    if shared < max(2, _LEAST_OVERLAP * fewer):
        return None
    return "subset" if shared == fewer else "overlap"


def _shared(
    ours: Sequence[Operation], our_keys: np.ndarray, theirs: Sequence[Operation], their_keys: np.ndarray
) -> tuple[str, ...]:
    unmatched: dict[int, list[Operation]] = {}
    for key, operation in zip(their_keys.tolist(), theirs, strict=True):
        unmatched.setdefault(key, []).append(operation)
    shared = []
    for key, operation in zip(our_keys.tolist(), ours, strict=True):
        if twin := next((each for each in unmatched.get(key, ()) if _are_alike(operation, each)), None):
            unmatched[key].remove(twin)
            shared.append(operation.name)
    return tuple(shared)


def _are_alike(one: Operation, other: Operation) -> bool:
    """Whether two operations of one name are one operation. Many are called "list", and versions add parameters."""
    if one.inputs and set(one.inputs) == set(other.inputs):
        return True
    ours, theirs = _details(one), _details(other)
    return len(ours & theirs) >= _LEAST_ALIKE * len(ours | theirs)


def _details(operation: Operation) -> set[str]:
    return {each.casefold() for each in (*operation.inputs, *operation.outputs, *operation.description.split())}
