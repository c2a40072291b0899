"""Parsing on every core, in order, where a crash costs one file.

Workers are plain child interpreters, not `multiprocessing`: forking is unsafe in a threaded host, spawning runs the
user's script again, and an executor whose worker dies fails every task without saying which was at fault.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from queue import LifoQueue
from typing import IO, cast

from stook.errors import StookError, UnreadableError
from stook.readers.context import Elsewhere
from stook.readers.outcomes import unreadable
from stook.readers.parsing import Job, Parsed, Rows, Step, parse

_BATCH_STEPS = 64
_BATCH_BYTES = 1 << 20
_BATCHES_AHEAD_PER_WORKER = 4
_BYTES_AHEAD = 512 << 20
# Processor time for one file: far more than any real one needs, so that only a parser that is stuck runs out.
_SECONDS_PER_FILE = 120
_SECONDS_PER_BYTE = 5e-6
_BOOTSTRAP = "import sys; sys.path[:] = sys.argv[1:]; from stook.readers.workers import serve; serve()"


def parse_in_order(steps: Iterable[Step], threads: int | None, elsewhere: Elsewhere | None = None) -> Iterator[Parsed]:
    """Replace each job by its result. The other steps are results already, and keep their places."""
    from stook.compute.runner import usable_cores  # Here, so that a worker does not pay for it.

    size = elsewhere.slots if elsewhere else threads or usable_cores()
    pending: deque[Future[list[Parsed]]] = deque()
    with closing(_Pool(size, elsewhere)) as pool:
        for batch, weight in _batches(steps):
            pending.append(pool.submit(batch) if _needs_worker(batch) else _parse_here(batch))
            window = min(size * _BATCHES_AHEAD_PER_WORKER, _BYTES_AHEAD // max(weight, 1))
            while pending and (pending[0].done() or len(pending) > window):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def serve() -> None:
    """A worker's life: answer each batch of jobs, one result at a time, until the parent hangs up."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a parser prints must not end up among the replies.
    _send(replies, "ready")
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        for job in pickle.load(sys.stdin.buffer):
            if sys.platform != "win32":  # The timer's signal ends the process even inside native code.
                signal.setitimer(signal.ITIMER_PROF, _SECONDS_PER_FILE + _SECONDS_PER_BYTE * job.file.size)
            _send(replies, parse(job))


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _batches(steps: Iterable[Step]) -> Iterator[tuple[list[Step], int]]:
    """Runs of steps, each with the bytes of its files."""
    batch: list[Step] = []
    size = 0
    for step in steps:
        batch.append(step)
        if isinstance(step, Job | Rows):
            size += step.file.size
        if len(batch) == _BATCH_STEPS or size >= _BATCH_BYTES:
            yield batch, size
            batch, size = [], 0
    if batch:
        yield batch, size


def _needs_worker(batch: list[Step]) -> bool:
    """A few plain texts are read sooner than a worker starts."""
    jobs = [step for step in batch if isinstance(step, Job)]
    return len(jobs) > _BATCH_STEPS // 2 or any(job.may_crash for job in jobs)


def _parse_here(batch: list[Step]) -> Future[list[Parsed]]:
    done: Future[list[Parsed]] = Future()
    done.set_result([parse(step) if isinstance(step, Job) else step for step in batch])
    return done


class _Worker:
    """A child process, started when it is first needed and again after a crash."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._dismissed = False

    def parse(self, jobs: list[Job]) -> list[Parsed]:
        results: list[Parsed] = []
        while len(results) < len(jobs) and not self._dismissed:
            process = self._process or self._start()
            try:
                _send(cast(IO[bytes], process.stdin), jobs[len(results) :])
                while len(results) < len(jobs):
                    results.append(pickle.load(cast(IO[bytes], process.stdout)))
            except (EOFError, OSError, pickle.UnpicklingError):
                self.reap()
                culprit = jobs[len(results)]
                results.append(
                    unreadable(culprit.file.name, UnreadableError("crashed or stalled its parser"), culprit.columns)
                )
        return results

    def dismiss(self) -> None:
        """Interrupt `parse` from another thread."""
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
            start_new_session=True,
        )
        if self._dismissed:
            process.kill()
        try:
            pickle.load(cast(IO[bytes], process.stdout))
        except (EOFError, pickle.UnpicklingError) as error:
            raise StookError(f"Could not start {sys.executable} to parse the files.") from error
        return process


class _Pool:
    """Workers, and a thread to wait on each."""

    def __init__(self, size: int, elsewhere: Elsewhere | None) -> None:
        self._elsewhere = elsewhere
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="stook-parse")
        self._workers = [_Worker() for _ in range(size)]
        # Last in, first out: another process starts only when all that have started are busy.
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def submit(self, batch: list[Step]) -> Future[list[Parsed]]:
        return self._threads.submit(self._parse, batch)

    def close(self) -> None:
        for worker in self._workers:
            worker.dismiss()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.reap()

    def _parse(self, batch: list[Step]) -> list[Parsed]:
        jobs = [step for step in batch if isinstance(step, Job)]
        parsed = self._elsewhere.submit(_parse_as_guest, jobs).result() if self._elsewhere else None
        if parsed is None:
            worker = self._idle.get()
            try:
                parsed = worker.parse(jobs)
            finally:
                self._idle.put(worker)
        results = iter(parsed)
        return [next(results) if isinstance(step, Job) else step for step in batch]


_guest = threading.local()


def _parse_as_guest(jobs: list[Job]) -> list[Parsed] | None:
    """Parse on another machine, in a child that lasts as long as its host. None if that machine lacks the files."""
    try:
        for job in jobs:
            job.file.open_stored().close()
    except OSError:
        return None
    worker: _Worker = vars(_guest).setdefault("worker", _Worker())
    return worker.parse(jobs)
