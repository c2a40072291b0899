"""Steps on Dask workers. A shard lives in the result of the task that made it, so a lost one is made again.

A task costs milliseconds, so each makes the calls for several shards, and those shards then stay together.
"""

import pickle
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import cache, reduce
from operator import getitem
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from distributed import KilledWorker

from stook.compute.runner import Deferred, Handle, Held, Runner
from stook.errors import StookError

T = TypeVar("T")
U = TypeVar("U")

_LARGEST_INLINE = 1 << 20  # bytes; a larger value goes to each worker once, and not with each task
_MOST_CALLS_A_TASK = 16


class DaskRunner(Runner):
    """`each` and `local` still use this machine's threads, for the work that is not over shards."""

    def __init__(self, client: Any, threads: int | None = None) -> None:
        super().__init__(threads)
        self._client = client
        self._local = Runner(threads)
        self._sent: WeakKeyDictionary[Held[Any], Any] = WeakKeyDictionary()
        self._sending = threading.Lock()
        self._workers = [address for address, count in client.nthreads().items() for _ in range(count)]
        self.slots = self.interpreters = len(self._workers)
        # Every so many shards share a seat. It is a power of two, and large enough to be dealt out evenly.
        self._lanes = self.slots if self.slots.bit_count() == 1 else 4 << self.slots.bit_length()

    def __exit__(self, *error: object) -> None:
        with self._local:
            self._sent.clear()
        super().__exit__(*error)

    @property
    def local(self) -> Runner:
        return self._local

    def submit(self, job: Callable[..., T], *arguments: Any) -> Handle[T]:
        """Start one job, on whichever worker is free."""
        return _Remote(self._task([Deferred(job, list(arguments))], None), (0,), 0)

    def everywhere(self, test: Callable[[], bool]) -> bool:
        return all(self._client.run(test, on_error="ignore").values())

    def keep(self, step: Callable[..., T], calls: list[list[Any]]) -> list[Handle[T]]:
        return list(self._started([Deferred(step, arguments) for arguments in calls]))

    def keep_for_good(self, step: Callable[..., T], calls: list[list[Any]]) -> list[Handle[T]]:
        return self.keep(step, calls)  # Dask's workers spill by themselves.

    def keep_joined(self, join: Callable[..., T], pieces: list[list[Any]]) -> list[Handle[T]]:
        cut = [Deferred(join, list(self._started(each))) for each in pieces]  # Each is cut where its shard is.
        return list(self._started(cut, reseat=True))

    def fetch(self, step: Callable[..., T], calls: list[list[Any]]) -> list[T]:
        return _gathered(self._started([Deferred(step, arguments) for arguments in calls]))

    def stream(self, step: Callable[..., T], calls: list[list[Any]]) -> Iterator[T]:
        """The workers keep a little ahead, so that they do not wait while results travel."""
        started: deque[_Remote] = deque()
        for arguments in calls:
            started += self._started([Deferred(step, arguments)])
            if len(started) > 2 * self.slots:
                yield started.popleft().result()
        yield from (each.result() for each in started)

    def branches(self, shards: int) -> int:
        return min(self._lanes, 1 << shards.bit_length() - 1)

    def keep_and_fetch(
        self, step: Callable[..., tuple[T, U]], calls: list[list[Any]], *, for_good: bool = False
    ) -> tuple[list[Handle[T]], list[U]]:
        pairs = self._started([Deferred(step, arguments) for arguments in calls])
        firsts, seconds = (self._started([pair.part(at) for pair in pairs]) for at in (0, 1))
        return list(firsts), [self.parked(each) if for_good else each for each in _gathered(seconds)]

    def _started(self, values: Sequence[Any], *, reseat: bool = False) -> list["_Remote"]:
        """Have some handles' values worked out. A *seat* is a worker's thread, which a shard keeps while it can."""
        groups: dict[tuple[int, int], list[int]] = defaultdict(list)
        for at, value in enumerate(values):
            seat = None if reseat else _seat_of(value)
            if seat is None:
                seat = at % self._lanes % self.slots
            groups[seat, at // (_MOST_CALLS_A_TASK * self.slots)].append(at)
        started: dict[int, _Remote] = {}
        for (seat, _), places in groups.items():
            future = self._task([values[at] for at in places], self._workers[seat])
            started |= {at: _Remote(future, (position,), seat) for position, at in enumerate(places)}
        return [started[at] for at in range(len(values))]

    def _task(self, values: list[Any], worker: str | None) -> Any:
        needs: dict[Any, int] = {}

        def portable(value: Any) -> Any:
            if isinstance(value, Deferred):
                return Deferred(value.step, list(map(portable, value.arguments)))
            if isinstance(value, Held):
                value = self._sendable(value)
            if isinstance(value, _Remote):
                return _Needed(needs.setdefault(value.future, len(needs)), value.path)
            return value

        recipe = _Pickled.of(list(map(portable, values)))
        placing = {"workers": [worker], "allow_other_workers": True} if worker else {}
        return self._client.submit(_work, recipe, *needs, pure=False, **placing)

    def _sendable(self, held: Held[Any]) -> Any:
        with self._sending:
            if held not in self._sent:
                value = _Pickled.of(held.result())
                is_large = len(value.content) > _LARGEST_INLINE
                self._sent[held] = (
                    _Remote(self._client.submit(_Pickled.opened, value, pure=False), (), 0) if is_large else value
                )
            return self._sent[held]


@dataclass(frozen=True)
class _Remote:
    future: Any
    path: tuple[int, ...]  # to the value, inside the task's result
    seat: int

    def part(self, index: int) -> "_Remote":
        return _Remote(self.future, (*self.path, index), self.seat)

    def result(self) -> Any:
        return _gathered([self])[0]


@dataclass(frozen=True)
class _Needed:
    """Stands for a part of the result of one of the tasks that a task needs."""

    task: int
    path: tuple[int, ...]


class _Pickled:
    """A value that Dask does not look into. It would take a tuple for a task, and a string for the name of one."""

    def __init__(self, content: bytes) -> None:
        self.content = content

    @staticmethod
    def of(value: object) -> "_Pickled":
        return _Pickled(pickle.dumps(value, 4))  # Under later protocols a read-only array stays read-only.

    def opened(self) -> Any:
        return pickle.loads(self.content)


def _seat_of(value: Any) -> int | None:
    if isinstance(value, Deferred):
        return next((seat for each in value.arguments if (seat := _seat_of(each)) is not None), None)
    return value.seat if isinstance(value, _Remote) else None


def _gathered(handles: Sequence[_Remote]) -> list[Any]:
    futures = list(dict.fromkeys(handle.future for handle in handles))
    try:
        results = dict(zip(futures, futures[0].client.gather(futures) if futures else [], strict=True))
    except KilledWorker as error:
        raise StookError("One task has killed several Dask workers. They may need more memory.") from error
    except CancelledError as error:
        raise StookError("The Dask scheduler went away in the middle of the run.") from error
    return [reduce(getitem, handle.path, results[handle.future]) for handle in handles]


def _work(recipe: _Pickled, *needed: Any) -> list[Any]:
    opened = cache(_Pickled.opened)  # The calls of a task share most of their parameters.

    def value_of(item: Any) -> Any:
        if isinstance(item, Deferred):
            return item.step(*map(value_of, item.arguments))
        if isinstance(item, _Needed):
            return reduce(getitem, item.path, needed[item.task])
        return opened(item) if isinstance(item, _Pickled) else item

    with Runner(1):
        return list(map(value_of, recipe.opened()))
