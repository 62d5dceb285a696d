"""Sixteen 16-bit integers: half the room of lanes, and so twice the speed, for work that fixed point can do.

Shorts have `+` and `-`, which stop at the ends of their range, and `*`, which wraps around. They also have `<<`, `>>`
and `abs`. Comparing them gives truths, as lanes do.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from cbmp.arrays import Real
from cbmp.kernels.emitting import (
    HALVES,
    INTS,
    SHORTS,
    TRUTHS,
    WIDTH,
    WORDS,
    VectorType,
    call,
    chosen,
    define_operator,
    instruction,
    intrinsic,
    read,
    shuffled,
    splat,
    write,
)  # fmt: skip
from cbmp.kernels.jit import helper

Shorts = Any

LARGEST = 32767
_PAIRS = ir.VectorType(INTS.element, WIDTH // 2)

for _symbol, _name in {operator.add: "llvm.sadd.sat.v16i16", operator.sub: "llvm.ssub.sat.v16i16"}.items():
    define_operator(_symbol, 2, SHORTS, SHORTS, lambda builder, x, y, name=_name: call(builder, name, HALVES, x, y))
for _symbol, _name in {operator.mul: "mul", operator.lshift: "shl", operator.rshift: "ashr"}.items():
    define_operator(_symbol, 2, SHORTS, SHORTS, lambda builder, x, y, name=_name: getattr(builder, name)(x, y))
for _symbol, _name in {operator.lt: "<", operator.gt: ">"}.items():
    define_operator(_symbol, 2, SHORTS, TRUTHS, lambda builder, x, y, name=_name: builder.icmp_signed(name, x, y))
define_operator(
    abs, 1, SHORTS, SHORTS, lambda builder, x: call(builder, "llvm.abs.v16i16", HALVES, x, cgutils.false_bit)
)


def _whole(*kinds: Any) -> list[Any]:
    """Operands of these kinds reach `emit` as shorts."""
    return [kind if isinstance(kind, VectorType) else types.int16 for kind in kinds]


@helper
def short(number: Real) -> np.int16:
    """The nearest to one number."""
    return np.int16(np.rint(min(max(np.float32(-LARGEST), np.float32(number)), np.float32(LARGEST))))


@intrinsic
def shorten(_: Any, lanes: Any) -> Any:
    """The nearest to each lane, but never the lowest of all, which has no `abs`."""

    def emit(builder: Any, x: Any) -> Any:
        x = chosen(builder, "<", chosen(builder, ">", x, x.type(-LARGEST)), x.type(LARGEST))
        return builder.trunc(call(builder, "llvm.lrint.v16i32.v16f32", INTS, x), HALVES)

    return instruction(SHORTS, emit, lanes)


@intrinsic
def each_short(_: Any, number: Any) -> Any:
    return instruction(SHORTS, lambda _, x: x, types.int16)


@intrinsic
def times(_: Any, a: Any, b: Any) -> Any:
    """`a * b // 65536`."""

    def emit(builder: Any, x: Any, y: Any) -> Any:
        return builder.trunc(builder.ashr(builder.mul(builder.sext(x, INTS), builder.sext(y, INTS)), INTS(16)), HALVES)

    return instruction(SHORTS, emit, *_whole(a, b))


@helper
def twice(a: Shorts) -> Shorts:
    """After `times` use this and not a shift, which LLVM would merge into a product of 32 bits."""
    return a + a


@intrinsic
def held_to(_: Any, a: Any, low: Any, high: Any) -> Any:
    def emit(builder: Any, x: Any, low: Any, high: Any) -> Any:
        return call(builder, "llvm.smin.v16i16", HALVES, call(builder, "llvm.smax.v16i16", HALVES, x, low), high)

    return instruction(SHORTS, emit, *_whole(a, low, high))


@intrinsic
def only(_: Any, truths: Any, a: Any) -> Any:
    """0 where a truth is false."""
    return instruction(SHORTS, lambda builder, kept, x: builder.select(kept, x, HALVES(0)), truths, *_whole(a))


@intrinsic
def load_shorts(_: Any, array: Any, index: Any) -> Any:
    """Those that start at a flat index of an int16 array."""
    return instruction(SHORTS, lambda builder, address, at: read(builder, address, at, HALVES), array, types.int64)


@intrinsic
def store_shorts(_: Any, array: Any, index: Any, value: Any) -> Any:
    return instruction(types.void, write, array, types.int64, *_whole(value))


@intrinsic
def dealt_index(_: Any, row: Any, column: Any, stride: Any, start: Any) -> Any:
    """`start + row * stride + column` as words: the even lanes and then the odd, so that none has far to move."""

    def emit(builder: Any, y: Any, x: Any, step: Any, first: Any) -> Any:
        def dealt(shorts: Any) -> Any:
            pairs = builder.bitcast(shorts, _PAIRS)
            even, odd = builder.and_(pairs, _PAIRS(0xFFFF)), builder.lshr(pairs, _PAIRS(16))
            return shuffled(builder, even, odd, list(range(WIDTH)))

        rows = builder.mul(dealt(y), splat(builder, step))
        return builder.add(builder.add(rows, dealt(x)), splat(builder, first))

    return instruction(WORDS, emit, row, column, types.int32, types.int32)


@intrinsic
def dealt_bytes(_: Any, words: Any) -> Any:
    """Of words in the order of `dealt_index`, the four signed bytes, lowest first, each times 256."""

    def emit(builder: Any, x: Any) -> Any:
        halves, parts = builder.bitcast(x, ir.VectorType(HALVES.element, 2 * WIDTH)), []
        for half in (0, 1):
            two = shuffled(builder, halves, halves, [lane // 2 * 2 + lane % 2 * WIDTH + half for lane in range(WIDTH)])
            parts += [builder.shl(two, HALVES(8)), builder.and_(two, HALVES(-256))]
        return cgutils.pack_array(builder, parts)

    return instruction(types.UniTuple(SHORTS, 4), emit, words)
