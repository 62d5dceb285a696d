import os
import subprocess
import sys

import numpy as np

from cbmp import Painter
from tests.support import scenes


def painted():
    painter = Painter()
    return np.stack([painter.paint(picture).y for picture in scenes.pan(8)])


def test_a_generic_processor_paints_the_same(tmp_path):
    program = f"import runpy, sys; sys.stdout.buffer.write(runpy.run_path({__file__!r})['painted']().tobytes())"
    generic = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    theirs = np.frombuffer(subprocess.check_output([sys.executable, "-c", program], env=generic), np.uint8)
    np.testing.assert_array_equal(theirs, painted().ravel())
