"""Where steps run. A step is a pure function, so where and when it runs never changes its result."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cache
from typing import Any, Generic, Protocol, Self, TypeVar

from threadpoolctl import ThreadpoolController

from stook.compute.children import Children
from stook.compute.spill import Spill, release

T = TypeVar("T")
U = TypeVar("U")
T_co = TypeVar("T_co", covariant=True)

_MOST_SHARDS_A_JOB = 8  # Their pages stay in memory until the job ends.


class Handle(Protocol[T_co]):
    """A value that a runner holds: in memory, on disk or on another machine."""

    def result(self) -> T_co: ...


class Held(Generic[T]):
    """A value in this process's memory."""

    def __init__(self, value: T) -> None:
        self._value = value

    def result(self) -> T:
        return self._value


class Deferred(Generic[T]):
    """A value that is worked out afresh whenever a step needs it, and so never takes up room."""

    def __init__(self, step: Callable[..., T], arguments: list[Any]) -> None:
        self.step = step
        self.arguments = arguments

    def result(self) -> T:
        return self.step(*_resolved(self.arguments))


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  SciPy brings a BLAS of its own, which must be loaded to be found.

    return ThreadpoolController()


class _SerialBlas:
    """Holds BLAS to one thread while any runner is open: the way it divides a sum depends on its thread count."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0

    def hold(self) -> None:
        with self._lock:
            if not self._holders:
                self._limit = _blas().limit(limits=1, user_api="blas")
            self._holders += 1

    def release(self) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                self._limit.restore_original_limits()


_serial_blas = _SerialBlas()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runner:
    """Runs steps on a pool of threads. Use it as a context manager.

    Attributes:
        slots: How many steps can run at once.
        interpreters: How many of those can be running Python rather than a kernel, unless it is `in_processes`.
    """

    def __init__(self, threads: int | None = None) -> None:
        self.threads = self.slots = threads or usable_cores()
        self.interpreters = 1
        self._spill: Spill | None = None
        self._children: Children | None = None
        self._busy = threading.local()
        self._pool = ThreadPoolExecutor(max(1, self.threads - 1), "stook")

    def __enter__(self) -> Self:
        _serial_blas.hold()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._pool.shutdown(cancel_futures=True)
        finally:
            _serial_blas.release()
            if self._spill:
                self._spill.close()

    @property
    def local(self) -> "Runner":
        """The runner for data that is small enough to be on this machine."""
        return self

    def each(self, job: Callable[[T], U], items: Iterable[T]) -> list[U]:
        """Do independent jobs on this machine, and give their results in order."""
        waiting = deque(enumerate(items))
        # A job that waited for jobs of its own would starve the pool, so nested work runs where it is.
        if len(waiting) == 1 or self.threads == 1 or getattr(self._busy, "yes", False):
            return [job(item) for _, item in waiting]
        results: list[Any] = [None] * len(waiting)

        def work() -> None:
            self._busy.yes = True
            try:
                while taken := _next_of(waiting):
                    results[taken[0]] = job(taken[1])
            finally:
                self._busy.yes = False
                waiting.clear()

        # This thread works too: waking a thread can take as long as a small job does.
        helpers = [self._pool.submit(work) for _ in range(min(self.threads, len(waiting)) - 1)]
        work()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
        return results

    @contextmanager
    def in_processes(self) -> Iterator[None]:
        """Inside the block, steps run in child processes. That pays for seconds of Python on small arguments."""
        if self.threads == 1 or self is not self.local:
            yield
            return
        with closing(Children(self.threads)) as self._children:
            try:
                yield
            finally:
                self._children = None

    def everywhere(self, test: Callable[[], bool]) -> bool:
        """Whether something holds on every other machine that runs steps."""
        return True

    def start_spilling(self) -> None:
        """From now on, what is parked goes to disk."""
        self._spill = self._spill or Spill()

    def parked(self, value: T) -> T:
        return self._spill.moved(value) if self._spill else value

    def keep(self, step: Callable[..., T], calls: list[list[Any]]) -> list[Handle[T]]:
        """Call a step once for each list of arguments, and leave the results where they were made."""
        return self.each(lambda arguments: Held(self._run(step, arguments)), calls)

    def keep_for_good(self, step: Callable[..., T], calls: list[list[Any]]) -> list[Handle[T]]:
        """Like `keep`, for results that last long enough to be worth moving to disk."""
        return self.each(lambda arguments: Held(self.parked(self._run(step, arguments))), calls)

    def keep_joined(self, join: Callable[..., T], pieces: list[list[Any]]) -> list[Handle[T]]:
        """Like `keep_for_good`, where each call draws on every shard."""
        return self.keep_for_good(join, pieces)

    def fetch(self, step: Callable[..., T], calls: list[list[Any]]) -> list[T]:
        """Call a step once for each list of arguments, and bring the results here."""
        return self.each(lambda arguments: self._run(step, arguments), calls)

    def stream(self, step: Callable[..., T], calls: list[list[Any]]) -> Iterator[T]:
        """Like `fetch`, a few calls at a time."""
        for start in range(0, len(calls), 2 * self.slots):
            yield from self.fetch(step, calls[start : start + 2 * self.slots])

    def branches(self, shards: int) -> int:
        """Into how many jobs to divide a sum over some shards: a power of two, and no more than there are shards."""
        wanted = max(4 * self.slots, shards // _MOST_SHARDS_A_JOB)
        return 1 << min(wanted, shards).bit_length() - 1

    def keep_and_fetch(
        self, step: Callable[..., tuple[T, U]], calls: list[list[Any]], *, for_good: bool = False
    ) -> tuple[list[Handle[T]], list[U]]:
        """Call a step that gives a pair: leave the first of each pair, and bring the second here."""
        pairs = [each.result() for each in (self.keep_for_good if for_good else self.keep)(step, calls)]
        return [Held(kept) for kept, _ in pairs], [fetched for _, fetched in pairs]

    def _run(self, step: Callable[..., T], arguments: list[Any]) -> T:
        if self._children:
            with self._children.borrowed() as child:
                result = child.run(step, *_resolved(arguments))
        else:
            result = step(*_resolved(arguments))
        if self._spill:
            release()
        return result


def _next_of(waiting: deque[T]) -> T | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _resolved(arguments: list[Any]) -> list[Any]:
    return [argument.result() if isinstance(argument, Held | Deferred) else argument for argument in arguments]
