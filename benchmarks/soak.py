"""Live painting with endless sound, while things break: python -m benchmarks.soak [SECONDS] [VIDEO]

A camera and a microphone are played over loopback TCP, with clocks 200 ppm apart. The show goes to nginx by RTMP, to
the speakers of a PulseAudio and to a recording in segments. It needs Linux, and the packages in .ci/run.
"""

import itertools
import multiprocessing
import os
import socket
import statistics
import struct
import sys
import tempfile
import threading
import time
import weakref
from array import array
from collections import deque
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import reactivex
from reactivex import operators as ops

import operators
import stream
from benchmarks.measure import table
from operators import Frame
from stream.cli.start_up import load_painter
from tests.support import scenes
from tests.support.rtmp_server import RtmpServer
from tests.support.sound_server import SoundServer

SIZE, FPS, RATE, BLOCK = (1280, 720), 30, 48000, 480
DRIFT = 200e-6
CLICK_EVERY_S = 2
"""The microphone hears a click whenever the machine's clock is at a multiple of this."""


class Device(threading.Thread):
    """Sends NUT to whoever connects. What it sees or hears while stalled is lost."""

    def __init__(self):
        super().__init__(daemon=True)
        self._server = socket.create_server(("127.0.0.1", 0))
        self.url = f"tcp://127.0.0.1:{self._server.getsockname()[1]}"
        self.plugged, self.stalled = True, False

    def run(self):
        options = {"flush_packets": "1", "write_index": "0"}
        while True:
            with suppress(OSError, av.FFmpegError), self._server.accept()[0] as peer, peer.makefile("wb", 0) as pipe:
                if self.plugged:
                    peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    with av.open(pipe, "w", "nut", container_options=options, buffer_size=1 << 21) as container:
                        self.send(container)

    def ticks(self, period_s):
        """The number and the true time of each."""
        began_s = time.monotonic()
        for number in itertools.count():
            time.sleep(max(0, began_s + number * period_s - time.monotonic()))
            if not self.plugged:
                return
            if not self.stalled:
                yield number, began_s + number * period_s


class Camera(Device):
    def __init__(self, video):
        super().__init__()
        film = stream.source(video, framing=stream.Framing(SIZE)) if video else stream.demo_video(SIZE)
        frames = film.pipe(ops.filter(lambda item: isinstance(item, Frame)), ops.take(90), ops.to_list()).run()
        planes = [np.concatenate([plane.ravel() for plane in frame.picture.planes]) for frame in frames]
        self._pictures = planes + planes[-2:0:-1]

    def send(self, container):
        video = container.add_stream("rawvideo", FPS, width=SIZE[0], height=SIZE[1], pix_fmt="yuv420p")
        for number, taken_s in self.ticks(1 / FPS / (1 + DRIFT)):
            picture = self._pictures[number % len(self._pictures)]
            struct.pack_into("dd", picture, 0, taken_s, time.monotonic())  # in its first pixels
            packet = av.Packet(picture)
            packet.stream, packet.time_base, packet.pts, packet.dts = video, Fraction(1, FPS), number, number
            packet.is_keyframe = True
            container.mux(packet)


class Microphone(Device):
    def send(self, container):
        audio = container.add_stream("pcm_f32le", RATE, layout="mono")
        for number, end_s in self.ticks(BLOCK / RATE):
            times_s = end_s + np.arange(-BLOCK, 0) / RATE
            block = av.AudioFrame.from_ndarray(np.float32(0.8) * (times_s % CLICK_EVERY_S < 0.002)[None], "flt", "mono")
            block.sample_rate, block.pts = RATE, number * BLOCK
            container.mux(audio.encode(block))


class Probe(stream.Sink):
    """An output that notes how long each frame took, and how far each click is from the picture of that moment."""

    name, paced = "probe", True

    def __init__(self):
        self.latencies_s, self.efforts, self.skews_s = array("f"), array("f"), array("f")
        self._entered, self._painted = deque(), weakref.WeakKeyDictionary()
        self._shown, self._click_s = (-np.inf, 0), -np.inf

    def before(self, item):
        if isinstance(item, Frame):
            self._entered.append(struct.unpack("dd", item.picture.y[0, :16].tobytes()))

    def after(self, item):
        if isinstance(item, Frame):
            self._painted[item.picture] = self._entered.popleft()

    def write(self, item):
        if not isinstance(item, Frame):
            loud = np.flatnonzero(item.samples[:, 0] > 0.5)
            if len(loud) and (click_s := item.start_s + loud[0] / item.rate) > self._click_s + 0.1:
                self._click_s, (shown_s, taken_s) = click_s, self._shown
                if abs(click_s - shown_s) < 0.25:  # or the picture is being held
                    half_s = CLICK_EVERY_S / 2
                    self.skews_s.append((taken_s + click_s - shown_s + half_s) % CLICK_EVERY_S - half_s)
        elif times_s := self._painted.pop(item.picture, None):
            self._shown = item.start_s, times_s[0]
            self.latencies_s.append(time.monotonic() - times_s[1])
            self.efforts.append(item.effort)


