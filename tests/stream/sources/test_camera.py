"""No camera is at hand, so FFmpeg's drivers are stood in for, each answering as its source code does."""

import ctypes
import io
import itertools
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pytest
import reactivex
from av.device import DeviceInfo
from reactivex import operators as ops

from cbmp import CbmpError, Picture
from operators import Origin
from stream import Framing, camera, run
from stream.sources import camera as module
from stream.sources.decoding import decode
from stream.sources.video import VideoTrack
from tests.support import scenes
from tests.support.collector import Collector, running
from tests.support.programs import eventually


@pytest.fixture
def rig(monkeypatch):
    """`modes` maps (size, compressed) to frames a second. Each opening gives 0.2 s, and then fails."""
    rig = SimpleNamespace(driver="video4linux2", names={"/dev/video0": "Desk"}, modes={}, opened=[])
    real_open = av.open

    def open_(url, _, driver, options):
        assert options.keys() <= {"video_size", "framerate", *["input_format"] * (driver == "video4linux2")}
        size, compressed = options.get("video_size"), options.get("input_format") == "mjpeg"
        if driver == "video4linux2":
            if (size, compressed) not in rig.modes:
                size = next((found for found, kind in rig.modes if kind == compressed), None)
            fps = rig.modes.get((size, compressed))
        else:  # these take any format that has the size and the rate
            rates = [fps for (found, _), fps in rig.modes.items() if found == size]
            fps = next((fps for fps in rates if str(fps) == options.get("framerate")), None)
        if not fps:
            raise av.ArgumentError(22, "Invalid argument")
        rig.opened.append((url, size, fps))
        return real_open(f"testsrc={size}:{fps}:0.2", "r", "lavfi")

    monkeypatch.setattr(av, "open", open_)
    monkeypatch.setattr(module, "_driver", lambda: rig.driver)
    listed = lambda _: [DeviceInfo(name, text, False, ["video"]) for name, text in rig.names.items()]  # noqa: E731
    monkeypatch.setattr(module, "enumerate_input_devices", listed)
    return rig


@pytest.mark.parametrize(
    ("driver", "modes", "expected"),
    [
        ("video4linux2", {("1280x720", False): 10, ("1280x720", True): 30}, ("/dev/video0", "1280x720", 30)),
        ("video4linux2", {("1280x720", False): 10, ("640x480", False): 30}, ("/dev/video0", "640x480", 30)),
        ("video4linux2", {("1280x720", False): 10, ("640x480", False): 15}, ("/dev/video0", "640x480", 15)),
        ("dshow", {("1280x720", False): 10, ("960x540", True): 30}, ("video=/dev/video0", "960x540", 30)),
        ("avfoundation", {("1920x1080", False): 25}, ("/dev/video0:none", "1920x1080", 25)),
    ],
)
def test_the_nearest_mode_with_the_full_rate_is_chosen(rig, driver, modes, expected):
    rig.driver, rig.modes = driver, modes
    frame = camera(framing=Framing((1280, 720))).pipe(ops.first()).run()
    assert (rig.opened[-1], frame.picture.size) == (expected, (1280, 720))


def test_an_unplugged_camera_is_waited_for_and_no_other_is_used(rig, caplog):
    rig.names, rig.modes = {"/dev/video0": "Desk", "/dev/video2": "Private"}, {("320x240", True): 30}
    with running(camera(), to=(out := Collector())):
        eventually(lambda: out.frames)
        rig.names = {"/dev/video2": "Private"}
        count = len(out.frames)
        eventually(lambda: len(out.frames) > count + 20)
        rig.names, rig.modes = {"/dev/video2": "Private", "/dev/video4": "Desk"}, {("160x120", True): 30}
        eventually(lambda: rig.opened[-1][0] == "/dev/video4" and out.frames[-1].picture is not out.frames[-2].picture)
    assert {url for url, _, _ in rig.opened} == {"/dev/video0", "/dev/video4"}
    assert {frame.picture.size for frame in out.frames} == {(320, 240)}
    assert all(a.start_s < b.start_s for a, b in itertools.pairwise(out.frames))
    assert sum("trying until" in message for message in caplog.messages) == 1


def test_a_second_camera_of_one_make_is_not_its_twins_metadata(rig):
    rig.names, rig.modes = {f"/dev/video{number}": "Desk" for number in range(4)}, {("320x240", True): 30}
    camera("1").pipe(ops.take(10)).run()  # more than one opening gives
    assert [url for url, _, _ in rig.opened[:2]] == ["/dev/video2"] * 2


def test_a_macs_screen_is_never_taken_for_its_camera(rig, caplog):
    rig.driver, rig.modes = "avfoundation", {("1280x720", False): 30}
    rig.names = {"0": "FaceTime", "1": "Capture screen 0"}
    with running(camera("0"), to=(out := Collector())):
        eventually(lambda: out.frames)
        rig.names = {"0": "Capture screen 0"}
        count = len(out.frames)
        eventually(lambda: len(out.frames) > count + 20 and out.frames[-1].picture is out.frames[-20].picture)
    with pytest.raises(CbmpError, match="no such device; plug one in"):
        camera().run()


def test_frames_outlive_the_memory_of_v4l2():
    with av.open(io.BytesIO(bytes([200]) * 4608), "r", "rawvideo", {"video_size": "64x48"}) as raw:
        lent, video = next(raw.demux()), raw.streams.video[0]
        device = SimpleNamespace(format=av.ContainerFormat(module._V4L2), streams=[video], demux=lambda _: [lent])
        (frame,) = decode(device, {0: VideoTrack(video, 0, Framing(), Origin())}, None)
        ctypes.memset(lent.buffer_ptr, 0, lent.size)
    assert (frame.picture.y == 200).all()


def test_a_camera_that_was_never_there_lists_those_that_are(rig):
    with pytest.raises(CbmpError, match="camera:door: no such device; use one of Desk"):
        camera("door").run()


def test_a_virtual_camera_gets_whole_bt601_frames(monkeypatch, tmp_path):
    real_open, formats = av.open, []
    monkeypatch.setattr(Path, "is_char_device", lambda _: True)
    monkeypatch.setattr(av, "open", lambda *given: formats.append(given) or real_open(tmp_path / "a", "w", "rawvideo"))
    orange = np.full((720, 64, 3), (200, 60, 30), np.uint8)
    run(reactivex.from_iterable(scenes.frames([Picture.from_rgb(orange)])), to="/dev/video9")
    assert formats == [("/dev/video9", "w", "v4l2")]
    assert av.ContainerFormat("v4l2", "w").is_output
    sent = np.fromfile(tmp_path / "a", np.uint8).reshape(6, -1).mean(1)[3:]
    np.testing.assert_allclose(sent, [plane.mean() for plane in Picture.from_rgb(orange[:2]).planes], atol=2)
