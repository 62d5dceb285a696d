"""How kernels are compiled: serial, free of the GIL, and cached on disk."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from cbmp.kernels.cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])


def helper(function: F) -> F:
    """A function that kernels call. It is compiled into each of them."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}  # it only borrows arrays
    return cast(F, numba.njit(function, error_model="numpy", forceinline=True, **options))


def kernel(function: F) -> F:
    """A compiled function that Python calls. It allocates nothing."""
    compiled = numba.njit(function, error_model="numpy", nogil=True, no_cfunc_wrapper=True, _nrt=False)
    compiled._cache = KernelCache(function, _warn_unkept)
    return cast(F, compiled)


def compiling() -> bool:
    """Whether a kernel is being compiled now, on any thread."""
    return _watcher.depth > 0


@cache
def _announce() -> None:
    logging.getLogger("cbmp").info("Compiling for this processor. It takes up to half a minute, on the first run only.")


@cache
def _warn_unkept() -> None:
    logging.getLogger("cbmp").warning(
        "Compiled code cannot be kept, so each run will compile; set NUMBA_CACHE_DIR to a folder that can be written"
    )


class _Watcher(event.Listener):  # type: ignore[misc]
    depth = 0

    def on_start(self, compilation: Any) -> None:
        self.depth += 1
        if isinstance(compilation.data["dispatcher"]._cache, KernelCache):
            _announce()

    def on_end(self, _: Any) -> None:
        self.depth -= 1


event.register("numba:compile", _watcher := _Watcher())
