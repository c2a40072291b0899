"""A collection in pieces, and the ways to run a step over them.

A step takes one shard and then parameters. A parameter that is itself `Shards` arrives as the matching piece, which is
how a step gets its own state back. Steps never change their arguments: a runner may repeat one after a failure.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from stook.compute.runner import Deferred, Handle, Held, Runner

T = TypeVar("T")
U = TypeVar("U")
Partial = TypeVar("Partial")

# Shards are few, because each returns a partial as large as the model, and small enough to work on in memory.
_WORK_THAT_DOUBLES_THE_SHARDS = (1 << 19, 1 << 24, 1 << 26)
_LARGEST_SHARD = 1 << 24
_BYTES_OF_OVERHEAD_A_ROW = 256


class Shards(Generic[T]):
    def __init__(self, runner: Runner, handles: Sequence[Handle[T]]) -> None:
        self.runner = runner
        self.handles = handles

    @staticmethod
    def of(runner: Runner, values: Iterable[U]) -> "Shards[U]":
        return Shards(runner, [Held(value) for value in values])

    def __len__(self) -> int:
        return len(self.handles)

    def first(self, count: int) -> "Shards[T]":
        return Shards(self.runner, self.handles[:count])

    def only(self, index: int) -> "Shards[T]":
        return Shards(self.runner, [self.handles[index]])

    def map(self, step: Callable[..., U], *parameters: Any) -> "Shards[U]":
        """New shards, which stay with the runner."""
        return Shards(self.runner, self.runner.keep(step, self._calls(parameters)))

    def lazily(self, step: Callable[..., U], *parameters: Any) -> "Shards[U]":
        """New shards that are made only while a later step needs them."""
        return Shards(self.runner, [Deferred(step, arguments) for arguments in self._calls(parameters)])

    def kept(self) -> "Shards[T]":
        """The same shards, worked out once and for all."""
        return Shards(self.runner, self.runner.keep_for_good(_itself, self._calls(())))

    def dealt(self, cut: Callable[[T, U], T], join: Callable[..., T], parts: Iterable[U]) -> "Shards[T]":
        """A new shard for each part: the join of what `cut` takes for that part from every shard."""
        calls = [list(self.lazily(cut, part).handles) for part in parts]
        return Shards(self.runner, self.runner.keep_joined(join, calls))

    def collect(self, step: Callable[..., U], *parameters: Any) -> list[U]:
        """Each shard's result, in shard order."""
        return self.runner.fetch(step, self._calls(parameters))

    def sum(self, step: Callable[..., U], *parameters: Any) -> U:
        """The shards' partial results, added up."""
        branches = self._branches(add, self.lazily(step, *parameters).handles)
        total: U = _tree(add, list(map(Held, self.runner.fetch(_itself, branches)))).result()
        return total

    def stream(self, step: Callable[..., U], *parameters: Any) -> Iterator[U]:
        """Like `collect`, for results so large that only a few should exist at a time."""
        return self.runner.stream(step, self._calls(parameters))

    def advance(self, step: Callable[..., tuple[U, Partial]], *parameters: Any) -> tuple["Shards[U]", list[Partial]]:
        """Run a step that gives `(state, partial)`: the states stay with the runner and the partials come here."""
        states, partials = self.runner.keep_and_fetch(step, self._calls(parameters))
        return Shards(self.runner, states), partials

    def advance_summing(self, step: Callable[..., tuple[U, Partial]], *parameters: Any) -> tuple["Shards[U]", Partial]:
        """Like `advance`, with the partials added up."""
        pairs = [Deferred(_numbered, [at, pair]) for at, pair in enumerate(self.lazily(step, *parameters).handles)]
        kept, totals = self.runner.keep_and_fetch(_itself, self._branches(_add_pairs, pairs))
        states: list[Handle[U]] = [Deferred(operator.getitem, [kept[at % len(kept)], at]) for at in range(len(self))]
        return Shards(self.runner, states), _tree(add, list(map(Held, totals))).result()

    def values(self) -> list[T]:
        return self.collect(_itself)

    def joined(self: "Shards[np.ndarray]") -> np.ndarray:
        """One array of what the shards hold for each row."""
        return np.concatenate(self.values())

    def _branches(self, join: Callable[[U, U], U], leaves: Sequence[Handle[U]]) -> list[list[Any]]:
        """A call for each of the subtrees that the runner works out in one place."""
        count = self.runner.branches(len(leaves))
        return [[_tree(join, leaves[first::count])] for first in range(count)]

    def _calls(self, parameters: Sequence[Any]) -> list[list[Any]]:
        # One handle for a parameter that all the calls share lets a runner send it once.
        columns = [each.handles if isinstance(each, Shards) else [Held(each)] * len(self) for each in parameters]
        return [[handle, *(column[index] for column in columns)] for index, handle in enumerate(self.handles)]


def add(left: Any, right: Any) -> Any:
    """Tuples are added member by member."""
    return tuple(map(add, left, right)) if isinstance(left, tuple) else left + right


def _tree(join: Callable[[U, U], U], leaves: Sequence[Handle[U]]) -> Handle[U]:
    """Join the even leaves and the odd ones, and so on down.

    Every 2ⁿth leaf makes a subtree. So one machine can add up its own shards, and the total has the same bits however
    many machines there are.
    """
    return leaves[0] if len(leaves) == 1 else Deferred(join, [_tree(join, leaves[::2]), _tree(join, leaves[1::2])])


def _numbered(number: int, pair: tuple[U, Partial]) -> tuple[dict[int, U], Partial]:
    return {number: pair[0]}, pair[1]


def _add_pairs(left: tuple[dict[int, U], Any], right: tuple[dict[int, U], Any]) -> tuple[dict[int, U], Any]:
    return left[0] | right[0], add(left[1], right[1])


def _itself(shard: T) -> T:
    return shard


def shard_bounds(sorted_keys: np.ndarray, size_in_bytes: int) -> list[int]:
    """Where to cut rows that are sorted by content hash: into buckets by the hash's prefix.

    The cuts depend on the data alone, never on the machine, which is what makes every runner give the same sums.
    """
    work = size_in_bytes + _BYTES_OF_OVERHEAD_A_ROW * len(sorted_keys)
    bits = sum(work > step for step in _WORK_THAT_DOUBLES_THE_SHARDS)
    while work >> bits > _LARGEST_SHARD:
        bits += 1
    prefixes = np.array([bucket << 64 - bits for bucket in range(1 << bits)], np.uint64)
    return sorted({*np.searchsorted(sorted_keys, prefixes).tolist(), len(sorted_keys)})
