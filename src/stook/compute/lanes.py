"""Sixteen floats at a time, for kernels whose inner loops are too short for the compiler to vectorise.

These are LLVM's portable vectors: one register under AVX-512, two under AVX2 and four on ARM. They add and multiply
with `+` and `*`, and exist only inside kernels. Numba's cache does not notice edits here: clear it after one.
"""

import operator
from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, lower_builtin, models, register_jitable, register_model, type_callable

from stook.compute.kernel import Function

LANES = 16

_INTEGER = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


def padded_table(count: int, width: int) -> np.ndarray:
    """Zeros, in rows that are widened to whole vectors and that start on cache lines."""
    width += -width % LANES
    room = np.zeros(count * width + LANES, np.float32)
    start = -room.ctypes.data // room.itemsize % LANES
    return room[start : start + count * width].reshape(count, width)


def padded(matrix: np.ndarray) -> np.ndarray:
    table = padded_table(*matrix.shape)
    table[:, : matrix.shape[1]] = matrix
    return table


def inlined(function: Function) -> Function:
    """A piece of a kernel's inner loop, where a call or a reference count would cost more than the work."""
    return cast(Function, register_jitable(forceinline=True, _nrt=False)(function))


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a function that emits instructions callable from kernels. It gets an array as a pointer to its floats."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            operands = [
                context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            emitted = emit(builder, *operands)
            return context.get_dummy_value() if result is types.none else emitted

        operation: Callable[..., Any] = intrinsic(wraps(emit)(lambda *_: (result(*parameters), lower)))
        return operation

    return define


def _address(builder: Any, array: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(array, [at]), _VECTOR.as_pointer())


def _indices(values: Any) -> Any:
    return ir.Constant(ir.VectorType(_INTEGER, LANES), list(values))


def _repeated(builder: Any, value: Any) -> Any:
    blank = ir.Constant(ir.VectorType(value.type, LANES), None)
    return builder.shuffle_vector(builder.insert_element(blank, value, _INTEGER(0)), blank, _indices([0] * LANES))


@_operation(_LANES, types.float32[::1], types.intp)
def load(builder: Any, array: Any, at: Any) -> Any:
    return builder.load(_address(builder, array, at), align=4, typ=_VECTOR)


@_operation(types.none, types.float32[::1], types.intp, _LANES)
def store(builder: Any, array: Any, at: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, array, at), align=4)


@_operation(types.none, types.float32[::1], types.intp)
def prefetch(builder: Any, array: Any, at: Any) -> None:
    address = _address(builder, array, at)
    signature = ir.FunctionType(ir.VoidType(), [address.type, _INTEGER, _INTEGER, _INTEGER])
    read, keep_close, data = _INTEGER(0), _INTEGER(3), _INTEGER(1)
    builder.call(
        get_or_insert_function(builder.module, signature, "llvm.prefetch.p0"), [address, read, keep_close, data]
    )


@_operation(_LANES, types.float32)
def spread(builder: Any, value: Any) -> Any:
    """One value in every lane."""
    return _repeated(builder, value)


@_operation(types.float32, _LANES, types.intp)
def lane(builder: Any, lanes: Any, index: Any) -> Any:
    return builder.extract_element(lanes, index)


@_operation(_LANES, _LANES, types.intp)
def without(builder: Any, lanes: Any, index: Any) -> Any:
    """Zero in one lane. An index outside the vector changes nothing."""
    is_it = builder.icmp_signed("==", _indices(range(LANES)), _repeated(builder, builder.trunc(index, _INTEGER)))
    return builder.select(is_it, _VECTOR(None), lanes)


@_operation(_LANES, _LANES)
def running_sums(builder: Any, lanes: Any) -> Any:
    for step in (1, 2, 4, 8):
        shifted = builder.shuffle_vector(_VECTOR(None), lanes, _indices(range(LANES - step, 2 * LANES - step)))
        lanes = builder.fadd(lanes, shifted)
    return lanes


@_operation(types.float32, _LANES)
def total(builder: Any, lanes: Any) -> Any:
    for step in (8, 4, 2, 1):
        lanes = builder.fadd(lanes, builder.shuffle_vector(lanes, lanes, _indices(range(step, LANES + step))))
    return builder.extract_element(lanes, _INTEGER(0))


@_operation(types.int64, _LANES, types.float32)
def count_up_to(builder: Any, lanes: Any, limit: Any) -> Any:
    """How many lanes are no greater than a limit."""
    bits = builder.bitcast(builder.fcmp_ordered("<=", lanes, _repeated(builder, limit)), ir.IntType(LANES))
    return builder.ctpop(builder.zext(bits, ir.IntType(64)))


def _bind(symbol: Callable[..., Any], instruction: Callable[..., Any]) -> None:
    type_callable(symbol)(lambda _: lambda left, right: _LANES if left == right == _LANES else None)
    lower_builtin(symbol, _Lanes, _Lanes)(lambda _, builder, __, operands: instruction(builder, *operands))


_bind(operator.add, ir.IRBuilder.fadd)
_bind(operator.iadd, ir.IRBuilder.fadd)
_bind(operator.mul, ir.IRBuilder.fmul)
