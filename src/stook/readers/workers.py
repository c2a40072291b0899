"""Parsing on every core, in order, where a crash costs one file."""

import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing

from stook.compute.children import Child, Children, CrashError
from stook.errors import UnreadableError
from stook.readers.context import Elsewhere
from stook.readers.parsing import Job, Parsed, Rows, Step, parse

_BATCH_STEPS = 64
_BATCH_BYTES = 1 << 20
_BATCHES_AHEAD_PER_WORKER = 4
_BYTES_AHEAD = 512 << 20
# Processor time for one file: far more than any real one needs, so that only a parser that is stuck runs out.
_SECONDS_PER_FILE = 120
_SECONDS_PER_BYTE = 5e-6

_guest = threading.local()


def parse_in_order(steps: Iterable[Step], threads: int | None, elsewhere: Elsewhere | None = None) -> Iterator[Parsed]:
    """Replace each job by its result. The other steps are results already, and keep their places."""
    from stook.compute.runner import usable_cores  # Here, so that a child does not pay for it.

    size = elsewhere.slots if elsewhere else threads or usable_cores()
    pending: deque[Future[list[Parsed]]] = deque()
    with ThreadPoolExecutor(size, "stook-parse") as waiters, closing(Children(size)) as children:
        try:
            for batch, weight in _batches(steps):
                is_sent = _needs_worker(batch)
                pending.append(
                    waiters.submit(_parse_apart, batch, children, elsewhere) if is_sent else _parse_here(batch)
                )
                window = min(size * _BATCHES_AHEAD_PER_WORKER, _BYTES_AHEAD // max(weight, 1))
                while pending and (pending[0].done() or len(pending) > window):
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        finally:
            waiters.shutdown(wait=False, cancel_futures=True)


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
    """A few plain texts are read sooner than a child starts."""
    jobs = [step for step in batch if isinstance(step, Job)]
    return len(jobs) > _BATCH_STEPS // 2 or any(job.may_crash for job in jobs)


def _parse_here(batch: list[Step]) -> Future[list[Parsed]]:
    done: Future[list[Parsed]] = Future()
    done.set_result([parse(step) if isinstance(step, Job) else step for step in batch])
    return done


def _parse_apart(batch: list[Step], children: Children, elsewhere: Elsewhere | None) -> list[Parsed]:
    jobs = [step for step in batch if isinstance(step, Job)]
    parsed = elsewhere.submit(_parse_as_guest, jobs).result() if elsewhere else None
    if parsed is None:
        with children.borrowed() as child:
            parsed = _parse_in(child, jobs)
    results = iter(parsed)
    return [next(results) if isinstance(step, Job) else step for step in batch]


def _parse_as_guest(jobs: list[Job]) -> list[Parsed] | None:
    """Parse on another machine, in a child that lasts as long as its host. None if that machine lacks the files."""
    if not all(job.file.is_here() for job in jobs):
        return None
    return _parse_in(vars(_guest).setdefault("child", Child()), jobs)


def _parse_in(child: Child, jobs: list[Job]) -> list[Parsed]:
    """After a crash, each job is tried alone, to find the one at fault."""
    try:
        return child.run(_parse_in_time, jobs)
    except CrashError:
        if len(jobs) == 1:
            return [jobs[0].failed(UnreadableError("crashed or stalled its parser"))]
    return [result for job in jobs for result in _parse_in(child, [job])]


def _parse_in_time(jobs: list[Job]) -> list[Parsed]:
    results = []
    for job in jobs:
        if sys.platform != "win32":  # The timer's signal ends the process even inside native code.
            signal.setitimer(signal.ITIMER_PROF, _SECONDS_PER_FILE + _SECONDS_PER_BYTE * job.file.size)
        results.append(parse(job))
    return results
