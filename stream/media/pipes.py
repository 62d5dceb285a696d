import sys
from contextlib import suppress


def widen_pipe(descriptor: int) -> None:
    """So that a frame takes few turns of its writer and reader. Only Linux allows it."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # it is no pipe
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, 1 << 20)
