from cbmp import CbmpError
from cbmp.arrays import Bytes
from stream.media.failures import explaining
from stream.media.filters import Filters
from stream.media.names import Name, label_of
from stream.sources.colour_profile import in_srgb
from stream.sources.fitting import Form, to_rgb
from stream.sources.opening import open_named
from stream.sources.tracks import video_of


def read_picture(name: Name) -> Bytes:
    """A photograph, or a video's first frame, as a viewer shows it: uint8 RGB of shape (rows, columns, 3)."""
    label = label_of(name)
    with open_named(name) as container, explaining(label, "it is damaged or was cut off"):
        video = video_of(container, label)
        if not video or not (decoded := next(container.decode(video), None)):
            raise CbmpError(f"{label}: has no picture; give a photograph")
        decoded = in_srgb(decoded)
        steps = to_rgb(Form.of(decoded), float(video.sample_aspect_ratio or 1))
        return next(Filters(decoded, steps)(decoded)).to_ndarray(copy=True)
