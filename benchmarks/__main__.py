"""Time every command, operator and public class, and the studio, each beside a peer."""

import re
import sys
from collections.abc import Iterator
from compileall import compile_dir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from cyclopts import App, Parameter

from benchmarks.measure import shown, table
from benchmarks.speed.case import Case
from benchmarks.speed.cases import all_cases
from benchmarks.speed.media import GENERATED, Medium, found_in
from benchmarks.speed.turns import Contest, Result

app = App(name="python -m benchmarks", help=__doc__)

_HEADS = ["Case".ljust(36), "Input".ljust(12), "For a".ljust(7), "CPU ms", "Wall ms", "Peak MB", "Peer".ljust(12)]
_HEADS += ["Its CPU ms", "Times faster", "Notes"]


@app.default
def main(
    *media: Path,
    case: str = "",
    size: str = "",
    seconds: float = 0.5,
    only_list: Annotated[bool, Parameter("--list", negative=())] = False,
) -> None:
    """
    Parameters
    ----------
    media
        Videos, photographs, recordings or folders of them, to take the place of the generated inputs.
    case
        Only the cases whose names match this regular expression.
    size
        Only the inputs whose names match this one, such as 720p, busy, 12MP or 10min.
    seconds
        Each case takes turns with its peer until it has had this long. More gives steadier figures.
    only_list
        Show what would be run.
    """
    cases = [one for one in all_cases() if re.search(case, one.name)]
    plan = [
        (medium, chosen)
        for medium in (found_in(media) if media else GENERATED.values())
        if re.search(size, medium.name) and (chosen := [one for one in cases if one.takes(medium)])
    ]
    if not plan:
        sys.exit("No case fits these inputs and filters; --list alone shows them all")
    if only_list:
        return table(_HEADS[:2], ([one.name, medium.name] for medium, chosen in plan for one in chosen))
    for package in "cbmp", "operators", "stream":  # as installing does, or it would count in each start
        compile_dir(Path(__file__).parents[1] / package, quiet=1)
    failures: list[str] = []
    table(_HEADS, (row for medium, chosen in plan for row in _rows(medium, chosen, seconds, failures)))
    if failures:
        sys.exit("\n".join(failures))


def _rows(medium: Medium, cases: list[Case], seconds: float, failures: list[str]) -> Iterator[list[object]]:
    """One input at a time is on the disk. A failure costs only its own rows."""
    with TemporaryDirectory(prefix="cbmp-benchmarks-") as folder:
        try:
            sample = medium.prepare(Path(folder))
        except Exception as error:
            failures.append(f"{medium.name}: {error}")
            return
        with Contest(sample, seconds) as contest:
            for case in cases:
                try:
                    yield [case.name, medium.name, *_cells(case, contest.hold(case))]
                except Exception as error:
                    failures.append(f"{case.name}, on {medium.name}: {type(error).__name__}: {error}")
                    yield [case.name, medium.name, *[""] * (len(_HEADS) - 3), "failed"]


def _cells(case: Case, result: Result) -> list[object]:
    ours, notes = result.ours, ", ".join(text.format(shown(value)) for text, value in result.ours.notes.items())
    costs = ours.cpu_ms, ours.wall_ms, ours.peak_mb
    return [ours.unit, *costs, case.peer.name, result.peer.cpu_ms, result.times_faster, notes]


if __name__ == "__main__":
    app()
