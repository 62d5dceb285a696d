"""Products of matrices on the caller's thread alone.

BLAS's own threads spin long after a product, fight with ours, and round differently from machine to machine.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

_libraries = cache(ThreadpoolController)
_lock, _limit, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit holds for the whole process, so the last thread to leave lifts it."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
