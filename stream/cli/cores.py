"""Threads for work that has the machine to itself."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from cbmp.threads import CORES


@contextmanager
def all_cores() -> Iterator[Executor]:
    """An executor that fills the cores beside the caller. Work that has not begun is dropped at the end."""
    executor = ThreadPoolExecutor(max(1, CORES - 1), "cbmp worker")
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)