class Sluggard(stream.Sink):
    name, paced = "a slow output", True

    def __init__(self, slow):
        self._slow = slow

    def write(self, item):
        while self._slow.is_set():
            time.sleep(0.1)


def show(camera, microphone, outputs, environment, slow, started, stop, results):
    """The process under test."""
    os.environ.update(environment)
    load_painter()  # as the command does
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # ALSA's chatter
    sys.stderr = sys.stdout
    stream.run(stream.demo_video(SIZE).pipe(operators.paint()), to=Sluggard(slow), duration_s=0.5)  # compiles
    probe, rain = Probe(), reactivex.from_iterable(scenes.blocks(0.3 * scenes.rain(20, RATE), RATE))
    progress = stream.run(
        stream.source(microphone),
        stream.source(camera).pipe(ops.do_action(probe.before), operators.paint(), ops.do_action(probe.after)),
        rain.pipe(operators.texture()),
        to=[*outputs, probe, Sluggard(slow)],
        segment_s=60,
        on_progress=lambda _: started.set(),
        stop=stop,
    )
    results.put((progress, *map(np.array, (probe.latencies_s, probe.efforts, probe.skews_s))))


def levels(pid, seconds):
    """Memory in MB, threads and open files: the medians over some seconds."""
    samples = []
    for _ in range(20):
        time.sleep(seconds / 20)
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        counts = (len(list(Path(f"/proc/{pid}/{kind}").iterdir())) for kind in ("task", "fd"))
        samples.append((pages * os.sysconf("SC_PAGE_SIZE") / 1e6, *counts))
    return [statistics.median_low(column) for column in zip(*samples, strict=True)]


def flag(device, name, value):
    return lambda: setattr(device, name, value), lambda: setattr(device, name, not value)


def soak(seconds, video, folder):
    camera, microphone, rtmp, sound = Camera(video), Microphone(), RtmpServer(folder, False), SoundServer(folder)
    context = multiprocessing.get_context("spawn")
    slow, started, stop, results = context.Event(), context.Event(), context.Event(), context.Queue()
    faults = [
        flag(camera, "plugged", False),
        (rtmp.stop, rtmp.start),
        flag(microphone, "plugged", False),
        (sound.stop, sound.start),
        flag(camera, "stalled", True),
        (slow.set, slow.clear),
    ]
    rounds = max(2, round(seconds / 150))
    turn_s = seconds / rounds / (len(faults) + 1)
    outputs = rtmp.url, "speakers", folder / "sound.flac"
    arguments = camera.url, microphone.url, outputs, sound.env, slow, started, stop, results
    process = context.Process(target=show, args=arguments, daemon=True)
    for part in camera, microphone, rtmp, sound, process:
        part.start()
    try:
        while not started.wait(1):
            assert process.is_alive()
        history = []
        for _ in range(rounds):
            for break_, mend in faults:
                assert process.is_alive(), "the show has ended"
                break_()
                time.sleep(turn_s * 0.3)
                mend()
                time.sleep(turn_s * 0.7)
            history.append(levels(process.pid, turn_s))
        stop.set()
        return history, rounds * len(faults), *results.get(timeout=30)
    finally:
        process.kill()
        rtmp.stop()
        sound.stop()


def main(seconds="1800", video=None):
    with tempfile.TemporaryDirectory() as folder:
        history, faults, progress, latencies_s, efforts, skews_s = soak(float(seconds), video, Path(folder))
    (memory, threads, files), first_mb, last_mb = zip(*history, strict=True), history[0][0], history[-1][0]
    median_ms, late_ms = np.percentile(1000 * latencies_s, [50, 99])
    table(
        ["Figure", "Measured", "Target"],
        [
            ["Length, and faults", f"{progress.time_s:.0f} s, {faults}", ""],
            ["Memory growth after the first round of faults", f"{last_mb / first_mb - 1:.1%}", "under 5%"],
            ["Memory after each round, MB", " ".join(f"{mb:.0f}" for mb in memory), ""],
            ["Threads after each round", " ".join(map(str, threads)), "level"],
            ["Open files after each round", " ".join(map(str, files)), "level"],
            [f"Sound from picture, worst of {len(skews_s)} clicks, ms", float(1000 * abs(skews_s).max()), "under 40"],
            ["Frame in to frame out, 99th percentile, ms", float(late_ms), "under 50"],
            ["Frame in to frame out, median, ms", float(median_ms), ""],
            ["Frames painted, and mean effort", f"{len(efforts)}, {efforts.mean():.2f}", ""],
        ],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
