"""The LLVM types of sixteen lanes, and a short way to write numba intrinsics on them."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 16
I8, I16, I32, I64 = map(ir.IntType, (8, 16, 32, 64))
FLOATS, INTS, HALVES, BYTES = (ir.VectorType(element, WIDTH) for element in (ir.FloatType(), I32, I16, I8))

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = _intrinsic


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, element: Any) -> None:
        super().__init__(name)
        self.element = element


register_model(VectorType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.VectorType(kind.element, WIDTH))
)
LANES, WORDS = VectorType("lanes", ir.FloatType()), VectorType("words", I32)
SHORTS, TRUTHS = VectorType("shorts", I16), VectorType("truths", ir.IntType(1))


def instruction(result: Any, emit: Callable[..., Any], *kinds: Any) -> tuple[Any, Callable[..., Any]]:
    """An intrinsic's signature and body. `emit` gets a builder and the operands, an array as its address."""
    if any(isinstance(kind, types.Array) and kind.layout != "C" for kind in kinds):
        raise TypeError("lanes need a contiguous array")

    def body(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        def lower(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            return splat(builder, value) if kind in (types.float32, types.int16) else value

        return emit(builder, *map(lower, signature.args, operands))

    return result(*kinds), body


def define_operator(symbol: Any, arity: int, operand: VectorType, result: VectorType, emit: Callable[..., Any]) -> None:
    """A plain number on either side stands for sixteen of itself."""
    number = types.int16 if operand == SHORTS else types.float32

    def one(a: Any) -> Any:
        return result if a == operand else None

    def two(a: Any, b: Any) -> Any:
        return result if operand in (a, b) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def vector(kind: Any, value: Any) -> Any:
            return value if kind == operand else splat(builder, context.cast(builder, value, kind, number))

        return emit(builder, *map(vector, signature.args, values))

    type_callable(symbol)(lambda _: one if arity == 1 else two)
    mixed = [(operand, operand), (operand, types.Number), (types.Number, operand)]
    for kinds in [(operand,)] if arity == 1 else mixed:
        lower_builtin(symbol, *kinds)(lower)


def real(*kinds: Any) -> list[Any]:
    """Operands of these kinds reach `emit` as lanes."""
    return [kind if isinstance(kind, VectorType) else types.float32 for kind in kinds]


def splat(builder: Any, value: Any, count: int = WIDTH) -> Any:
    blank = ir.VectorType(value.type, count)(ir.Undefined)
    return shuffled(builder, builder.insert_element(blank, value, I32(0)), blank, [0] * count)


def shuffled(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(I32, len(picks))(picks))


def chosen(builder: Any, order: str, x: Any, y: Any) -> Any:
    """Of floats, `x` where it stands in this order to `y`, and else `y`."""
    return builder.select(builder.fcmp_ordered(order, x, y), x, y)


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
