"""A source by its name."""

from cbmp import CbmpError
from operators import Origin
from operators.items import Stream
from stream.media.names import Name, device, file_of, is_recorded, is_video_device, label_of
from stream.sources.camera import camera
from stream.sources.framing import Framing
from stream.sources.live import live as enter_live
from stream.sources.microphone import microphone
from stream.sources.opening import open_named
from stream.sources.reader import Reader
from stream.sources.recorded import recorded
from stream.sources.tracks import Kind


def source(name: Name, *, want: Kind | None = None, framing: Framing | None = None, live: bool = False) -> Stream:
    """Frames and sound from a file, a URL, `-`, `camera[:NAME]` or `mic[:NAME]`.

    `want="picture"` fails if there is no picture. `want="sound"` fails if there is no sound, and leaves the
    picture out. `live` treats any source as one that cannot wait, and plays a file at its own pace.
    """
    if (which := str(name) if is_video_device(name) else device(name, "camera")) is not None:
        if want == "sound":
            raise CbmpError(f"{name}: has no sound; use mic")
        return camera(which, framing)
    if (which := device(name, "mic")) is not None:
        if want == "picture":
            raise CbmpError(f"{name}: has no picture; use camera")
        return microphone(which)

    def reader(origin: Origin) -> Reader:
        origin.file = file_of(name)
        return Reader(lambda: open_named(name), origin, framing or Framing(), want)

    if live or not is_recorded(name):
        return enter_live(label_of(name), lambda origin: reader(origin).read)
    return recorded(label_of(name), lambda origin: reader(origin).read())
