"""Timing another program."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import psutil

from benchmarks.speed.case import Turn

CBMP = [sys.executable, "-m", "stream"]
_HEADER_BYTES = 4096
"""Output past this is picture or sound."""


def time_program(words: Sequence[object], turn: Turn, *, streaming: bool = False, status: int = 0) -> None:
    """Run it, and read its output as fast as it comes. If it is `streaming`, start-up is left out."""
    began_s, buffer, messages = time.perf_counter(), bytearray(1 << 20), turn.folder / "messages"
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "bufsize": 0}
    with messages.open("w") as log, subprocess.Popen(list(map(str, words)), stderr=log, **pipes) as process:
        read = 0
        while read < _HEADER_BYTES and (count := process.stdout.readinto(buffer)):
            read += count
        first_s, start_up_cpu_s = time.perf_counter(), _cpu_s(process)
        while process.stdout.readinto(buffer):
            pass
        ended_s = time.perf_counter()
        _, ending, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ending) != status:
        raise RuntimeError(f"exit status {os.waitstatus_to_exitcode(ending)}: {messages.read_text().strip()}")
    turn.cpu_s, turn.wall_s = usage.ru_utime + usage.ru_stime, time.perf_counter() - began_s
    turn.peak_mb = usage.ru_maxrss / 1024
    if read >= _HEADER_BYTES:
        turn.notes["first output in {} s"] = first_s - began_s
    if streaming:
        turn.cpu_s, turn.wall_s = turn.cpu_s - start_up_cpu_s, ended_s - first_s


@contextmanager
def timing_server(server: subprocess.Popen, turn: Turn) -> Iterator[None]:
    """As `with turn`, for a program that is already running."""
    cpu_s = _cpu_s(server)
    with turn:
        yield
    turn.cpu_s = _cpu_s(server) - cpu_s


def _cpu_s(process: subprocess.Popen) -> float:
    return sum(psutil.Process(process.pid).cpu_times()[:4])  # its own, and that of children which have ended
