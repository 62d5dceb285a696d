"""ICC profiles, such as the Display P3 of a phone's photographs. PyAV's FFmpeg is built without them."""

import functools
import io
import itertools
from collections.abc import Callable

import av
import numpy as np

from cbmp.arrays import Bytes
from stream.media.filters import Filters
from stream.sources.fitting import Form, to_stored_rgb

_SWATCHES = np.array([list(itertools.product(range(0, 256, 51), repeat=3))], np.uint8)
_UNSEEN = 2
"""A profile that moves no swatch further than this is one of the many copies of sRGB."""


def in_srgb(decoded: av.VideoFrame) -> av.VideoFrame:
    """With the colours that its profile means. Tags for HDR or a wide gamut come before a profile."""
    profile = decoded.side_data.get("ICC_PROFILE")
    if not profile or (form := Form.of(decoded)).wide or not (convert := _conversion(bytes(profile))):
        return decoded
    converted = next(Filters(decoded, to_stored_rgb(form))(decoded))
    converted.make_writable()
    rgb = converted.to_ndarray(copy=False)[..., :3]
    rgb[:] = convert(rgb)
    return converted


@functools.lru_cache(1)
def _conversion(profile: bytes) -> Callable[[Bytes], Bytes] | None:
    """None if it would change nothing, or the profile is damaged, or is for grey or for inks."""
    from PIL import Image, ImageCms

    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), "RGB", "RGB")
    except ImageCms.PyCMSError:
        return None

    def convert(rgb: Bytes) -> Bytes:
        return np.asarray(transform.apply(Image.fromarray(rgb)))

    return convert if abs(convert(_SWATCHES) - _SWATCHES.astype(int)).max() > _UNSEEN else None
