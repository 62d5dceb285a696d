import os
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import CBMP, ffmpeg, free_port

expect.set_options(timeout=60_000)


class StudioProcess:
    def __init__(self, home):
        self.home, self.port = home, free_port()
        (home / "tmp").mkdir()
        (home / "grey.toml").write_text("palette.saturation = 0")

    def start(self):
        places = {"HOME": self.home, "XDG_CONFIG_HOME": self.home / "config", "TMPDIR": self.home / "tmp"}
        env = os.environ | {name: str(path) for name, path in places.items()}
        command = [*CBMP, "studio", "--port", str(self.port), "--style", self.home / "grey.toml"]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env)
        self.link = next(line.split()[-1] for line in self.process.stderr if line.startswith("Studio at"))
        self.base = self.link.removesuffix("studio.html")

    def stop(self):
        self.process.terminate()
        messages = self.process.communicate(timeout=30)[1]
        assert self.process.returncode == 0
        assert "Traceback" not in messages

    def uploads(self):
        return list(self.home.glob("tmp/cbmp-studio-*/*"))


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    studio = StudioProcess(tmp_path_factory.mktemp("home"))
    studio.start()
    yield studio
    studio.stop()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Its camera sees green on the left and red on the right."""
    scene = "color=0x30a040:320x180:10:1,drawbox=160:0:160:180:0xc04030:fill"
    ffmpeg("-f", "lavfi", "-i", scene, "-pix_fmt", "yuv420p", camera := tmp_path_factory.mktemp("camera") / "a.y4m")
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={camera}"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def page(studio, browser):
    with browser.new_context(viewport={"width": 960, "height": 720}) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.set_default_timeout(60_000)
        page.goto(studio.link)
        expect(page.get_by_role("button", name="oil")).to_be_visible()
        yield page
        assert not errors
