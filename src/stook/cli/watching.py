"""Progress bars on stderr for the steps that take long enough to need one."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from stook.cli.output import warn
from stook.progress import Advance, watched_by

_PATIENCE = 0.7  # seconds; a quicker command shows nothing, and never pays for importing rich
_REFRESH = 0.1
_LOG_EVERY = 10


@dataclass(eq=False)
class _Step:
    description: str
    total: int | None
    done: int = 0

    def advance(self, units: int) -> None:
        self.done += units

    def __str__(self) -> str:
        return f"{self.done:,} of {self.total:,}" if self.total else f"{self.done:,}" if self.done else ""


@contextmanager
def watching() -> Iterator[None]:
    from stook.compute.kernel import on_first_compile

    on_first_compile(lambda: warn("Compiling for this machine. That happens once, and takes up to 20 seconds."))
    steps: list[_Step] = []
    finished = threading.Event()

    @contextmanager
    def watch(description: str, total: int | None) -> Iterator[Advance]:
        steps.append(step := _Step(description, total))
        try:
            yield step.advance
        finally:
            steps.remove(step)

    display = threading.Thread(target=_draw if sys.stderr.isatty() else _log, args=(steps, finished), daemon=True)
    with ExitStack() as stack:
        display.start()
        stack.callback(display.join)
        stack.callback(finished.set)
        stack.enter_context(watched_by(watch))
        yield


def _draw(steps: list[_Step], finished: threading.Event) -> None:
    if finished.wait(_PATIENCE):
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[count]}"), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        shown, task = None, None
        while not finished.wait(_REFRESH):
            for step in steps[-1:]:
                if step is not shown or task is None:
                    if task is not None:
                        bars.remove_task(task)
                    shown, task = step, bars.add_task(step.description, total=step.total, count="")
                bars.update(task, completed=step.done, count=str(step))


def _log(steps: list[_Step], finished: threading.Event) -> None:
    while not finished.wait(_LOG_EVERY):
        for step in steps[-1:]:
            warn(f"{step.description}... {step}".rstrip())
