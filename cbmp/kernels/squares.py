"""Lanes as squares of 4x4 pixels, row after row."""

from typing import Any

from llvmlite import ir
from numba import types

from cbmp.kernels.emitting import BYTES, FLOATS, I32, INTS, LANES, instruction, intrinsic, read, shuffled, write

_ROWS = ir.VectorType(I32, 4)


@intrinsic
def load_square(_: Any, plane: Any, index: Any, stride: Any) -> Any:
    """The bytes whose top left corner is at a flat index."""

    def emit(builder: Any, address: Any, at: Any, step: Any) -> Any:
        rows = _ROWS(ir.Undefined)
        for row in range(4):
            rows, at = builder.insert_element(rows, read(builder, address, at, I32), I32(row)), builder.add(at, step)
        return builder.uitofp(builder.bitcast(rows, BYTES), FLOATS)

    return instruction(LANES, emit, plane, types.int64, types.int64)


@intrinsic
def store_square(_: Any, plane: Any, index: Any, stride: Any, value: Any) -> Any:
    """The reverse of `load_square`. Values must be from 0 to 255, and are rounded down."""

    def emit(builder: Any, address: Any, at: Any, step: Any, x: Any) -> None:
        rows = builder.bitcast(builder.trunc(builder.fptosi(x, INTS), BYTES), _ROWS)
        for row in range(4):
            write(builder, address, at, builder.extract_element(rows, I32(row)))
            at = builder.add(at, step)

    return instruction(types.void, emit, plane, types.int64, types.int64, value)


@intrinsic
def halve(_: Any, top_left: Any, top_right: Any, bottom_left: Any, bottom_right: Any) -> Any:
    """Four squares as one, each lane the sum of 2x2."""

    def emit(builder: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
        def fold(x: Any, y: Any, firsts: list[int], gap: int) -> Any:
            return builder.fadd(*(shuffled(builder, x, y, [first + on for first in firsts]) for on in (0, gap)))

        across = [4 * row + column for row in range(4) for column in (0, 2, 16, 18)]
        down = [8 * row + column for row in range(4) for column in range(4)]
        return fold(fold(a, b, across, 1), fold(c, d, across, 1), down, 4)

    return instruction(LANES, emit, top_left, top_right, bottom_left, bottom_right)
