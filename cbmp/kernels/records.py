"""Sixteen records of a structured array at once, whose fields are read and written as lanes.

`batch(strokes, i).x` is `strokes[i : i + 16]["x"]`. A bool field gives truths, and one of several floats a tuple.
Past the array's end the last record stands in, so a kernel needs no loop for the remainder.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_getattr_generic, lower_setattr_generic, models, register_model

from cbmp.kernels.emitting import I8, I32, I64, LANES, TRUTHS, WIDTH, intrinsic, read, write


class _BatchType(types.Type):  # type: ignore[misc]
    def __init__(self, record: Any) -> None:
        super().__init__(f"batch of {record}")
        self.record = record


register_model(_BatchType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.ArrayType(I8.as_pointer(), WIDTH))
)


@intrinsic
def batch(_: Any, records: Any, first: Any) -> Any:
    def body(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        array = context.make_array(records)(context, builder, operands[0])
        last, stride = (
            builder.sub(builder.extract_value(array.shape, 0), I64(1)),
            builder.extract_value(array.strides, 0),
        )
        start, places = builder.bitcast(array.data, I8.as_pointer()), []
        for lane in range(WIDTH):
            index = builder.add(operands[1], I64(lane))
            index = builder.select(builder.icmp_signed("<", index, last), index, last)
            places.append(builder.gep(start, [builder.mul(index, stride)]))
        return cgutils.pack_array(builder, places)

    return _BatchType(records.dtype)(records, types.int64), body


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _BatchType

    def generic_resolve(self, kind: _BatchType, name: str) -> Any:
        field = kind.record.typeof(name)
        if isinstance(field, types.NestedArray):
            return types.UniTuple(LANES, field.nitems)
        return TRUTHS if field == types.boolean else LANES


def _slots(context: Any, kind: _BatchType, name: str) -> tuple[Any, Any, list[Any]]:
    """The type of a field's numbers, how they are stored, and the offset of each."""
    field, offset = kind.record.typeof(name), kind.record.offset(name)
    number, count = (field.dtype, field.nitems) if isinstance(field, types.NestedArray) else (field, 1)
    stored = context.get_data_type(number)
    return number, stored, [I64(offset + k * context.get_abi_sizeof(stored)) for k in range(count)]


@lower_getattr_generic(_BatchType)  # type: ignore[untyped-decorator]
def _get(context: Any, builder: Any, kind: _BatchType, places: Any, name: str) -> Any:
    number, stored, offsets = _slots(context, kind, name)
    values = []
    for offset in offsets:
        vector = ir.VectorType(stored, WIDTH)(ir.Undefined)
        for lane, place in enumerate(cgutils.unpack_tuple(builder, places)):
            vector = builder.insert_element(vector, read(builder, place, offset, stored), I32(lane))
        if number == types.boolean:
            vector = builder.icmp_unsigned("!=", vector, vector.type(None))
        elif isinstance(number, types.Integer):
            vector = builder.uitofp(vector, context.get_value_type(LANES))
        values.append(vector)
    return values[0] if len(values) == 1 else cgutils.pack_array(builder, values)


@lower_setattr_generic(_BatchType)  # type: ignore[untyped-decorator]
def _set(context: Any, builder: Any, signature: Any, operands: Any, name: str) -> None:
    (number, stored, offsets), (places, value) = _slots(context, signature.args[0], name), operands
    values = [value] if len(offsets) == 1 else cgutils.unpack_tuple(builder, value)
    for offset, vector in zip(offsets, values, strict=True):
        if number != types.float32:
            vector = (builder.zext if number == types.boolean else builder.fptosi)(vector, ir.VectorType(stored, WIDTH))
        for lane, place in enumerate(cgutils.unpack_tuple(builder, places)):
            write(builder, place, offset, builder.extract_element(vector, I32(lane)))
