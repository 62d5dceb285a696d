"""Each run is a new process, with a copy of the real cbmp.kernels and three small modules beside it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cbmp.kernels

MODULES = {
    "__init__.py": "",
    "numbers.py": "FACTOR = 2",
    "parts/__init__.py": "",
    "parts/scaling.py": """
from cbmp.kernels.jit import helper
from cbmp.numbers import FACTOR
scaled = helper(lambda x: FACTOR * x)
""",
    "top.py": """
from cbmp.kernels.jit import kernel
from cbmp.parts import scaling
@kernel
def answer(x):
    return scaling.scaled(x)
""",
}
PROGRAM = "import logging; logging.basicConfig(level='INFO'); from cbmp.top import answer; print(answer(10))"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "cbmp"
    shutil.copytree(Path(cbmp.kernels.__file__).parent, folder / "kernels", ignore=shutil.ignore_patterns("__py*"))
    (folder / "parts").mkdir()
    for name, text in MODULES.items():
        (folder / name).write_text(text)
    return folder


def run(package, **settings):
    """The answer, whether it was compiled, and whether that was kept."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "XDG_"))}
    env |= {"HOME": str(package.parent / "home"), **settings}
    command = [sys.executable, "-B", "-c", PROGRAM]
    done = subprocess.run(command, cwd=package.parent, env=env, capture_output=True, text=True, check=True)
    return int(done.stdout), "Compiling" in done.stderr, "cannot be kept" not in done.stderr


def test_code_is_used_again_only_for_the_same_source_and_processor(package):
    assert run(package) == (20, True, True)
    assert run(package, NUMBA_CPU_NAME="generic") == (20, True, True)
    assert run(package) == (20, False, True)

    (package / "numbers.py").write_text("FACTOR = 3")  # a bare number, two imports away
    assert run(package) == (30, True, True)
    (entry,) = package.glob("__pycache__/*")  # the old ones have gone

    entry.write_bytes(entry.read_bytes()[:100])
    assert run(package) == (30, True, True)


def test_the_users_folder_stands_in_for_the_packages_and_neither_is_needed(package):
    (package / "__pycache__").touch()  # a file in the way stops even root
    (home := package.parent / "home").touch()
    assert run(package) == (20, True, False)
    home.unlink()
    assert run(package) == (20, True, True)
    assert run(package) == (20, False, True)
