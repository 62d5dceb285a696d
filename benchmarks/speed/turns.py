"""A case and its peer take turns, each in a process of its own."""

import multiprocessing
import os
import pickle
import resource
import time
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import NamedTuple

import cloudpickle

from benchmarks.speed.case import Case, Turn
from benchmarks.speed.media import Sample

KERNELS = Path(__file__).parent / "__pycache__" / "kernels"
"""The cases' own cache of compiled kernels, by which it can be seen that one has compiled."""
_PEER_RESTS = 4
"""A peer that takes seconds for a frame sits out for this many times as long."""

_PROCESSES = multiprocessing.get_context("forkserver")  # a spawned process would inherit this one's peak memory
_PROCESSES.set_forkserver_preload([])


class Result(NamedTuple):
    ours: Turn
    peer: Turn

    @property
    def times_faster(self) -> float:
        return self.peer.cpu_ms / self.ours.cpu_ms


class _JobPickler(cloudpickle.Pickler):
    """It sends a lambda with only the modules that it uses. Lazy ones are of a subclass that cloudpickle refuses."""

    def reducer_override(self, value: object) -> object:
        return (import_module, (value.__name__,)) if isinstance(value, ModuleType) else super().reducer_override(value)


class Player(ProcessPoolExecutor):
    """A fresh process for one case."""

    def __init__(self, case: Case, sample: Sample) -> None:
        super().__init__(1, _PROCESSES)
        self._case, self._sample, self._job = case, sample, BytesIO()
        _JobPickler(self._job).dump(case.job)
        self._last: Turn | None = None
        self._due_s = 0.0

    def warm_up(self) -> None:
        if self._case.warms_up:
            self._play(replace(self._sample, brief=True))

    def turn(self) -> Turn:
        return self._play(self._sample)

    def recent_turn(self) -> Turn:
        if time.monotonic() > self._due_s:
            self._last = self.turn()
            self._due_s = time.monotonic() + _PEER_RESTS * self._last.wall_s
        return self._last

    def _play(self, sample: Sample) -> Turn:
        environment = {"NUMBA_CACHE_DIR": str(KERNELS), **self._case.environment}
        return self.submit(_play, environment, self._job.getvalue(), sample).result()


def _play(environment: Mapping[str, str], job: bytes, sample: Sample) -> Turn:
    os.environ.update(environment)  # before the job's imports read it
    with TemporaryDirectory(dir=sample.decoded.parent) as folder:
        pickle.loads(job)(sample, turn := Turn(folder=Path(folder)))
    turn.peak_mb = turn.peak_mb or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024 - sample.held_mb
    return turn


class Contest(ExitStack):
    """Cases on one input. Their peers stay until it is left."""

    def __init__(self, sample: Sample, seconds: float) -> None:
        super().__init__()
        self._sample, self._seconds, self._peers = sample, seconds, dict[Case, Player]()

    def hold(self, case: Case) -> Result:
        """Compiling would count in the time or the memory, so a case that had to is run again."""
        compiled = _last_compiled()
        result = self._median(case)
        return result if _last_compiled() == compiled else self._median(case)

    def _median(self, case: Case) -> Result:
        """The pair of turns whose ratio is in the middle, with the peak of all."""
        if case.peer not in self._peers:
            self._peers[case.peer] = self.enter_context(Player(case.peer, self._sample))
            self._peers[case.peer].warm_up()
        results, spent_s = [], 0.0
        with Player(case, self._sample) as player:
            player.warm_up()
            while not results or spent_s < self._seconds:
                peer, began_s = self._peers[case.peer].recent_turn(), time.monotonic()
                results.append(Result(player.turn(), peer))
                spent_s += time.monotonic() - began_s
        middle = sorted(results, key=lambda result: result.times_faster)[(len(results) - 1) // 2]
        middle.ours.peak_mb = max(result.ours.peak_mb for result in results)
        return middle


def _last_compiled() -> float:
    return max((file.stat().st_mtime for file in KERNELS.rglob("*.*")), default=0)
