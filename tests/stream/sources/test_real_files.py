"""Video and sound as phones, cameras and recorders save them."""

import io
import shutil
import struct
from fractions import Fraction

import av
import numpy as np
import pytest
import reactivex
from reactivex import operators as ops

from cbmp import CbmpError
from operators import Block, Frame
from stream import Encoding, Framing, run, source
from stream.cli.main import main
from tests.support import scenes
from tests.support.collector import Collector, items
from tests.support.programs import ffmpeg, frame_times, read_rgb, read_sound, track, write_sound

FLASH = "color=black:64x48:25:2,geq=lum='if(between(T,1,1.1),235,16)':cb=128:cr=128"
BEEP = "aevalsrc='between(t,1,1.1)*0.5*sin(5000*t)':s=48000:d=2"
MARKED = "-f", "lavfi", "-i", FLASH, "-f", "lavfi", "-i", BEEP


def collect(path, **options):
    run(source(path, **options), to=(out := Collector()))
    return out


def marks_s(out):
    """When the flash is seen, and when the beep is heard."""
    seen_s = next(frame.start_s for frame in out.frames if frame.picture.y.mean() > 128)
    return seen_s, np.argmax(abs(out.sound[:, 0]) > 0.1) / out.blocks[0].rate


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotation(clip, tmp_path, degrees):
    with av.open(clip) as plain, av.open(path := tmp_path / "a.mp4", "w") as turned:
        video = turned.add_stream("libx264", 25, width=320, height=180)
        video.set_display_rotation(degrees)
        turned.mux([*video.encode(next(plain.decode(video=0))), *video.encode(None)])
    assert abs(source(path).run().picture.to_rgb().astype(int) - read_rgb(path)).mean() < 5


def test_pixels_that_are_not_square(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=720x576,setdar=16/9", "-frames:v", 1, path := tmp_path / "a.mkv")
    assert source(path).run().picture.size == (1024, 576)


def test_an_odd_size_and_a_single_frame(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc=101x75", "-frames:v", 1, "-c:v", "ffv1", path := tmp_path / "a.mkv")
    run(source(path), to=[tmp_path / "b.mp4", tmp_path / "b.webm"])
    for name, size in ("b.mp4", (100, 74)), ("b.webm", (101, 75)):
        video = track(tmp_path / name, "video")
        assert (video["width"], video["height"], video["nb_read_frames"]) == (*size, "1")


def test_interlacing_leaves_no_combs_and_waits_for_no_later_frame(tmp_path):
    bar = "color=black:64x48:50:0.4,geq=lum='if(lt(X,3*N),235,16)':cb=128:cr=128,interlace=lowpass=0"
    ffmpeg("-f", "lavfi", "-i", bar, "-flags", "+ildct+ilme", "-crf", 5, "-bf", 0, path := tmp_path / "a.mkv")
    ffmpeg("-i", path, "-c", "copy", "-frames:v", 6, shorter := tmp_path / "b.mkv")
    frames = items(source(path), Frame)
    assert [frame.start_s for frame in frames] == pytest.approx(np.arange(10) / 25)
    assert abs(np.diff(frames[5].picture.y.astype(int), axis=0)).max() < 40
    assert scenes.same(frames[5].picture, source(shorter).run().picture)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.avi", "libx264"), ("a.avi", "mpeg4"), ("a.h264", "libx264"), ("a.mpg", "mpeg2video")]
)
def test_reordered_frames_with_missing_timestamps_come_evenly(tmp_path, name, codec):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=64x48:25:0.8", "-c:v", codec, "-bf", 2, tmp_path / name)
    assert np.diff([frame.start_s for frame in items(source(tmp_path / name), Frame)]) == pytest.approx([0.04] * 19)


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_hdr_is_tone_mapped(tmp_path, transfer):
    """Bars of black, grey, white and orange go into HDR as BT.2408 has it, with white at 203 nits."""
    bars = np.repeat(np.array([[[0, 0, 0], [118] * 3, [255] * 3, [200, 90, 40]]], np.uint8), 16, 1).repeat(16, 0)
    to_2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    nits = 203 * (bars / 255) ** 2.4 @ to_2020.T
    if transfer == "smpte2084":
        power = (nits / 1e4) ** 0.1593
        signal = ((0.8359 + 18.8516 * power) / (1 + 18.6875 * power)) ** 78.84
    else:
        scene = nits / 1e3 * np.maximum(nits / 1e3 @ [0.2627, 0.678, 0.0593], 1e-9)[..., None] ** (-1 / 6)
        signal = np.where(scene < 1 / 12, np.sqrt(3 * scene), 0.1788 * np.log(abs(12 * scene - 0.2847)) + 0.5599)
    raw = "-f", "rawvideo", "-pix_fmt", "rgb48le", "-s", "64x16", "-i", "-"
    tags = "-colorspace", "bt2020nc", "-color_primaries", "bt2020", "-color_trc", transfer, "-c:v", "ffv1"
    convert = "-vf", "scale=out_color_matrix=bt2020,format=yuv420p10le"
    ffmpeg(*raw, *convert, *tags, tmp_path / "a.mkv", input=(signal * 65535).astype("<u2").tobytes())
    black, grey, white, orange = source(tmp_path / "a.mkv").run().picture.to_rgb()[8, 8::16].astype(int)
    assert black.max() < 12
    np.testing.assert_allclose(grey, 118, atol=4)
    assert white.min() > 220
    np.testing.assert_allclose(orange, (200, 90, 40), atol=15)


def test_a_change_of_size_and_of_clock_in_mid_stream(tmp_path):
    scene = "color=0xc04020:{}:25:0.8[out0];sine=r={}:d=0.8[out1]"
    parts = [("64x48", 48000), ("128x96", 44100)]
    data = [ffmpeg("-f", "lavfi", "-i", scene.format(*part), "-c:v", "libx264", "-f", "mpegts", "-") for part in parts]
    (tmp_path / "a.ts").write_bytes(b"".join(data))
    out = collect(tmp_path / "a.ts")
    assert [frame.picture.size for frame in out.frames] == [(64, 48)] * 40
    assert (out.frames[-1].end_s, len(out.sound) / 48000) == pytest.approx((1.6, 1.6), abs=0.06)
    np.testing.assert_allclose(out.frames[-1].picture.to_rgb()[9, 9], (0xC0, 0x40, 0x20), atol=4)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("uneven.mp4", ["-vf", r"select=not(mod(n\,5))+lt(n\,9)", "-fps_mode", "vfr"]),
        ("no-duration.webm", ["-live", 1]),
        ("surround.mp4", ["-af", "pan=5.1|FL=c0|FC=c0"]),
        ("timecode.mov", ["-timecode", "01:00:00:00"]),
        ("two-videos.mkv", ["-map", 0, "-map", 0, "-map", 1, "-filter:v:0", "negate,scale=32:24", "-disposition:v", 0]),
        ("late-sound.mkv", ["-af", "atrim=0.5"]),
        ("wraps.ts", ["-output_ts_offset", 2**33 / 90000 - 2]),
        ("wraps.flv", ["-output_ts_offset", 2**31 / 1000 - 0.5, "-c:v", "libx264", "-c:a", "aac"]),
    ],
)
def test_sound_stays_with_the_picture(tmp_path, caplog, name, options):
    ffmpeg(*MARKED, *options, tmp_path / name)
    run(source(tmp_path / name), to=tmp_path / "out.mp4")
    seen_s, heard_s = marks_s(collect(tmp_path / "out.mp4"))
    assert seen_s == pytest.approx(1, abs=0.05)
    assert heard_s == pytest.approx(seen_s, abs=0.01)
    assert not caplog.messages


