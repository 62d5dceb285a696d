"""Threads for work that has the machine to itself."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager


@contextmanager
def all_cores() -> Iterator[Executor]:
    """An executor that fills the cores beside the caller. Work that has not begun is dropped at the end."""
    executor = ThreadPoolExecutor(max(1, (os.cpu_count() or 1) - 1), "cbmp worker")
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)
