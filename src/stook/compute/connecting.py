"""The runner that a user asks for: threads, a Dask scheduler, or Dask workers started on this machine."""

import logging
import platform
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from typing import Any

from stook.compute.runner import Runner, usable_cores
from stook.errors import StookError, import_extra

LOCAL = "local"
_PATIENCE = 5  # seconds, for the scheduler
_PATIENCE_FOR_WORKERS = 20
_LOCAL_SETTINGS = {
    # Dask would have its workers hand memory back at once, and then every temporary array costs page faults.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 1 << 28,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 1 << 25,
    "distributed.worker.profile.enabled": False,
}
# Whatever could change a result's last bit, or the meaning of a message.
_SHARED_PACKAGES = ("stook", "distributed", "numba", "numpy", "scipy", "pystemmer", "tokenizers", "msgspec")


@contextmanager
def runner_for(threads: int | None, client: object = None) -> Iterator[Runner]:
    """`client` is a Dask client, a scheduler's address, or "local"."""
    if threads is not None and (not isinstance(threads, int) or threads < 1):
        raise StookError(f"--threads cannot be {threads!r}. It must be a whole number, 1 or more.")
    with ExitStack() as stack:
        if client is None:
            yield stack.enter_context(Runner(threads))
            return
        distributed = import_extra("distributed", "dask", "Running on Dask")
        from stook.compute.dask_runner import DaskRunner

        if isinstance(client, str):
            client = _connected(distributed, client, threads, stack)
        elif not isinstance(client, distributed.Client):
            raise StookError('`client` must be a Dask Client, the address of a scheduler, or "local".')
        _check_workers(client)
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", "Sending large graph")  # Its advice, to scatter, would forfeit recovery.
        yield stack.enter_context(DaskRunner(client, threads))


def _connected(distributed: Any, address: str, threads: int | None, stack: ExitStack) -> Any:
    logging.getLogger("asyncio").addFilter(_is_worth_logging)  # It stays, as Dask's waits are collected at any time.
    if is_local := address == LOCAL:
        import dask

        stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
        with _ctrl_c_held_back():
            cluster = distributed.LocalCluster(
                n_workers=threads or usable_cores(),
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                silence_logs=logging.CRITICAL,
            )
            address = stack.enter_context(cluster).scheduler_address
    try:
        return stack.enter_context(
            distributed.Client(address, timeout=_PATIENCE, set_as_default=False, direct_to_workers=is_local)
        )
    except (OSError, ValueError) as error:
        raise StookError(
            f"Cannot reach a Dask scheduler at {address}. Check the address, or use --scheduler local."
        ) from error


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Threads and processes that start in the block never see Ctrl-C, which a terminal sends to them all."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Starting it would let the signal through again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """After Ctrl-C, each of Dask's abandoned waits for a result would print a traceback."""
    from distributed.client import AllExit

    return not (record.exc_info and isinstance(record.exc_info[1], AllExit))


def _check_workers(client: Any) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE_FOR_WORKERS)
    except TimeoutError as error:
        raise StookError("The Dask scheduler has no workers. Start some with `dask worker ADDRESS`.") from error
    try:
        theirs = client.run(_versions)
    except Exception as error:  # Whatever a worker raises when it cannot import this very function.
        raise StookError(f"The Dask workers cannot run Stook {version('stook')}. Install it on each.") from error
    for worker, versions in theirs.items():
        for package, own in _versions().items():
            if versions.get(package) != own:
                raise StookError(
                    f"The Dask worker {worker} has {package} {versions.get(package)}, but this machine has {own}. "
                    "Install the same versions everywhere."
                )


def _versions() -> dict[str, str]:
    return {"Python": ".".join(platform.python_version_tuple()[:2])} | {
        name: version(name) for name in _SHARED_PACKAGES
    }