def test_an_edit_list_hides_what_was_trimmed(tmp_path, caplog):
    ffmpeg(*MARKED, tmp_path / "whole.mp4")
    ffmpeg("-ss", 0.6, "-i", tmp_path / "whole.mp4", "-c", "copy", tmp_path / "trimmed.mp4")
    out = collect(tmp_path / "trimmed.mp4")
    assert marks_s(out) == pytest.approx((0.4, 0.4), abs=0.005)
    assert (len(out.frames), caplog.messages) == (35, [])


@pytest.mark.parametrize(("fps", "exact"), [(10, 10), (50, 50), (29.97, Fraction(30000, 1001))])
def test_another_frame_rate(tmp_path, fps, exact):
    ffmpeg(*MARKED, tmp_path / "a.mkv")
    run(source(tmp_path / "a.mkv", framing=Framing(fps=fps)), to=(out := tmp_path / "b.mp4"))
    assert Fraction(track(out, "video")["r_frame_rate"]) == exact
    assert frame_times(out) == pytest.approx(np.arange(round(2 * fps)) / float(exact), abs=1e-4)
    assert marks_s(collect(out)) == pytest.approx((1, 1), abs=0.02)


@pytest.mark.parametrize(
    ("name", "codec", "rate", "channels"),
    [
        ("a.wav", "pcm_u8", 8000, 1),
        ("a.wav", "pcm_s24le", 192000, 2),
        ("a.wav", "pcm_f64le", 44100, 6),
        ("a.flac", "flac", 96000, 6),
        ("a.m4a", "aac", 44100, 2),
        ("a.opus", "libopus", 48000, 2),
        ("a.mp3", "libmp3lame", 22050, 1),
    ],
)
def test_each_kind_of_sound(tmp_path, caplog, name, codec, rate, channels):
    tone = np.tile(scenes.tone(440, 0.5, rate), channels)
    raw = "-f", "f32le", "-ar", rate, "-ac", channels, "-i", "-"
    cover = ("-f", "lavfi", "-i", "color=d=0.04", "-map", 0, "-map", 1, "-c:v", "png") if name == "a.mp3" else ()
    ffmpeg(*raw, *cover, "-c:a", codec, tmp_path / name, input=tone.tobytes())
    out = collect(tmp_path / name)
    assert (out.frames, out.blocks[0].rate, caplog.messages) == ([], rate, [])
    assert len(out.sound) == pytest.approx(len(tone), abs=1024 * (codec == "aac"))
    assert (out.sound[: len(tone)] - tone).std() < 0.02


