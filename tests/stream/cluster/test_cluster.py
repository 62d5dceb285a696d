"""Real dask processes, on loopback."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from distributed import Client
from reactivex import operators as ops

import cbmp
from cbmp import CbmpError, UsageError
from cbmp.genetic.evolution import Evolution
from cbmp.genetic.settings import GeneticSettings
from operators import Control, Frame, paint
from stream import source
from stream.cli.main import main
from stream.cluster import connection, film
from stream.cluster.connection import Cluster
from stream.cluster.film import painted_on_cluster
from stream.cluster.population import ClusterFarm
from tests.support import scenes
from tests.support.programs import eventually, ffmpeg, free_port

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Dask:
    def __init__(self, stack, folder):
        self._stack, self._folder, self.workers = stack, folder, []
        port = free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self.scheduler = self._start("scheduler", "--port", port)
        self.client = stack.enter_context(Client(self.address, timeout=90, set_as_default=False))

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        environment = {**os.environ, "PYTHONPATH": str(Path(cbmp.__file__).parents[1]), "TMPDIR": str(self._folder)}
        process = self._stack.enter_context(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))
        self._stack.callback(process.kill)
        return process

    def worker(self, *flags):
        self.workers.append(self._start("worker", self.address, "--nthreads", 1, "--no-nanny", *flags))
        return self.workers[-1]

    def two_workers(self):
        self.workers = [process for process in self.workers if process.poll() is None]
        while len(self.workers) < 2:
            self.worker()
        eventually(lambda: len(self.client.nthreads()) == 2, 90)
        return self.workers

    def kill(self, process):
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with ExitStack() as stack:
        yield Dask(stack, tmp_path_factory.mktemp("dask"))


@pytest.fixture(scope="module")
def three_shots(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "film.mkv"
    pictures = [picture for seed, count in enumerate([30, 1, 12]) for picture in scenes.pan(count, seed=seed)]
    raw = "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "320x180", "-i", "-", "-f", "lavfi", "-i", "sine=d=1.7"
    ffmpeg(*raw, "-pix_fmt", "yuv420p", "-c:v", "ffv1", path, input=b"".join(p.to_rgb().tobytes() for p in pictures))
    return path


def test_a_cluster_with_no_workers_or_no_scheduler_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "_DESERTED_S", 1)
    with ExitStack() as stack:
        empty = Dask(stack, tmp_path)
        with Cluster(empty.address) as cluster, pytest.raises(CbmpError, match="has no workers"):
            ClusterFarm(cluster)(None, [np.zeros(1)])
    monkeypatch.setattr(connection, "_CONNECT_S", 0.3)
    with pytest.raises(CbmpError, match="no scheduler answers"):
        Cluster(empty.address)


def test_a_worker_that_comes_back_at_its_address_is_another(dask):
    port, hired = free_port(), []
    with Cluster(dask.address) as cluster:
        cluster.staff(hired.append)
        address = f"tcp://127.0.0.1:{port}"
        process = dask.worker("--worker-port", port)
        first = eventually(lambda: cluster.workers.get(address), 90)
        kept = first.keep(pickle.dumps(abs))
        assert first.call(kept, pickle.dumps(-1)) == 1
        dask.kill(process)
        eventually(lambda: address not in cluster.workers)
        dask.worker("--worker-port", port)
        eventually(lambda: cluster.workers.get(address) in hired, 90)
        with pytest.raises(connection.Lost):
            first.call(kept, pickle.dumps(-1))


def test_a_frozen_or_killed_worker_changes_nothing_in_an_evolution(dask, monkeypatch):
    sent, keep = [], connection.Worker.keep
    monkeypatch.setattr(connection.Worker, "keep", lambda *arguments: sent.append(1) or keep(*arguments))
    rgb, settings = scenes.landscape(), GeneticSettings(population=8, skin=0, strokes=1000)
    local = Evolution(rgb, settings, seed=3)
    victim, _ = dask.two_workers()
    with Cluster(dask.address) as cluster:
        shared = Evolution(rgb, settings, seed=3, farm=ClusterFarm(cluster))
        for harm in (None, signal.SIGSTOP, None, signal.SIGKILL, None):
            if harm:
                victim.send_signal(harm)
            assert shared.step() == local.step()
    victim.wait()
    assert np.array_equal(shared.best.strokes, local.best.strokes)
    assert len(sent) == 2


@pytest.mark.parametrize("harmed", [False, True])
def test_a_film_is_painted_as_it_is_locally(dask, three_shots, harmed, monkeypatch, tmp_path):
    monkeypatch.setattr(film, "PART_BYTES", 200_000)
    monkeypatch.setattr(film, "SPOOL_BYTES", 600_000 if harmed else 1 << 30)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    expected = source(three_shots).pipe(paint(seed=2), ops.to_list()).run()
    workers, spooled = dask.two_workers(), []

    def watch(item):
        spooled.append(len(list(tmp_path.glob("cbmp-*/*"))))
        if harmed and len(spooled) == 10:  # both, so that one of them is in the middle of the shot
            for worker in workers:
                dask.kill(worker)
            dask.two_workers()

    shared = painted_on_cluster(source(three_shots), paint(seed=2), dask.address)
    items = shared.pipe(ops.do_action(watch), ops.to_list()).run()
    assert [(type(item), item.pts) for item in items] == [(type(item), item.pts) for item in expected]
    for item, twin in zip(items, expected, strict=True):
        assert (
            scenes.same(item.picture, twin.picture) if isinstance(item, Frame) else (item.samples == twin.samples).all()
        )
    assert items[0].origin.file == three_shots
    assert not harmed or max(spooled) <= 3
    eventually(lambda: not list(tmp_path.glob("cbmp-*")))


def test_the_command_writes_the_same_file_with_a_cluster(dask, three_shots, tmp_path):
    dask.two_workers()
    for name, flags in {"local.nut": [], "shared.nut": ["--cluster", dask.address]}.items():
        assert main(["paint", str(three_shots), "--duration", "0.4", "-o", str(tmp_path / name), *flags]) == 0
    assert (tmp_path / "local.nut").read_bytes() == (tmp_path / "shared.nut").read_bytes()


def test_a_live_source_or_control_is_refused(dask, three_shots):
    with pytest.raises(UsageError, match="not a Control"):
        painted_on_cluster(source(three_shots), paint(Control(cbmp.Style.named("oil"))), dask.address).run()
    with pytest.raises(UsageError, match="cannot be read twice"):
        painted_on_cluster(source(three_shots, live=True), paint(), dask.address).run()
