"""Work shared with a borrowed executor."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

import cv2

T = TypeVar("T")

CORES = cv2.getNumberOfCPUs()
"""Unlike Python's count, this keeps to what a container or `taskset` allows."""
THREADS = min(CORES, 4)
"""The most threads that one job is shared among."""


def together(executor: Executor | None, *jobs: Callable[[], T]) -> list[T]:
    """The jobs' results. The caller works too, and takes back any job that no thread has begun."""
    if executor is None:
        return [job() for job in jobs]
    futures = [executor.submit(job) for job in jobs[1:]]
    first = jobs[0]()
    taken_back = {future: job() for future, job in zip(futures, jobs[1:], strict=True) if future.cancel()}
    return [first, *(taken_back[future] if future.cancelled() else future.result() for future in futures)]
