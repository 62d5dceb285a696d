"""The LLVM types of sixteen lanes, and a short way to write numba intrinsics on them."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic
from numba.extending import models, register_model

WIDTH = 16
I8, I32, I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
FLOATS, INTS, BYTES = (ir.VectorType(element, WIDTH) for element in (ir.FloatType(), I32, I8))

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = _intrinsic


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, element: Any) -> None:
        super().__init__(name)
        self.element = element


register_model(VectorType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.VectorType(kind.element, WIDTH))
)
LANES, WORDS = VectorType("lanes", ir.FloatType()), VectorType("words", I32)
TRUTHS = VectorType("truths", ir.IntType(1))


def instruction(result: Any, emit: Callable[..., Any], *kinds: Any) -> tuple[Any, Callable[..., Any]]:
    """An intrinsic's signature and body. `emit` gets a builder and the operands, an array as its address."""
    if any(isinstance(kind, types.Array) and kind.layout != "C" for kind in kinds):
        raise TypeError("lanes need a contiguous array")

    def body(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        def lower(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            return splat(builder, value) if kind == types.float32 else value

        return emit(builder, *map(lower, signature.args, operands))

    return result(*kinds), body


def real(*kinds: Any) -> list[Any]:
    """Operands of these kinds reach `emit` as lanes."""
    return [kind if isinstance(kind, VectorType) else types.float32 for kind in kinds]


def splat(builder: Any, value: Any, count: int = WIDTH) -> Any:
    blank = ir.VectorType(value.type, count)(ir.Undefined)
    return shuffled(builder, builder.insert_element(blank, value, I32(0)), blank, [0] * count)


def shuffled(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(I32, len(picks))(picks))


def call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    shape = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), operands)


def pointer(builder: Any, address: Any, index: Any, kind: Any) -> Any:
    """To a value of this kind that starts at an index of an array."""
    return builder.bitcast(builder.gep(address, [index]), kind.as_pointer())


def read(builder: Any, address: Any, index: Any, kind: Any) -> Any:
    return builder.load(pointer(builder, address, index, kind), align=1, typ=kind)


def write(builder: Any, address: Any, index: Any, value: Any) -> None:
    builder.store(value, pointer(builder, address, index, value.type), align=1)
