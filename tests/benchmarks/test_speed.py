import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import cbmp
import operators
import stream
from benchmarks.speed.cases import all_cases
from benchmarks.speed.media import GENERATED
from stream.cli import commands


def benchmark(*arguments):
    """The exit status, each row's cells by their heads, and the messages."""
    words = [sys.executable, "-m", "benchmarks", "--seconds", "0", *map(str, arguments)]
    done = subprocess.run(words, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    heads, _, *rows = ([cell.strip() for cell in line.split("|")] for line in done.stdout.splitlines())
    return done.returncode, [dict(zip(heads, row, strict=True)) for row in rows], done.stderr


def test_every_command_has_a_case():
    found = pkgutil.walk_packages(commands.__path__, prefix := f"{commands.__name__}.")
    names = [module.name.removeprefix(prefix).replace(".", " ") for module in found if not module.ispkg]
    assert {"paint", "train skin"} <= set(names)
    cases = [case.name for case in all_cases()]
    assert [name for name in names if not any(re.match(rf"cbmp {name}\b", case) for case in cases)] == []


def test_every_operator_and_class_has_a_case_and_no_case_names_what_is_gone():
    public = {name: getattr(package, name) for package in (cbmp, operators, stream) for name in package.__all__}
    wanted = {name for name, value in public.items() if inspect.isclass(value) or name in operators.__all__}
    timed = {name for case in all_cases() for name in [re.match(r"\w+", case.name)[0], *case.also.split()]}
    assert wanted - timed == set()
    assert timed - set(public) == {"cbmp"}


def test_cases_are_distinct_and_each_has_a_peer_and_inputs():
    cases = all_cases()
    assert len({case.name for case in cases}) == len(cases)
    assert all(case.peer and case.on and set(case.on) <= set(GENERATED) for case in cases)


def test_it_makes_its_own_inputs():
    status, rows, _ = benchmark("--case", "^cbmp --help|^read_picture|^spectrogram", "--size", "none|0.3MP|2s")
    assert (status, [row["Peer"] for row in rows]) == (0, ["bare Python", "stylization", "ffmpeg loop"])
    assert all(float(row[head]) > 0 for row in rows for head in ("CPU ms", "Wall ms", "Peak MB", "Times faster"))


def test_it_takes_a_folder_and_goes_on_past_a_broken_file(tmp_path, clip):
    (tmp_path / "broken.mp4").write_text("no video")
    (tmp_path / "notes.txt").write_text("passed over")
    (tmp_path / "my {clip}.MP4").symlink_to(clip)
    status, rows, messages = benchmark(tmp_path, "--case", "^hand_over|^spectrogram")
    assert [(row["Case"], row["Input"], row["For a"]) for row in rows] == [("hand_over", "my {clip}.MP4", "frame")]
    assert (status, messages.startswith("broken.mp4: ")) == (1, True)
