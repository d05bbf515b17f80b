"""This module compiles the kernels into one object file. It runs in a worker process of its own.

Numba translates each function without optimizing it. LLVM then optimizes the whole program once.
"""

import operator
from collections.abc import Callable
from functools import cache
from types import FunctionType, NoneType
from typing import Any, get_type_hints

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from hiptoss.analysis.kernels import backward_induction, forward_propagation, monte_carlo, simd
from hiptoss.analysis.kernels.arrays import item_type
from hiptoss.analysis.kernels.simd import WIDTH

KERNELS = (
    backward_induction.solve_strip,
    backward_induction.solve_states,
    forward_propagation.propagate,
    monte_carlo.play_fights,
)


def compile_kernels(machine: Any) -> bytes:
    numba.config.OPT = numba.config._OptLevel(0)
    program = llvm.parse_assembly("")
    program.triple, program.data_layout = machine.triple, str(machine.target_data)
    for kernel in KERNELS:
        (translated,) = _translate(kernel).overloads.values()
        module = llvm.parse_assembly(translated.library.get_llvm_str())
        module.get_function(translated.fndesc.mangled_name).name = kernel.__name__
        program.link_in(module)
    exported = {kernel.__name__ for kernel in KERNELS}
    for value in (*program.functions, *program.global_variables):
        if not value.is_declaration:
            value.linkage = "external" if value.name in exported else "internal"
    tuning = llvm.create_pipeline_tuning_options(3)
    tuning.loop_vectorization = tuning.loop_unrolling = False  # most loops here are short
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(program, passes)
    return bytes(machine.emit_object(program))


@cache
def _translate(function: Any) -> Any:
    """Translates a function, after all those that it calls."""
    names = {
        name: function.__globals__[name] for name in function.__code__.co_names & function.__globals__.keys()
    }
    for name, value in names.items():
        if isinstance(value, FunctionType):
            names[name] = _INTRINSICS.get(value) or _translate(value)
    *parameters, result = map(_numba_type, get_type_hints(function).values())
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False, "forceinline": True}
    copy = FunctionType(function.__code__, names | {"__name__": function.__module__})
    return numba.njit(result(*parameters), error_model="numpy", **options)(copy)


def _numba_type(annotation: Any) -> Any:
    if hasattr(annotation, "_fields"):
        fields = [_numba_type(field) for field in get_type_hints(annotation).values()]
        return types.BaseTuple.from_types(fields, annotation)
    simple = {int: types.int64, float: types.float64, bool: types.boolean, np.uint64: types.uint64}
    simple |= {NoneType: types.none, simd.Vector: _VECTOR}
    return simple.get(annotation) or types.CPointer(numba.from_dtype(item_type(annotation)))


class _VectorType(types.Type):
    """LLVM keeps such a value in vector registers on any processor."""


_VECTOR = _VectorType("Vector")
_DOUBLES = ir.VectorType(ir.DoubleType(), WIDTH)
_INT32 = ir.IntType(32)

register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _DOUBLES))


@intrinsic
def _splat(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        one = builder.insert_element(_DOUBLES(ir.Undefined), args[0], _INT32(0))
        return builder.shuffle_vector(one, one, ir.VectorType(_INT32, WIDTH)([0] * WIDTH))

    return _VECTOR(types.float64), emit


@intrinsic
def _lane_numbers(_: Any) -> Any:
    return _VECTOR(), lambda *_: _DOUBLES([float(lane) for lane in range(WIDTH)])


@intrinsic
def _load(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(builder.bitcast(builder.gep(args[0], [args[1]]), _DOUBLES.as_pointer()), align=1)

    return _VECTOR(array, types.intp), emit


@intrinsic
def _store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address, value = builder.gep(args[0], [args[1]]), args[2]
        if array.dtype != types.float64:
            value = builder.fptosi(value, ir.VectorType(_INT32, WIDTH))
            value = builder.trunc(value, ir.VectorType(context.get_data_type(array.dtype), WIDTH))
        builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=1)

    return types.void(array, types.intp, _VECTOR), emit


@intrinsic
def _if_above(_: Any, one: Any, other: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args[:2]), *args[2:])

    return _VECTOR(_VECTOR, _VECTOR, _VECTOR, _VECTOR), emit


@intrinsic
def _any_above(_: Any, one: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *args), ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(_VECTOR, _VECTOR), emit


def _define_operator(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda one, other: _VECTOR if one == other == _VECTOR else None)

    @lower_builtin(operation, _VECTOR, _VECTOR)
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args, flags=["contract"])  # lets a*b+c be one instruction


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")

_INTRINSICS: dict[Any, Any] = {
    simd.splat: _splat,
    simd.lane_numbers: _lane_numbers,
    simd.load: _load,
    simd.store: _store,
    simd.if_above: _if_above,
    simd.any_above: _any_above,
}
