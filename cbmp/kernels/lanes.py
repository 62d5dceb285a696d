"""Sixteen floats that kernels treat as one number.

LLVM leaves the painter's loops scalar, so they are written on this type. It uses only LLVM's generic vector
instructions: a value is one register with AVX-512, two with AVX2 and four with Neon.
Lanes have `+`, `-`, `*`, `/` and `abs`, and a plain number in their place stands for sixteen of itself.
Comparing them gives sixteen truths, which have `&`, `|` and `~`. Nothing here checks bounds.

Products and sums are never fused. Only some processors could, and one other rounding moves all later strokes.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types

from cbmp.kernels.emitting import (
    FLOATS,
    I32,
    I64,
    LANES,
    TRUTHS,
    WIDTH,
    call,
    chosen,
    define_operator,
    instruction,
    intrinsic,
    read,
    real,
    shuffled,
    write,
)  # fmt: skip

__all__ = ["WIDTH"]

Lanes = Any

for _name, _code in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _symbol in getattr(operator, _name), getattr(operator, f"i{_name}"):
        define_operator(_symbol, 2, LANES, LANES, lambda builder, x, y, code=_code: getattr(builder, code)(x, y))
for _symbol, _code in {operator.lt: "<", operator.gt: ">"}.items():
    define_operator(_symbol, 2, LANES, TRUTHS, lambda builder, x, y, code=_code: builder.fcmp_ordered(code, x, y))
define_operator(operator.neg, 1, LANES, LANES, lambda builder, x: builder.fneg(x))
define_operator(abs, 1, LANES, LANES, lambda builder, x: call(builder, "llvm.fabs.v16f32", FLOATS, x))
define_operator(operator.and_, 2, TRUTHS, TRUTHS, lambda builder, x, y: builder.and_(x, y))
define_operator(operator.or_, 2, TRUTHS, TRUTHS, lambda builder, x, y: builder.or_(x, y))
define_operator(operator.invert, 1, TRUTHS, TRUTHS, lambda builder, x: builder.xor(x, x.type([1] * WIDTH)))


@intrinsic
def smaller(_: Any, a: Any, b: Any) -> Any:
    return instruction(LANES, lambda builder, x, y: chosen(builder, "<", x, y), *real(a, b))


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    return instruction(LANES, lambda builder, x, y: chosen(builder, ">", x, y), *real(a, b))


@intrinsic
def clamp(_: Any, a: Any, low: Any, high: Any) -> Any:
    """NaN gives `low`, so a clamped index is always safe."""

    def emit(builder: Any, x: Any, low: Any, high: Any) -> Any:
        return chosen(builder, "<", chosen(builder, ">", x, low), high)

    return instruction(LANES, emit, *real(a, low, high))


@intrinsic
def where(_: Any, truths: Any, a: Any, b: Any) -> Any:
    return instruction(LANES, lambda builder, *operands: builder.select(*operands), truths, *real(a, b))


@intrinsic
def floor(_: Any, a: Any) -> Any:
    return instruction(LANES, lambda builder, x: call(builder, "llvm.floor.v16f32", FLOATS, x), a)


@intrinsic
def root(_: Any, a: Any) -> Any:
    return instruction(LANES, lambda builder, x: call(builder, "llvm.sqrt.v16f32", FLOATS, x), a)


@intrinsic
def length(_: Any, x: Any, y: Any) -> Any:
    def emit(builder: Any, x: Any, y: Any) -> Any:
        return call(builder, "llvm.sqrt.v16f32", FLOATS, builder.fadd(builder.fmul(x, x), builder.fmul(y, y)))

    return instruction(LANES, emit, x, y)


@intrinsic
def each(_: Any, number: Any) -> Any:
    """Sixteen of a number."""
    return instruction(LANES, lambda _, x: x, *real(number))


@intrinsic
def counting(_: Any) -> Any:
    """0 to 15."""
    return instruction(LANES, lambda _: FLOATS([float(lane) for lane in range(WIDTH)]))


@intrinsic
def total(_: Any, a: Any) -> Any:
    """The sum of the lanes."""

    def emit(builder: Any, x: Any) -> Any:
        for gap in (8, 4, 2, 1):
            x = builder.fadd(x, shuffled(builder, x, x, [lane ^ gap for lane in range(WIDTH)]))
        return builder.extract_element(x, I32(0))

    return instruction(types.float32, emit, a)


@intrinsic
def bits(_: Any, truths: Any) -> Any:
    """An integer whose bit i is the truth in lane i."""
    return instruction(types.int64, lambda builder, x: builder.zext(builder.bitcast(x, ir.IntType(WIDTH)), I64), truths)


@intrinsic
def load(_: Any, floats: Any, index: Any) -> Any:
    """The lanes that start at a flat index of a float32 array."""
    return instruction(LANES, lambda builder, address, at: read(builder, address, at, FLOATS), floats, types.int64)


@intrinsic
def store(_: Any, floats: Any, index: Any, value: Any) -> Any:
    return instruction(types.void, write, floats, types.int64, *real(value))
