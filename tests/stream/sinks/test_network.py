import socket
import threading
import time
from contextlib import suppress
from fractions import Fraction

import numpy as np
import psutil
import pytest
import reactivex
from reactivex import operators as ops

from cbmp import CbmpError
from operators import Block, Frame
from stream import Encoding, Tracks, run, source
from stream.media.names import shown
from stream.sinks import url
from tests.support import scenes
from tests.support.collector import Collector, running
from tests.support.programs import FFMPEG, eventually, frame_times, free_port, probe, read_sound, track


def noise(count, size=(160, 90)):
    levels = np.random.default_rng(0).integers(256, size=(count, size[1], size[0], 3), dtype=np.uint8)
    return list(map(scenes.Picture.from_rgb, levels))


def endless_film():
    pictures, origin = noise(5), scenes.Origin(has_picture=True, endless=True)
    return reactivex.range(10**6).pipe(ops.map(lambda n: Frame(pictures[n % 5], n, Fraction(1, 25), 1, origin)))


def test_rtmp_is_as_services_ask(rtmp_server):
    """The film has no sound, uneven timestamps and more detail than the bitrate holds."""
    frames = [frame for frame in scenes.frames(noise(110)) if frame.pts % 7 != 3]
    sink = url.Url(rtmp_server.url, Encoding(bitrate=500_000))
    sink.open(Tracks(frames[0], None))
    for frame in frames:
        sink.write(frame)
    sink.close(False)
    out = rtmp_server.recording
    eventually(lambda: len(frame_times(out)) >= 109, 5)
    video, audio = track(out, "video"), track(out, "audio")
    assert (video["codec_name"], video["pix_fmt"], video["has_b_frames"]) == ("h264", "yuv420p", 0)
    assert (audio["codec_name"], audio["channels"], audio["sample_rate"]) == ("aac", 2, "48000")
    assert np.diff(frame_times(out)) == pytest.approx(0.04, abs=0.002)
    packets = probe(out, "packet=flags,size", "-select_streams", "v")
    assert [n for n, packet in enumerate(packets) if "K" in packet["flags"]] == [0, 50, 100]
    assert 8 * sum(int(packet["size"]) for packet in packets) < 500_000 * (4.4 + 1)
    assert len(sound := read_sound(out)) > 4.2 * 48000
    assert not sound.any()


def test_a_server_that_restarts_is_found_again_while_the_rest_goes_on(rtmp_server, caplog):
    with running(endless_film(), to=[rtmp_server.url, out := Collector()]):
        eventually(lambda: rtmp_server.recorded_bytes() > 5000)
        rtmp_server.stop()
        eventually(lambda: caplog.messages)
        count = len(out.frames)
        eventually(lambda: len(out.frames) > count + 10)
        rtmp_server.start()
        eventually(lambda: len(caplog.messages) > 1)
    lost, back = caplog.messages
    assert (lost.endswith("trying until it is back"), back.endswith("/...: is back")) == (True, True)
    assert "secret" not in caplog.text
    assert frame_times(rtmp_server.recording)[0] < 0.5
    assert track(rtmp_server.recording, "audio")


def test_flv_connects_anew_before_its_clock_runs_out(rtmp_server):
    first = round(url._LONGEST_FLV_S * 25) - 10
    frames = [Frame(picture, first + n, Fraction(1, 25)) for n, picture in enumerate(noise(40))]
    sink = url.Url(rtmp_server.url, Encoding())
    sink.open(Tracks(frames[0], None))
    for frame in frames:
        sink.write(frame)
    sink.close(False)
    eventually(lambda: len(frame_times(rtmp_server.recording)) >= 29, 5)
    assert frame_times(rtmp_server.recording)[-1] == pytest.approx(1.2, abs=0.1)


def test_a_server_that_was_never_there_fails_at_once(clip, tmp_path):
    with pytest.raises(CbmpError, match="connection refused"):
        run(source(clip), to=[f"rtmp://127.0.0.1:{free_port()}/live/key", tmp_path / "a.mp4"])
    assert not list(tmp_path.iterdir())


def test_a_stalled_output_holds_up_no_other():
    class Stalled(Collector):
        paced, freed = True, threading.Event()

        def write(self, item):
            self.freed.wait()

    origin = scenes.Origin(live=True, epoch_s=time.monotonic())
    sound = reactivex.range(500).pipe(ops.map(lambda n: Block(np.zeros((160, 1), np.float32), 160 * n, 8000, origin)))
    with running(sound, to=[Stalled("stalled"), out := Collector()]):
        eventually(lambda: out.blocks and out.blocks[-1].end_s > 9, 10)
        Stalled.freed.set()


@pytest.mark.parametrize(
    "address",
    ["rtsp://me:secret@host/a", "rtmp://host/app/secret", "rtsp://me:secret/1@host/", "udp://host:1?key=secret"],
)
def test_no_part_of_a_secret_is_shown(address):
    assert "secret" not in shown(address)


def test_udp_carries_mpeg_ts(clip, tmp_path):
    packets = []
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(1)
        url = f"udp://127.0.0.1:{receiver.getsockname()[1]}"
        (sender := threading.Thread(target=lambda: run(source(clip), to=url))).start()
        while sender.is_alive():
            with suppress(TimeoutError):
                while True:
                    packets.append(receiver.recv(65536))
    (out := tmp_path / "a.ts").write_bytes(b"".join(packets))
    assert max(map(len, packets)) <= 1316
    assert int(track(out, "video")["nb_read_frames"]) == pytest.approx(50, abs=3)


def test_rtsp_carries_both_tracks(clip, tmp_path, start):
    url = f"rtsp://127.0.0.1:{free_port()}/show"
    server = start(*FFMPEG, "-rtsp_flags", "listen", "-i", url, "-c", "copy", out := tmp_path / "a.mkv")
    eventually(psutil.Process(server.pid).net_connections)
    run(source(clip), to=url)
    server.wait(30)
    assert [track(out, kind)["codec_name"] for kind in ("video", "audio")] == ["h264", "aac"]
