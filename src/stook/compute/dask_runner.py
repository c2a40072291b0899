"""Steps on Dask workers. A shard is the future of the task that made it, so a lost worker's shards are made again."""

import operator
import pickle
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from distributed import KilledWorker

from stook.compute.runner import Deferred, Handle, Held, Runner
from stook.errors import StookError

T = TypeVar("T")
U = TypeVar("U")

_LARGEST_INLINE = 1 << 16  # bytes; a larger value goes to each worker once, and not with each task


class DaskRunner(Runner):
    """`each` and `local` still use this machine's threads, for the work that is not over shards."""

    def __init__(self, client: Any, threads: int | None = None) -> None:
        super().__init__(threads)
        self._client = client
        self._local = Runner(threads)
        self._sent: WeakKeyDictionary[Held[Any], Any] = WeakKeyDictionary()
        self._sending = threading.Lock()
        self.slots = self.interpreters = max(1, sum(client.nthreads().values()))

    def __exit__(self, *error: object) -> None:
        with self._local:
            self._sent.clear()
        super().__exit__(*error)

    @property
    def local(self) -> Runner:
        return self._local

    def submit(self, job: Callable[..., T], *arguments: Any) -> Handle[T]:
        """Start a job. Its arguments are handles, or plain values."""
        sent = [self._sendable(argument) for argument in arguments]
        return _Remote(self._client.submit(_work, _Sealed.of(job), *sent, pure=False))

    def keep(self, step: Callable[..., T], calls: list[list[Any]]) -> list[Handle[T]]:
        return [self.submit(step, *arguments) for arguments in calls]

    keep_for_good = keep  # Dask's workers spill by themselves.

    def fetch(self, step: Callable[..., T], calls: list[list[Any]]) -> list[T]:
        return self._gathered(self.keep(step, calls))

    def keep_and_fetch(
        self, step: Callable[..., tuple[T, U]], calls: list[list[Any]], *, for_good: bool = False
    ) -> tuple[list[Handle[T]], list[U]]:
        pairs = self.keep(step, calls)
        firsts, seconds = ([self.submit(operator.itemgetter(at), pair) for pair in pairs] for at in (0, 1))
        return firsts, self._gathered(seconds)

    def _gathered(self, handles: Iterable[Any]) -> list[Any]:
        return self.each(lambda handle: handle.result(), handles)

    def _sendable(self, argument: Any) -> Any:
        if isinstance(argument, Deferred):  # A task of its own, so that it runs where its shard is.
            argument = self.submit(argument.step, *argument.arguments)
        if isinstance(argument, _Remote):
            return argument.future
        if not isinstance(argument, Held):
            return _Sealed.of(argument)
        with self._sending:
            if argument not in self._sent:
                sealed = _Sealed.of(argument.result())
                is_large = len(sealed.content) > _LARGEST_INLINE
                self._sent[argument] = self._client.submit(_opened, sealed, pure=False) if is_large else sealed
            return self._sent[argument]


class _Remote(NamedTuple):
    future: Any

    def result(self) -> Any:
        try:
            return self.future.result()
        except KilledWorker as error:
            raise StookError("One task has killed several Dask workers. They may need more memory.") from error
        except CancelledError as error:
            raise StookError("The Dask scheduler went away in the middle of the run.") from error


class _Sealed:
    """A value that Dask does not look into. It would take a tuple for a task, and a string for the name of one."""

    def __init__(self, content: bytes) -> None:
        self.content = content

    @staticmethod
    def of(value: object) -> "_Sealed":
        return _Sealed(pickle.dumps(value, 4))  # Under later protocols a read-only array stays read-only.


def _opened(argument: Any) -> Any:
    return pickle.loads(argument.content) if isinstance(argument, _Sealed) else argument


def _work(*arguments: Any) -> Any:
    job, *values = map(_opened, arguments)
    with Runner(1):
        return job(*values)
