import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

from stream.cli.main import main
from stream.labelled.boxes import list_boxed
from tests.support.heads import badge, head, scene
from tests.support.programs import ffmpeg, read_rgb, track

HEAD = "file,x,y,width,height\n"


def save(path, rgb):
    path.parent.mkdir(exist_ok=True)
    cv2.imwrite(str(path), rgb[..., ::-1])
    return path


@pytest.fixture
def command(capfd):
    def run(*arguments):
        status = main(list(map(str, arguments)))
        out, error = capfd.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], error

    return run


@pytest.fixture
def photograph(tmp_path):
    return save(tmp_path / "sitter.png", scene(head(), (300, 160, 220, 0), size=(481, 321)))


@pytest.fixture
def data(tmp_path):
    """Badges, and backgrounds without. Half of those show something else."""
    rows = []
    for seed in range(10):
        x, side = 70 + 6 * seed, 80 + 4 * seed
        save(tmp_path / f"badges/{seed}.png", scene(badge(), (x, 75, side, 0), seed=seed, size=(200, 150)))
        others = [(x, 75, 50 + side // 2, 20 * seed)] * (seed % 2)
        save(tmp_path / f"backgrounds/{seed}.png", scene(head(), *others, seed=seed + 10, size=(200, 150)))
        rows.append(f"{seed}.png,{x - side // 2},{75 - side // 2},{side},{side}\n")
    (tmp_path / "boxes.csv").write_text(HEAD + "".join(rows))
    return tmp_path


def test_each_picture_gets_a_line(command, photograph, tmp_path):
    empty = save(tmp_path / "empty.png", scene(head()))
    status, (first, second), error = command("faces", photograph, empty)
    assert (status, error, second) == (0, "", {"file": str(empty), "frame": 0, "faces": []})
    [box] = first["faces"]
    assert list(box) == ["x", "y", "width", "height", "score"]
    assert list(box.values())[:4] == pytest.approx([217, 50, 165, 220], abs=30)


def test_the_mask_has_the_size_of_the_photograph_and_replaces_nothing(command, photograph, tmp_path):
    status, [line], _ = command("faces", photograph, "-o", out := tmp_path / "mask.png")
    mask = read_rgb(out)
    assert (status, len(line["faces"]), mask.shape) == (0, 1, (321, 481, 3))
    assert (np.unique(mask).tolist(), mask[160, 300, 0], mask[160, 100, 0]) == ([0, 255], 255, 0)
    assert command("faces", photograph, "-o", out)[:2] == (1, [])
    assert command("faces", photograph, "-o", photograph, "--overwrite")[:2] == (1, [])
    assert command("faces", photograph, photograph, "-o", tmp_path / "other.png")[:2] == (2, [])


def test_a_video_gets_a_line_and_a_mask_for_each_frame(command, photograph, tmp_path):
    ffmpeg("-loop", 1, "-i", photograph, "-frames:v", 10, "-c:v", "ffv1", video := tmp_path / "in.mkv")
    _, lines, _ = command("faces", video, "-o", out := tmp_path / "mask.mkv", "--duration", 0.12)
    assert [(line["frame"], len(line["faces"])) for line in lines] == [(0, 1), (1, 1), (2, 1)]
    assert track(out, "video")["nb_read_frames"] == "3"


def test_it_ends_quietly_when_its_reader_leaves(start, clip):
    process = start(sys.executable, "-m", "stream", "faces", clip, clip, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_training_learns_another_kind_of_object(command, data, photograph):
    status, _, progress = command("train", "faces", data, "-o", model := data / "badge.npz")
    assert (status, "100%" in progress) == (0, True)
    turned = save(data / "turned.png", scene(badge(), (150, 200, 130, 115), seed=50))
    _, (found, other), _ = command("faces", turned, photograph, "--model", model)
    [box] = found["faces"]
    assert (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) == pytest.approx((150, 200), abs=12)
    assert other["faces"] == []


def test_a_table_from_a_spreadsheet_reads_the_same(data):
    clean, table = list_boxed(data), data / "boxes.csv"
    text = table.read_text().replace("file", "File").replace(",", "; ") + ";;;;\n"
    table.write_text(text, "utf-8-sig", newline="\r\n")
    assert list_boxed(data) == clean


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "does not name the columns"),
        (HEAD, "has no boxes"),
        (HEAD + "0.png,1,2,wide,4", "line 2 lacks a number"),
        (HEAD + "0.png,0.1,0.2,0.5,0.5", "line 2 has an empty box"),
        (HEAD + "lost.png,1,2,30,40", "lost.png, which is not there"),
        (HEAD + "0.png,900,2,30,40", "a box lies outside"),
        (HEAD + "0.png,1,2,3,4", "too little detail"),
    ],
)
def test_bad_training_data_gets_one_line(command, data, table, message):
    (data / "boxes.csv").write_text(table)
    status, _, error = command("train", "faces", data, "-o", data / "model.npz", "--quiet")
    assert (status, error.count("\n"), message in error) == (1, 1, True)
    assert not (data / "model.npz").exists()
