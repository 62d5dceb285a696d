"""What goes wrong outside the program, in the user's words."""

from collections.abc import Iterator
from contextlib import contextmanager

import av

from cbmp import CbmpError

DISK_REMEDY = "check its folder, and that the disk has room"
SERVER_REMEDY = "check the address, and that its server is running"


@contextmanager
def explaining(subject: str, remedy: str) -> Iterator[None]:
    """Turn a failure of FFmpeg or of the system into one line."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (av.FFmpegError, OSError) as error:
        cause = error.strerror or str(error)
        raise CbmpError(f"{subject}: {cause[:1].lower()}{cause[1:]}; {remedy}") from None
