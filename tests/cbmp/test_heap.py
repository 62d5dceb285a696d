import platform
import subprocess
import sys

import pytest

_COUNT_FAULTS = """
import resource, sys
from cbmp.heap import keep_freed_memory

if sys.argv[1] == "kept":
    keep_freed_memory()
for frame in range(22):
    if frame == 2:
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    planes = [b"x" * 1_000_000 for _ in range(8)]
    del planes
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""


def faults(how):
    return int(subprocess.check_output([sys.executable, "-c", _COUNT_FAULTS, how]))


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators have other habits")
def test_frames_reuse_their_memory():
    assert faults("kept") * 20 < faults("plain")
