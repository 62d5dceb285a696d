import struct

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from cbmp import CbmpError
from stream import read_picture, source
from tests.support import scenes

ORANGE = (200, 60, 30)


def both_ways(path):
    return read_picture(path), source(path).run().picture.to_rgb()


def test_a_png_is_read_exactly(tmp_path):
    rgb = np.random.default_rng(0).integers(256, size=(33, 51, 3), dtype=np.uint8)
    Image.fromarray(rgb).save(tmp_path / "a.png")
    assert np.array_equal(read_picture(tmp_path / "a.png"), rgb)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(tmp_path, orientation):
    (exif := Image.Exif())[0x0112] = orientation
    Image.fromarray(scenes.landscape(size=(240, 160))).save(path := tmp_path / "a.jpg", exif=exif, quality=95)
    for rgb in both_ways(path):
        assert abs(rgb - np.asarray(ImageOps.exif_transpose(Image.open(path)), int)).mean() < 5


@pytest.mark.parametrize(
    ("name", "mode", "fill", "expected"),
    [
        ("a.png", "L", 30, [30] * 3),
        ("a.jpg", "L", 30, [30] * 3),
        ("a.png", "1", 1, [255] * 3),
        ("a.png", "I;16", 200 * 257, [200] * 3),
        ("a.tif", "I;16", 200 * 257, [200] * 3),
        ("a.jpg", "CMYK", (55, 195, 225, 0), ORANGE),
        ("a.tif", "CMYK", (0, 255, 255, 55), (200, 0, 0)),
        ("a.png", "P", ORANGE, ORANGE),
        ("a.gif", "P", ORANGE, ORANGE),
        ("a.bmp", "RGB", ORANGE, ORANGE),
        ("a.webp", "RGB", ORANGE, ORANGE),
        ("a.jpg", "RGB", ORANGE, ORANGE),
        ("a.png", "RGBA", (*ORANGE, 255), ORANGE),
        ("a.png", "RGBA", (*ORANGE, 0), [255] * 3),
        ("a.png", "RGBA", (*ORANGE, 128), (227, 157, 142)),
        ("a.webp", "RGBA", (*ORANGE, 128), (227, 157, 142)),
        ("a.png", "LA", (0, 128), [127] * 3),
    ],
)
def test_each_kind_of_picture_has_its_colour(tmp_path, name, mode, fill, expected):
    Image.new(mode, (48, 32), fill).save(tmp_path / name)
    for rgb in both_ways(tmp_path / name):
        np.testing.assert_allclose(rgb[9, 9], expected, atol=3)


def profile(**primaries):
    """sRGB, or its curves with other primaries."""
    data = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, xyz in primaries.items():
        (start,) = struct.unpack_from(">I", data, data.index(tag.encode()) + 4)
        struct.pack_into(">3i", data, start + 8, *(round(65536 * value) for value in xyz))
    return bytes(data)


@pytest.mark.parametrize(("name", "mode"), [("a.jpg", "RGB"), ("a.png", "RGBA"), ("a.png", "P"), ("a.tif", "RGB")])
def test_display_p3_has_its_colours_and_stays_upright(tmp_path, name, mode):
    """CSS's color(display-p3 0.784 0.392 0.235) is rgb(215 93 46)."""
    p3 = profile(rXYZ=(0.5151, 0.2412, -0.0011), gXYZ=(0.292, 0.6922, 0.0419), bXYZ=(0.1571, 0.0666, 0.7841))
    (exif := Image.Exif())[0x0112] = 6
    Image.new(mode, (48, 32), (200, 100, 60)).save(tmp_path / name, icc_profile=p3, exif=exif)
    for rgb in both_ways(tmp_path / name):
        assert rgb.shape == (48, 32, 3)
        np.testing.assert_allclose(rgb[9, 9], (215, 93, 46), atol=3)


@pytest.mark.parametrize("embedded", [profile(), profile()[:200], b"not a profile"], ids=["sRGB", "cut", "junk"])
def test_other_profiles_change_nothing(tmp_path, embedded):
    Image.fromarray(scenes.landscape()).save(tmp_path / "a.jpg", icc_profile=embedded)
    Image.fromarray(scenes.landscape()).save(tmp_path / "b.jpg")
    assert all(map(np.array_equal, both_ways(tmp_path / "a.jpg"), both_ways(tmp_path / "b.jpg")))


def test_a_clear_colour_in_a_palette_shows_white(tmp_path):
    Image.new("P", (48, 32), ORANGE).save(tmp_path / "a.png", transparency=0)
    assert all(rgb.min() >= 254 for rgb in both_ways(tmp_path / "a.png"))


@pytest.mark.parametrize("size", [(1, 1), (3, 2), (4032, 3024)])
def test_any_size_is_kept(tmp_path, size):
    Image.new("RGB", size, ORANGE).save(tmp_path / "a.jpg")
    for rgb in both_ways(tmp_path / "a.jpg"):
        assert rgb.shape == (size[1], size[0], 3)
        np.testing.assert_allclose(rgb[-1, -1], ORANGE, atol=3)


def test_a_picture_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.pbm").write_bytes(b"P4 16000 13000\n" + bytes(2000 * 13000))
    with pytest.raises(CbmpError, match="16000x13000; scale it to 200 megapixels"):
        read_picture(tmp_path / "a.pbm")


@pytest.mark.parametrize("name", ["a.jpg", "50%d", "really a jpeg.png"])
def test_a_phones_gain_map_is_not_a_second_frame(tmp_path, caplog, name):
    gain_map = Image.new("L", (24, 16), 90)
    Image.new("RGB", (48, 32), ORANGE).save(tmp_path / name, "MPO", save_all=True, append_images=[gain_map])
    for rgb in both_ways(tmp_path / name):
        np.testing.assert_allclose(rgb[9, 9], ORANGE, atol=3)
    assert not caplog.messages


def test_half_a_jpeg_gives_its_top_and_a_warning(tmp_path, caplog):
    Image.fromarray(scene := scenes.landscape()).save(path := tmp_path / "a.jpg", quality=95)
    path.write_bytes(path.read_bytes()[:30000])
    assert abs(read_picture(path)[:32] - scene[:32].astype(int)).mean() < 4
    assert "cut off at byte 30000" in caplog.text


def test_text_is_not_a_picture(tmp_path):
    (tmp_path / "a.txt").write_text("hello world\n" * 200)
    with pytest.raises(CbmpError, match="is text"):
        read_picture(tmp_path / "a.txt")
