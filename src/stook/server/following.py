"""The newest model in a folder. A new one is loaded and warmed up aside, so readers never wait for it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from stook.errors import StookError
from stook.model.model import Model
from stook.model.store import Store

_LOOK_EVERY = 0.1  # seconds
_RETRY_EVERY = 2.0

_log = logging.getLogger("stook")


class Snapshot:
    """One version of the model. Nothing changes it, so any number of requests can share it."""

    def __init__(self, folder: Path, threads: int | None) -> None:
        # Stamped first: a save in between then costs a second load, and is not missed.
        self.stamp = Store(folder).stamp()
        self.model = Model.load(folder, threads)
        _warm_up(self.model)

    @cached_property
    def page(self) -> bytes:
        return self.model.report(live=True).encode()


class Follower:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self._folder, self._threads = folder, threads
        self._loading = threading.Lock()
        self.snapshot = Snapshot(folder, threads)

    @property
    def model(self) -> Model:
        return self.snapshot.model

    @contextmanager
    def editing(self) -> Iterator[Model]:
        """Edit the model on disk. Every request that starts after the block sees the edit."""
        with Model.editing(self._folder, self._threads) as model:
            yield model
        self._catch_up()

    @contextmanager
    def following(self) -> Iterator[None]:
        """Pick up what other processes save, until the block ends."""
        finished = threading.Event()
        threading.Thread(target=self._follow, args=(finished,), name="stook-follower", daemon=True).start()
        try:
            yield
        finally:
            finished.set()

    def _follow(self, finished: threading.Event) -> None:
        problem = None
        while not finished.wait(_RETRY_EVERY if problem else _LOOK_EVERY):
            try:
                self._catch_up()
                problem = None
            except Exception as error:  # Whatever is wrong with this version, the next may be sound.
                if str(error) != problem:
                    is_bug = not isinstance(error, StookError)
                    _log.warning("Still serving the previous model. %s", error, exc_info=is_bug)
                problem = str(error)

    def _catch_up(self) -> None:
        with self._loading:
            if Store(self._folder).stamp() != self.snapshot.stamp:
                self.snapshot = Snapshot(self._folder, self._threads)


def _warm_up(model: Model) -> None:
    """Load the kernels and build the look-up tables that the first requests would otherwise wait for."""
    words = " ".join(cluster.label for cluster in model.clusters[:3])
    with suppress(StookError):  # A model that cannot take texts, as one of a user's own vectors, can still be browsed.
        model.search(words)
        model.assign([{"text": words}], text="text")
