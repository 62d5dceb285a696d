"""What a case is, and what one turn of it gives."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from benchmarks.measure import Watch
from benchmarks.speed.media import GENERATED, Medium, Sample

ONE_THREAD = {"OPENCV_FOR_THREADS_NUM": "1"}


@dataclass(kw_only=True)
class Turn(Watch):
    """A job does its timed part inside `with turn.over(...)`, and may write in `folder`."""

    folder: Path
    count: float = 1
    unit: str = "run"
    peak_mb: float = 0
    """Set by a job that times another process."""
    notes: dict[str, float] = field(default_factory=dict)
    """Each text has a {} for its figure."""

    def over(self, count: float, unit: str) -> Self:
        self.count, self.unit = count, unit
        return self

    @property
    def cpu_ms(self) -> float:
        return 1000 * self.cpu_s / self.count

    @property
    def wall_ms(self) -> float:
        return 1000 * self.wall_s / self.count


Job = Callable[[Sample, Turn], None]


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    """It begins with the command or the public name that it times."""
    job: Job
    on: Sequence[str] = ()
    """The names of its generated inputs. It takes any of the user's that is of the same kind."""
    peer: Case | None = None
    """A peer is a case too, and has none itself."""
    also: str = ""
    """Other public names that it times, such as the class of its result."""
    environment: Mapping[str, str] = field(default_factory=ONE_THREAD.copy)
    warms_up: bool = True

    def takes(self, medium: Medium) -> bool:
        if medium.recipe is None:
            return medium.kind in {GENERATED[name].kind for name in self.on}
        return medium.name in self.on


def once(work: Callable[[Sample, Path], object]) -> Job:
    """A job that is timed whole, for each frame, picture or minute of its input. `work` may write in the folder."""

    def job(sample: Sample, turn: Turn) -> None:
        with turn.over(sample.count, sample.unit):
            work(sample, turn.folder)

    return job
