"""Timing, and the table that shows it."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass


@dataclass
class Watch:
    """Adds up the time that passes inside `with`, or from each `start` to its `stop`."""

    cpu_s: float = 0
    wall_s: float = 0

    def start(self, *_: object) -> None:
        self.cpu_s -= time.process_time()
        self.wall_s -= time.perf_counter()

    def stop(self, *_: object) -> None:
        self.wall_s += time.perf_counter()
        self.cpu_s += time.process_time()

    __enter__, __exit__ = start, stop


def cost_of(work: Callable[[], object], repeats: int = 3) -> Watch:
    """The least of several tries, since noise only ever adds."""
    watches = [Watch() for _ in range(repeats)]
    for watch in watches:
        with watch:
            work()
    return min(watches, key=lambda watch: watch.cpu_s)


def shown(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    return f"{cell:.2g}" if 0 < cell < 0.1 else f"{cell:.{0 if cell >= 100 else 1 if cell >= 5 else 2}f}"


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row at a time. Spaces after a head widen its column."""
    print("|", " | ".join(heads), "|")
    print("|", " | ".join("-" * len(head) for head in heads), "|")
    for row in rows:
        print(
            "|",
            " | ".join(shown(cell).ljust(len(head)) for cell, head in zip(row, heads, strict=True)),
            "|",
            flush=True,
        )
