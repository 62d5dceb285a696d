"""The painter as numba compiles it for this processor, less AVX-512."""

import subprocess
import sys

from llvmlite.binding import get_host_cpu_features

from benchmarks.speed.case import ONE_THREAD, Case, Turn
from benchmarks.speed.cases.video import OIL
from benchmarks.speed.media import HD, Sample


def has_avx512() -> bool:
    """Only AVX-512 can convert an unsigned integer. Another process compiles that, or it would count as memory."""
    probe = "import numba; print(numba.njit('float64(uint64)')(lambda number: float(number)).inspect_asm())"
    return "vcvtusi2sd" in subprocess.check_output([sys.executable, "-c", probe], text=True)


def painting(sample: Sample, turn: Turn) -> None:
    if sample.brief and has_avx512():
        raise RuntimeError("numba still compiles for AVX-512")
    OIL.job(sample, turn)


_FEATURES = get_host_cpu_features()
_FEATURES.update({name: False for name in _FEATURES if name.startswith(("avx512", "avx10", "evex"))})
ENVIRONMENT = ONE_THREAD | {"NUMBA_CPU_FEATURES": _FEATURES.flatten()}
CASES = [Case("Painter, oil without AVX-512", painting, HD, OIL, environment=ENVIRONMENT)]
