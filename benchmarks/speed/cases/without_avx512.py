"""The painter as numba compiles it for this processor, less AVX-512."""

import numba
from llvmlite.binding import get_host_cpu_features

from benchmarks.speed.case import ONE_THREAD, Case, Turn
from benchmarks.speed.cases.video import OIL
from benchmarks.speed.media import HD, Sample


def has_avx512() -> bool:
    """Only AVX-512 has an instruction that converts an unsigned integer."""
    probe = numba.njit("float64(uint64)")(lambda number: float(number))
    return "vcvtusi2sd" in probe.inspect_asm(probe.signatures[0])


def painting(sample: Sample, turn: Turn) -> None:
    if sample.brief and has_avx512():
        raise RuntimeError("numba still compiles for AVX-512")
    OIL.job(sample, turn)


_FEATURES = get_host_cpu_features()
_FEATURES.update({name: False for name in _FEATURES if name.startswith(("avx512", "avx10", "evex"))})
ENVIRONMENT = ONE_THREAD | {"NUMBA_CPU_FEATURES": _FEATURES.flatten()}
CASES = [Case("Painter, oil without AVX-512", painting, HD, OIL, environment=ENVIRONMENT)]
