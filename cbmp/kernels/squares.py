"""Shorts as squares of 4x4 pixels, row after row."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from cbmp.kernels.emitting import BYTES, HALVES, I32, I64, SHORTS, instruction, intrinsic, read, shuffled, write

_QUARTERS = ir.VectorType(I32, 4)


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Four rows of sixteen bytes as four squares, or the reverse."""
    a, b, c, d = (builder.bitcast(row, _QUARTERS) for row in rows)
    halves = [[shuffled(builder, x, y, [k, k + 4, k + 1, k + 5]) for x, y in ((a, b), (c, d))] for k in (0, 2)]
    return [
        builder.bitcast(shuffled(builder, x, y, [k, k + 1, k + 4, k + 5]), BYTES) for x, y in halves for k in (0, 2)
    ]


def _row_starts(builder: Any, at: Any, step: Any) -> list[Any]:
    return [builder.add(at, builder.mul(step, I64(row))) for row in range(4)]


@intrinsic
def load_squares(_: Any, plane: Any, index: Any, stride: Any) -> Any:
    """Four side by side, from the bytes whose top left corner is at a flat index."""

    def emit(builder: Any, address: Any, at: Any, step: Any) -> Any:
        rows = [read(builder, address, start, BYTES) for start in _row_starts(builder, at, step)]
        return cgutils.pack_array(builder, [builder.zext(square, HALVES) for square in _transposed(builder, rows)])

    return instruction(types.UniTuple(SHORTS, 4), emit, plane, types.int64, types.int64)


@intrinsic
def store_squares(_: Any, plane: Any, index: Any, stride: Any, squares: Any) -> Any:
    """The reverse of `load_squares`. Values must be from 0 to 255."""

    def emit(builder: Any, address: Any, at: Any, step: Any, four: Any) -> None:
        rows = _transposed(builder, [builder.trunc(square, BYTES) for square in cgutils.unpack_tuple(builder, four)])
        for start, row in zip(_row_starts(builder, at, step), rows, strict=True):
            write(builder, address, start, row)

    return instruction(types.void, emit, plane, types.int64, types.int64, squares)


@intrinsic
def halve(_: Any, top_left: Any, top_right: Any, bottom_left: Any, bottom_right: Any) -> Any:
    """Four squares as one, each lane the sum of 2x2."""

    def emit(builder: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
        def fold(x: Any, y: Any, firsts: list[int], gap: int) -> Any:
            return builder.add(*(shuffled(builder, x, y, [first + on for first in firsts]) for on in (0, gap)))

        down = [start + column for start in (0, 16, 8, 24) for column in range(4)]
        return fold(fold(a, b, down, 4), fold(c, d, down, 4), list(range(0, 32, 2)), 1)

    return instruction(SHORTS, emit, top_left, top_right, bottom_left, bottom_right)
