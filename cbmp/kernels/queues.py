"""Instructions that hand out work."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.np.numpy_support import as_dtype

from cbmp.arrays import Array
from cbmp.kernels.emitting import I8, I32, I64, call, instruction, intrinsic, pointer, read, splat, write
from cbmp.kernels.jit import helper

_CACHE_LINE = 64
_PLACES = np.argsort(1 - np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], 1, bitorder="little"), stable=True)
_PLACES = _PLACES.astype(np.uint8)
"""For each byte, the places of its set bits, and then the others."""


@helper
def append_places(queue: Array, end: int, bits: int, offset: int) -> int:
    """Add `offset` plus the place of each set bit of sixteen to an int64 array, without a branch. Gives its new end.

    The array needs room for sixteen.
    """
    end = _append_byte(queue, end, _PLACES, bits & 255, offset)
    return _append_byte(queue, end, _PLACES, bits >> 8, offset + 8)


@intrinsic
def _append_byte(_: Any, queue: Any, end: Any, table: Any, byte: Any, offset: Any) -> Any:
    def emit(builder: Any, address: Any, at: Any, places: Any, x: Any, start: Any) -> Any:
        found = builder.zext(read(builder, places, builder.mul(x, I64(8)), ir.VectorType(I8, 8)), ir.VectorType(I64, 8))
        write(builder, address, at, builder.add(found, splat(builder, start, 8)))
        return builder.add(at, builder.ctpop(x))

    return instruction(types.int64, emit, queue, types.int64, table, types.int64, types.int64)


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for an element that will soon be read."""
    size = as_dtype(array.dtype).itemsize

    def emit(builder: Any, address: Any, at: Any) -> None:
        for offset in sorted({*range(0, size, _CACHE_LINE), size - 1}):
            byte = builder.gep(pointer(builder, address, at, I8), [I64(offset)])
            call(builder, "llvm.prefetch.p0", ir.VoidType(), byte, I32(0), I32(3), I32(1))

    return instruction(types.void, emit, array, types.int64)


@intrinsic
def take_ticket(_: Any, counter: Any) -> Any:
    """Add one to an int64 array's first element, atomically, and give what it was."""
    return instruction(
        types.int64, lambda builder, address: builder.atomic_rmw("add", address, I64(1), "monotonic"), counter
    )
