"""Child interpreters, for steps that are mostly Python, which threads cannot share, or that may crash.

They are plain child processes, not `multiprocessing`: forking is unsafe in a threaded host, spawning runs the user's
script again, and an executor whose worker dies fails every task without saying which was at fault.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import LifoQueue
from typing import IO, Any, TypeVar, cast

from stook.errors import StookError

T = TypeVar("T")

_BOOTSTRAP = "import sys; sys.path[:] = sys.argv[1:]; from stook.compute.children import serve; serve()"


class CrashError(StookError):
    pass


class Child:
    """A process that is started when it is first needed, and again after a crash."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._dismissed = False

    def run(self, step: Callable[..., T], *arguments: Any) -> T:
        process = self._process or self._start()
        try:
            _send(cast(IO[bytes], process.stdin), (step, arguments))
            result = pickle.load(cast(IO[bytes], process.stdout))
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            self.reap()
            raise CrashError("A worker process was killed. The machine may be short of memory.") from error
        if isinstance(result, Exception):
            raise result
        return cast(T, result)

    def dismiss(self) -> None:
        """Interrupt `run` from another thread."""
        self._dismissed = True
        if process := self._process:
            process.kill()

    def reap(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # Closing a pipe to a dead process fails if bytes are left in it.
                process.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        # In a session of its own it never sees Ctrl-C, which is the parent's to handle.
        self._process = process = subprocess.Popen(
            [sys.executable, "-c", _BOOTSTRAP, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
        )
        if self._dismissed:
            process.kill()
        try:
            pickle.load(cast(IO[bytes], process.stdout))
        except (EOFError, pickle.UnpicklingError) as error:
            raise StookError(f"Could not start {sys.executable} as a worker process.") from error
        return process


class Children:
    """A child for each of some threads."""

    def __init__(self, count: int) -> None:
        self._children = [Child() for _ in range(count)]
        # Last in, first out: another process starts only when all that have started are busy.
        self._idle: LifoQueue[Child] = LifoQueue()
        for child in self._children:
            self._idle.put(child)

    @contextmanager
    def borrowed(self) -> Iterator[Child]:
        child = self._idle.get()
        try:
            yield child
        finally:
            self._idle.put(child)

    def close(self) -> None:
        for child in self._children:
            child.dismiss()
        for _ in self._children:
            self._idle.get().reap()
        for child in self._children:  # A thread that comes late finds a dismissed child, and does not wait for ever.
            self._idle.put(child)


def serve() -> None:
    """A child's life: answer each request until the parent hangs up."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not end up among the replies.
    gc.set_threshold(500_000)  # Steps make many small objects, and few cycles.
    _send(replies, "ready")
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        step, arguments = pickle.load(sys.stdin.buffer)
        try:
            result = step(*arguments)
        except Exception as error:  # The parent raises it.
            result = error
        _send(replies, result)
        del result


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()
