"""Uses an installed cbmp as a stranger would: away from the checkout, and with no right to write to it."""

import asyncio
import os
import pkgutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from importlib import import_module, metadata
from pathlib import Path

import aiohttp
import av
import cv2
import numpy as np

CHECKOUT = Path(__file__).resolve().parents[1]
PACKAGES = [import_module(name) for name in ("cbmp", "operators", "stream")]
FOLDERS = [Path(package.__path__[0]) for package in PACKAGES]
BOUND = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
"""Makes permissions hold for root too."""
CBMP = [*BOUND, str(Path(sys.executable).with_name("cbmp"))]


@contextmanager
def read_only(*folders: Path) -> Iterator[None]:
    subprocess.run(["chmod", "-R", "a-w", *folders], check=True)
    try:
        assert subprocess.run([*BOUND, "touch", folders[0] / "probe"], capture_output=True).returncode
        yield
    finally:
        subprocess.run(["chmod", "-R", "u+w", *folders], check=True)


def cbmp(line: str) -> str:
    done = subprocess.run([*CBMP, *line.split()], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def decoded(name: str, **track: int) -> np.ndarray:
    with av.open(name) as container:
        return np.concatenate([frame.to_ndarray().ravel() for frame in container.decode(**track)])


async def visit(link: str) -> None:
    async with aiohttp.ClientSession(raise_for_status=True) as session:
        assert "studio.js" in await (await session.get(link)).text()
        async with session.ws_connect(link.replace("studio.html", "stream")) as socket:
            assert b"JFIF" in await socket.receive_bytes(timeout=120)


def check(home: Path) -> None:
    assert metadata.version("cbmp") in cbmp("--version")
    cv2.imwrite("photo.png", np.random.default_rng(0).integers(0, 256, (90, 160, 3), np.uint8))
    assert "Compiling" in cbmp("paint photo.png -o painted.png")
    assert "Compiling" not in cbmp("demo --duration 1 -o demo.mkv")  # although a photograph needs no motion
    assert decoded("demo.mkv", video=0).std() > 10
    cbmp("texture demo.mkv --duration 2 -o texture.flac")
    assert decoded("texture.flac", audio=0).any()
    with read_only(home):
        assert "Compiling" not in cbmp("paint demo.mkv --duration 0.3 --style watercolor -o painted.mkv")
        assert decoded("painted.mkv", video=0).std() > 10
        with subprocess.Popen([*CBMP, "studio", "--port", "0"], stderr=subprocess.PIPE, text=True) as studio:
            try:
                asyncio.run(visit(next(line.split()[-1] for line in studio.stderr if line.startswith("Studio at"))))
            finally:
                studio.terminate()
        assert studio.returncode == 0


assert all(folder.is_relative_to(sys.prefix) for folder in FOLDERS), "install it, and not as editable"
for package in PACKAGES:  # no module needs an extra in order to be imported
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
for folder in FOLDERS:  # every model, style and page is there
    for path in (CHECKOUT / folder.name).rglob("*.*"):
        assert "__pycache__" in path.parts or (folder.parent / path.relative_to(CHECKOUT)).exists(), path

with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as work, chdir(work), read_only(*FOLDERS):
    for name in [name for name in os.environ if name.startswith(("XDG_", "NUMBA_", "PYTHONPATH"))]:
        del os.environ[name]
    os.environ["HOME"] = home
    check(Path(home))
print("The installed package works.")