def test_samples_that_are_not_numbers_become_silence(tmp_path):
    samples = np.array([[0.5], [np.nan], [np.inf], [-0.5]], np.float32)
    raw = "-f", "f32le", "-i", "-"
    ffmpeg(*raw, "-c", "copy", tmp_path / "a.wav", input=samples.tobytes())
    assert collect(tmp_path / "a.wav").sound.ravel().tolist() == [0.5, 0, 0, -0.5]


def last_block(path):
    return source(path).pipe(ops.filter(lambda block: len(block.samples))).run()


def test_a_wav_whose_length_overflowed_its_header_is_whole(tmp_path):
    size = 2**32 + 64 * 1000
    form = struct.pack("<4sIHHIIHH", b"fmt ", 16, 3, 16, 384000, 384000 * 64, 64, 32)
    with (tmp_path / "a.wav").open("wb") as file:  # it is sparse, and takes no room
        file.write(struct.pack("<4sI4s24s4sI", b"RIFF", (size + 36) % 2**32, b"WAVE", form, b"data", size % 2**32))
        file.write(b"\xff" * 128_000)  # FFmpeg looks for more chunks where the header ends
        file.seek(44 + size - 4)
        file.write(struct.pack("<f", 0.5))
    last = last_block(tmp_path / "a.wav")
    assert (last.pts + len(last.samples), last.samples[-1, -1]) == (size // 64, 0.5)


class Sparse(io.FileIO):
    """Past its header it leaves holes, which read as silence and take no room."""

    def write(self, data):
        if self.tell() < 4096:
            return super().write(data)
        self.truncate(self.seek(len(data), io.SEEK_CUR))
        return len(data)


def test_a_wav_is_written_past_4_gib(tmp_path, monkeypatch):
    path, real_open = tmp_path / "a.wav", av.open

    def open_(file, *more, **options):
        return real_open(Sparse(file, "w") if file == path else file, *more, buffer_size=1 << 18, **options)

    second = np.zeros((192000, 8), np.float32)
    blocks = reactivex.from_iterable(Block(second, n * 192000, 192000) for n in range(350))
    monkeypatch.setattr(av, "open", open_)
    run(blocks, to=path, encoding=Encoding(["pcm_f64le"]))
    with real_open(path) as written, path.open("rb") as file:
        assert (written.size > 2**32, written.streams.audio[0].duration) == (True, 350 * 192000)
        assert file.read(4) == b"RF64"


@pytest.mark.parametrize("name", ["mp4", "mkv", "ts", "wav", "flac", "mp3"])
def test_a_truncated_file_gives_its_start_and_says_where_it_broke(clip, tmp_path, caplog, name):
    ffmpeg("-i", clip, *(["-movflags", "faststart"] if name == "mp4" else []), path := tmp_path / f"a.{name}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10 + 1])
    reached_s = max(item.end_s for item in items(source(path), Frame | Block) if item.end_s > item.start_s)
    assert 0.7 < reached_s < 1.4
    (message,) = caplog.messages
    assert float(message.partition(" at ")[2].split()[0]) == pytest.approx(reached_s, abs=0.25)


@pytest.mark.parametrize("name", ["a.mp4", "a.png"])
def test_a_file_with_nothing_left_gets_one_line(clip, tmp_path, name):
    ffmpeg("-i", clip, "-frames:v", 1, path := tmp_path / name)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(CbmpError, match=r"cut off|damaged"):
        source(path).run()


@pytest.mark.parametrize("stem", ["my clip é", "a:b", "50%d off 100%", "-dash", "concat:a|b"])
def test_any_name_is_only_a_name(clip, tmp_path, monkeypatch, stem):
    monkeypatch.chdir(tmp_path)
    shutil.copy(clip, f"./{stem}.mp4")
    names = [f"{stem}.{suffix}" for suffix in ("mkv", "png", "ppm")]
    run(source(f"{stem}.mp4"), to=names, duration_s=0.1)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted([*names, f"{stem}.mp4"])
    assert all(items(source(name), Frame)[0].picture.size == (320, 180) for name in names)


def test_a_command_takes_a_name_with_a_leading_dash(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sound(tmp_path / "-in.wav", scenes.rain(2, 8000), 8000)
    assert main(["texture", "-in.wav", "-o", "-out.wav", "--duration", "1", "--quiet"]) == 0
    assert len(read_sound(tmp_path / "-out.wav")) == 8000
