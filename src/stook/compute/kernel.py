"""The one way that a hot loop gets compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Enough freedom to vectorise sums and fuse multiply-adds, while infinities keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Function) -> Function:
    """Compile a serial loop that releases the GIL, so that a runner's threads can share the work.

    Numba's cache notices edits to the kernel's own file only, so a kernel calls no kernel from another file.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", fastmath=_FAST_MATH, no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # With nowhere to write a cache, each process compiles for itself.
        compiled.enable_caching()
    return cast(Function, compiled)


def on_first_compile(announce: Callable[[], None]) -> None:
    """Call `announce` once, when a kernel is missing from the cache and has to be compiled."""

    class Listener(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, _: object) -> None:
            if not self.announced:
                self.announced = True
                announce()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Listener())
