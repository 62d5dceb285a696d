"""What keeps to the clock: live painting, and the studio."""

import asyncio
import os
import shutil
import signal
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from benchmarks.speed.case import Case, Job, Turn
from benchmarks.speed.media import FULL_HD, HD, Sample, ffmpeg
from benchmarks.speed.peers import STYLIZATION
from benchmarks.speed.programs import CBMP, timing_server

_LIVE_S, _SETTLE_S, _WATCH_S = 10, 5, 5
_COUNT_FRAMES = """() => {
  window.shown = 0;
  const show = ImageBitmapRenderingContext.prototype.transferFromImageBitmap;
  ImageBitmapRenderingContext.prototype.transferFromImageBitmap = function (b) { shown++; show.call(this, b); };
}"""


def live_h264(sample: Sample, turn: Turn) -> None:
    """The input plays round and round at its own pace, as a camera would."""
    from reactivex import operators as ops

    from operators import paint
    from stream import run, source

    camera, efforts = turn.folder / "camera.mp4", []
    ffmpeg("-stream_loop", -1, "-i", sample.path, "-t", 0.5 if sample.brief else _LIVE_S, "-an", "-c", "copy", camera)
    painted = source(camera, live=True).pipe(paint(), ops.do_action(lambda frame: efforts.append(frame.effort)))
    with turn:
        progress = run(painted, to=turn.folder / "out.mp4")
    turn.over(len(efforts), "frame")
    turn.notes = {"{} painted": len(efforts), "{} dropped": progress.dropped, "done in {} s": turn.wall_s}
    turn.notes["{}% of detail shed"] = 100 * (1 - statistics.fmean(efforts))


def socket(link: str, timing: AbstractContextManager) -> int:
    import aiohttp

    async def count(stream: aiohttp.ClientWebSocketResponse, seconds: float) -> int:
        frames, end_s = 0, time.monotonic() + seconds
        while time.monotonic() < end_s:
            if not any((await stream.receive_bytes(timeout=120))[16:20]):  # a frame has no sample rate
                frames += 1
                await stream.send_str("")
        return frames

    async def watch() -> int:
        async with aiohttp.ClientSession() as session, session.ws_connect(link.replace("studio.html", "stream")) as ws:
            await count(ws, _SETTLE_S)
            with timing:
                return await count(ws, _WATCH_S)

    return asyncio.run(watch())


def chromium(link: str, timing: AbstractContextManager) -> int:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(link)
        page.wait_for_timeout(1000 * _SETTLE_S)
        page.evaluate(_COUNT_FRAMES)
        with timing:
            page.wait_for_timeout(1000 * _WATCH_S)
            return page.evaluate("shown")


def studio(client: Callable[[str, AbstractContextManager], int]) -> Job:
    """The server's cost for each frame that the client got."""

    def job(sample: Sample, turn: Turn) -> None:
        words = [*CBMP, "studio", sample.path, "--port", "0"]
        environment = os.environ | {"XDG_CONFIG_HOME": str(turn.folder)}  # where it keeps its secret
        with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, env=environment) as server:
            try:
                link = next(line.split()[-1] for line in server.stderr if line.startswith("Studio at"))
                turn.over(client(link, timing_server(server, turn)), "frame")
            finally:
                os.kill(server.pid, signal.SIGTERM)
                turn.peak_mb = os.wait4(server.pid, 0)[2].ru_maxrss / 1024
        turn.notes = {"{} fps": turn.count / turn.wall_s, "{} cores": turn.cpu_s / turn.wall_s}

    return job


_AS_A_COMMAND = {"peer": STYLIZATION, "environment": {}, "warms_up": False}
CASES = [
    Case("paint, live to H.264", live_h264, FULL_HD, STYLIZATION),
    Case("cbmp studio, to a WebSocket", studio(socket), ["360p busy", *HD, "4K busy"], **_AS_A_COMMAND),
    Case("cbmp studio, to Chromium", studio(chromium), HD, **_AS_A_COMMAND),
]
