"""Sixteen 32-bit integers: places in a table, and what is gathered from there."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from cbmp.kernels.emitting import (
    FLOATS,
    I32,
    I64,
    INTS,
    LANES,
    WIDTH,
    WORDS,
    instruction,
    intrinsic,
    read,
    shuffled,
    splat,
    write,
)  # fmt: skip

Words = Any


@intrinsic
def flat_index(_: Any, row: Any, column: Any, stride: Any, start: Any) -> Any:
    """`start + int(row) * stride + int(column)`."""

    def emit(builder: Any, y: Any, x: Any, step: Any, first: Any) -> Any:
        rows = builder.mul(builder.fptosi(y, INTS), splat(builder, step))
        return builder.add(builder.add(rows, builder.fptosi(x, INTS)), splat(builder, first))

    return instruction(WORDS, emit, row, column, types.int32, types.int32)


@intrinsic
def load_words(_: Any, table: Any, index: Any) -> Any:
    return instruction(WORDS, lambda builder, address, at: read(builder, address, at, INTS), table, types.int64)


@intrinsic
def store_words(_: Any, table: Any, index: Any, words: Any) -> Any:
    return instruction(types.void, write, table, types.int64, words)


@intrinsic
def gather(_: Any, table: Any, start: Any, places: Any, count: Any) -> Any:
    """For each lane, `count` words from a flat index of an array: `start` plus its place. Gives that many values.

    Plain loads beat a gather instruction, and one wide load fetches all of a lane's words.
    """
    if not isinstance(count, types.IntegerLiteral):
        return None
    width = count.literal_value

    def emit(builder: Any, address: Any, first: Any, x: Any, _: Any) -> Any:
        spilled, source = cgutils.alloca_once(builder, INTS), builder.gep(address, [first])
        builder.store(x, spilled)
        slots = builder.bitcast(spilled, I32.as_pointer())
        # Atomic, or LLVM would turn these loads into the slower extraction of each lane.
        places = [
            builder.load_atomic(builder.gep(slots, [I64(lane)]), "monotonic", 4, typ=I32) for lane in range(WIDTH)
        ]
        parts = [read(builder, source, builder.zext(place, I64), ir.VectorType(I32, width)) for place in places]
        while len(parts) > 1:
            picks = list(range(2 * parts[0].type.count))
            parts = [shuffled(builder, *pair, picks) for pair in zip(parts[::2], parts[1::2], strict=True)]
        words = [shuffled(builder, parts[0], parts[0], list(range(k, WIDTH * width, width))) for k in range(width)]
        return cgutils.pack_array(builder, words)

    return instruction(types.UniTuple(WORDS, width), emit, table, types.int64, places, count)


@intrinsic
def as_floats(_: Any, words: Any) -> Any:
    """The same bits."""
    return instruction(LANES, lambda builder, x: builder.bitcast(x, FLOATS), words)


@intrinsic
def unsigned_bytes(_: Any, words: Any) -> Any:
    """The four bytes of each word, lowest first, as four lanes values."""

    def emit(builder: Any, x: Any) -> Any:
        parts = [builder.and_(builder.lshr(x, INTS(bits)), INTS(255)) for bits in (0, 8, 16, 24)]
        return cgutils.pack_array(builder, [builder.sitofp(part, FLOATS) for part in parts])

    return instruction(types.UniTuple(LANES, 4), emit, words)


@intrinsic
def fetch(_: Any, table: Any, places: Any, index: Any) -> Any:
    """A table's words, at the sixteen places that start at an index of an int32 array."""

    def emit(builder: Any, address: Any, listed: Any, at: Any) -> Any:
        words = INTS(ir.Undefined)
        for lane in range(0, WIDTH, 2):
            pair = read(builder, listed, builder.add(at, I64(lane)), I64)
            for half, place in enumerate([builder.and_(pair, I64(0xFFFFFFFF)), builder.lshr(pair, I64(32))]):
                words = builder.insert_element(words, read(builder, address, place, I32), I32(lane + half))
        return words

    return instruction(WORDS, emit, table, places, types.int64)
