"""Progress on standard error: a bar where the end is known, and frames a second and drops."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

import rich.progress
from rich.console import Console

from stream import Progress

_LOG_EVERY_S = 60
_RATE_TICKS = 20


@contextmanager
def progress_line(quiet: bool) -> Iterator[Callable[[Progress], None] | None]:
    """On a terminal one line is redrawn. A log gets a line each minute, and one at the end."""
    if quiet:
        yield None
        return
    console = Console(stderr=True)
    columns = rich.progress.BarColumn(), rich.progress.TaskProgressColumn(), rich.progress.TimeRemainingColumn()
    display = rich.progress.Progress(
        *columns, "{task.description}", console=console, auto_refresh=False, transient=True, redirect_stdout=False
    )
    task, recent = display.add_task("", total=None), deque[tuple[float, int]](maxlen=_RATE_TICKS)
    logged_s, line = time.monotonic(), ""

    def report(progress: Progress) -> None:
        nonlocal logged_s, line
        now_s = time.monotonic()
        recent.append((now_s, progress.frames))
        line = str(timedelta(seconds=round(progress.time_s)))
        if progress.frames:
            line += f", {progress.frames} frame{'s' * (progress.frames > 1)}"
            if now_s > recent[0][0] and progress.frames > 1:
                line += f", {(progress.frames - recent[0][1]) / (now_s - recent[0][0]):.1f} fps"
            if progress.paced:
                line += f", {progress.dropped} dropped"
        if console.is_terminal:
            display.start()
            display.update(task, completed=progress.time_s, total=progress.total_s, description=line, refresh=True)
        elif now_s - logged_s > _LOG_EVERY_S:
            logged_s = now_s
            console.out(line, highlight=False)

    ended_well = True
    try:
        yield report
    except Exception:
        ended_well = False
        raise
    finally:
        if console.is_terminal:
            display.stop()
        if ended_well and line:
            console.out(line, highlight=False)
