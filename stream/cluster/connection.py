"""A cluster as a changing set of workers, each of which is served by threads of ours.

Jobs are pinned to workers, and what to do about a slow or lost one is decided here, as dask never doubts a task
that is running.
"""

import logging
import pickle
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Self

from cbmp import CbmpError, UsageError

_CONNECT_S = 10
_DESERTED_S = 60
"""How long to wait for a cluster to have any worker."""
_POLL_S = 0.25
_SILENT_S = 180
"""No job takes this long, even with a first run's compiling."""


class Lost(Exception):
    """The worker died or fell silent, or the connection is closing."""


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import dask
            from distributed import Client
        except ImportError:
            raise UsageError("--cluster: needs dask; run pip install 'cbmp[cluster]'") from None
        if not address.strip():  # dask would start a cluster of its own
            raise UsageError("--cluster: has no address; give the scheduler's, such as tcp://127.0.0.1:8786")
        for name in ("distributed", "distributed.client"):  # they log what we recover from, or say in one line
            logging.getLogger(name).setLevel(logging.CRITICAL)
        dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"})
        self.address = address
        self.workers: dict[str, Worker] = {}
        """Those that are there now, by address."""
        self._failure: Exception | None = None
        self._closed = threading.Event()
        try:
            self.client = Client(address, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError, AssertionError):
            raise CbmpError(f"{address}: no scheduler answers; check the address, or run `dask scheduler`") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self.client.close()

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def staff(self, serve: Callable[["Worker"], None], per_thread: int = 1) -> None:
        """Run `serve` in a thread for each thread of each worker, now and as more join."""
        self.start(lambda: self._watch(serve, per_thread))

    def start(self, work: Callable[[], None]) -> None:
        """Run this in a thread. `check` raises its failure."""

        def guarded() -> None:
            try:
                work()
            except Lost:
                pass
            except Exception as error:
                self._failure = self._failure or error

        threading.Thread(target=guarded, name="cbmp cluster", daemon=True).start()

    def check(self) -> None:
        if self._failure:
            raise self._failure

    def wait(self, changed: threading.Condition, ready: Callable[[], object]) -> None:
        """As `changed.wait_for`, but it ends with the cluster."""
        while not changed.wait_for(ready, _POLL_S):
            self.check()
            if self.closed:
                raise Lost

    def _watch(self, serve: Callable[["Worker"], None], per_thread: int) -> None:
        manned_s, said = time.monotonic(), False
        while not self.closed:
            try:
                threads = self.client.nthreads(callback_timeout=_DESERTED_S)
            except (OSError, AttributeError, RuntimeError):
                raise CbmpError(f"{self.address}: the scheduler has gone; start it again") from None
            before = self.workers
            self.workers = {address: before.get(address) or Worker(self, address) for address in threads}
            for address in threads.keys() - before.keys():
                for _ in range(per_thread * threads[address]):
                    self.start(partial(serve, self.workers[address]))
            if threads:
                manned_s, said = time.monotonic(), False
            elif time.monotonic() - manned_s > _DESERTED_S:
                raise CbmpError(f"{self.address}: has no workers; run `dask worker {self.address}`")
            elif not said:
                said = True
                logging.getLogger("cbmp").info(f"{self.address} has no workers; waiting {_DESERTED_S} s for one")
            self._closed.wait(_POLL_S)


class Worker:
    """One process of the cluster."""

    def __init__(self, cluster: Cluster, address: str) -> None:
        self._cluster, self._address = cluster, address

    def keep(self, pickled: bytes) -> Any:
        """Unpickle something on the worker. It stays there for as long as the handle that this gives is held."""
        return self._submit(pickle.loads, pickled)

    def call(self, kept: Any, argument: bytes) -> Any:
        """The result of calling what is kept on an unpickled argument."""
        future, began_s = self._submit(_call, kept, argument), time.monotonic()
        while self._is_there() and time.monotonic() - began_s < _SILENT_S:
            try:
                return future.result(_POLL_S if not future.done() else _CONNECT_S)
            except TimeoutError:
                continue
            except CbmpError:
                raise
            except Exception as error:
                if future.status != "error" or type(error).__name__ == "KilledWorker":
                    break
                raise CbmpError(f"{self._address}: {error!r}; give the workers this version of cbmp") from None
        raise Lost

    def _is_there(self) -> bool:
        """Not if it was started anew at the same address: dask would quietly make what was kept afresh."""
        return self._cluster.workers.get(self._address) is self and not self._cluster.closed

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if self._cluster.client.status != "running":
            raise Lost
        return self._cluster.client.submit(function, *arguments, workers=[self._address], pure=False)


def _call(kept: Callable[[Any], Any], argument: bytes) -> Any:
    return kept(pickle.loads(argument))
