"""Sixteen floats as one value, so that a kernel works on sixteen pairs of hit points at once.

LLVM keeps such a value in vector registers on any processor. A loop over a small array stays in memory.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 16

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_INDEX = ir.IntType(32)


class _Lanes(types.Type):
    pass


LANES = _Lanes("Lanes")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [index])
    return builder.bitcast(first, ir.VectorType(context.get_data_type(kind.dtype), WIDTH).as_pointer())


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """The same number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        one = builder.insert_element(_VECTOR(ir.Undefined), args[0], _INDEX(0))
        return builder.shuffle_vector(one, one, ir.VectorType(_INDEX, WIDTH)([0] * WIDTH))

    return LANES(types.float64), emit


@intrinsic
def lane_numbers(_: Any) -> Any:
    return LANES(), lambda *_: _VECTOR([float(lane) for lane in range(WIDTH)])


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=1)

    return LANES(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Into an array of floats, or of small whole numbers."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address, value = _address(context, builder, array, *args[:2]), args[2]
        if array.dtype != types.float64:
            value = builder.fptosi(value, ir.VectorType(_INDEX, WIDTH))
            value = builder.trunc(value, ir.VectorType(context.get_data_type(array.dtype), WIDTH))
        builder.store(value, address, align=1)

    return types.void(array, types.intp, LANES), emit


@intrinsic
def if_above(_: Any, one: Any, other: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane, `then if one > other else otherwise`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args[:2]), *args[2:])

    return LANES(LANES, LANES, LANES, LANES), emit


@intrinsic
def any_above(_: Any, one: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *args), ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(LANES, LANES), emit


def _arithmetic(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    @intrinsic
    def lanewise(_: Any, one: Any, other: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(*args, flags=["contract"])  # lets a*b+c be one instruction

        return LANES(LANES, LANES), emit

    @overload(operation, strict=False)
    def on_lanes(one: Any, other: Any) -> Any:
        return (lambda one, other: lanewise(one, other)) if one == other == LANES else None


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
