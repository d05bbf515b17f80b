"""This module compiles the kernels into one object file. It runs in a worker process of its own.

Numba translates each function without optimizing it. LLVM then optimizes the whole program once.
"""

import operator
from collections.abc import Callable
from functools import cache, partial
from types import FunctionType, NoneType
from typing import Any, get_type_hints

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import infer_global, make_concrete_template
from numba.extending import lower_builtin, models, register_model

from hiptoss.analysis.kernels import backward_induction, forward_propagation, monte_carlo, simd
from hiptoss.analysis.kernels.arrays import item_type
from hiptoss.analysis.kernels.simd import WIDTH

KERNELS = (
    backward_induction.solve_strip,
    backward_induction.solve_states,
    forward_propagation.propagate,
    monte_carlo.play_fights,
)
# A call passes some eighty pointers, so most functions are inlined. With these that only slows compiling.
_NOT_INLINED = {"iterate_strategies", "_improve", "_best_play_may_stall", "eliminate", "score_of"}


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
    names = {name: function.__globals__.get(name) for name in ("__name__", *function.__code__.co_names)}
    names = {name: _translate(v) if _is_kernel(v) else v for name, v in names.items() if v is not None}
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False, "error_model": "numpy"}
    copy = FunctionType(function.__code__, names)
    return numba.njit(_signature(function), forceinline=function.__name__ not in _NOT_INLINED, **options)(
        copy
    )


def _is_kernel(value: object) -> bool:
    return isinstance(value, FunctionType) and value.__module__ != simd.__name__


def _signature(function: Any) -> Any:
    *parameters, result = map(_numba_type, get_type_hints(function).values())
    return result(*parameters)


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


def _splat(builder: Any, value: Any) -> Any:
    one = builder.insert_element(_DOUBLES(ir.Undefined), value, _INT32(0))
    return builder.shuffle_vector(one, one, ir.VectorType(_INT32, WIDTH)([0] * WIDTH))


def _load(builder: Any, array: Any, index: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(array, [index]), _DOUBLES.as_pointer()), align=1)


def _store(builder: Any, array: Any, index: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(builder.gep(array, [index]), vector.type.as_pointer()), align=1)


def _store_bytes(builder: Any, array: Any, index: Any, vector: Any) -> None:
    whole = builder.fptosi(vector, ir.VectorType(_INT32, WIDTH))
    _store(builder, array, index, builder.trunc(whole, ir.VectorType(ir.IntType(8), WIDTH)))


def _any_above(builder: Any, one: Any, other: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered(">", one, other), ir.IntType(WIDTH))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def _define(function: Any, emit: Callable[..., Any], signature: Any = None) -> None:
    """Has Numba emit these instructions in place of a call to the function."""
    signature = signature or _signature(function)
    infer_global(function, types.Function(make_concrete_template(function.__name__, function, [signature])))
    lower_builtin(function, *signature.args)(lambda context, builder, _, args: emit(builder, *args))


_define(simd.splat, _splat)
_define(simd.lane_numbers, lambda _: _DOUBLES([float(lane) for lane in range(WIDTH)]))
_define(simd.load, _load)
_define(simd.store, _store)
_define(simd.store_bytes, _store_bytes)
_define(
    simd.if_above, lambda builder, a, b, *values: builder.select(builder.fcmp_ordered(">", a, b), *values)
)
_define(simd.any_above, _any_above)
for _operation in (operator.add, operator.sub, operator.mul):
    _emit = partial(getattr(ir.IRBuilder, f"f{_operation.__name__}"), flags=["contract"])  # a*b+c is one step
    _define(_operation, _emit, _VECTOR(_VECTOR, _VECTOR))
