import numpy as np
import pytest

from cbmp import Picture, UsageError


@pytest.mark.parametrize(("height", "red"), [(480, (81, 90, 240)), (720, (63, 102, 240))])
def test_red_has_the_values_of_bt601_and_bt709(height, red):
    picture = Picture.from_rgb(np.full((height, 8, 3), (255, 0, 0), np.uint8))
    assert tuple(plane[0, 0] for plane in picture.planes) == red
    assert abs(picture.to_rgb().astype(int) - (255, 0, 0)).max() <= 1


def test_floats_are_refused():
    with pytest.raises(UsageError, match="uint8"):
        Picture.from_rgb(np.zeros((4, 4, 3)))


def test_grey_is_rgb_with_equal_channels():
    grey = np.arange(17 * 31).astype(np.uint8).reshape(17, 31)
    for ours, theirs in zip(
        Picture.from_grey(grey).planes, Picture.from_rgb(np.dstack([grey] * 3)).planes, strict=True
    ):
        np.testing.assert_allclose(ours.astype(int), theirs, atol=1)
    assert (Picture.from_grey(np.full((2, 2), 255, np.uint8)).to_rgb() == 255).all()
