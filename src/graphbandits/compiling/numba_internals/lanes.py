"""Operations on WIDTH consecutive array entries at once. A set of them is the bits of an integer.

LLVM unrolls loops this short instead of vectorising them, so these are written as LLVM vectors,
which it maps to whatever instructions the processor has. Callers pad their arrays.
"""

import math
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import leading_zeros
from numba.extending import intrinsic

from graphbandits.compiling.decorators import hot

SHIFT = 5
WIDTH = 1 << SHIFT
ALL = (1 << WIDTH) - 1


@hot
def within(first: int, start: int, stop: int) -> int:
    """The lanes, counted from `first`, that lie in start:stop. The two ranges must overlap."""
    return (1 << min(stop - first, WIDTH)) - (1 << max(start - first, 0))


@hot
def last_lane(lanes: int) -> int:
    return int(63 - leading_zeros(lanes))


@intrinsic
def at_least(typing: Any, array: Any, first: Any, limit: Any) -> Any:
    """at_least(floats, first, limit): the lanes whose entry is `limit` or more."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, _ = _load(context, builder, signature, arguments)
        limits = builder.shuffle_vector(
            builder.insert_element(values.type(None), arguments[2], cgutils.int32_t(0)),
            values.type(None),
            ir.VectorType(cgutils.int32_t, WIDTH)(None),
        )
        return _to_bits(builder, builder.fcmp_ordered(">=", values, limits))

    return types.int64(array, types.int64, types.float64), generate


@intrinsic
def largest(typing: Any, array: Any, first: Any, lanes: Any) -> Any:
    """largest(floats, first, lanes): the largest entry in those lanes, or -inf. No entry is NaN."""
    return types.float64(array, types.int64, types.int64), _reduction("fmax", "f64", -math.inf)


@intrinsic
def smallest(typing: Any, array: Any, first: Any, lanes: Any) -> Any:
    """smallest(int32s, first, lanes): the smallest entry in those lanes."""
    return types.int32(array, types.int64, types.int64), _reduction("smin", "i32", 2**31 - 1)


def _reduction(operation: str, element: str, neutral: float) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, _ = _load(context, builder, signature, arguments)
        nothing = values.type([neutral] * WIDTH)
        chosen = builder.select(_from_bits(builder, arguments[2]), values, nothing)
        reduce = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(values.type.element, [values.type]),
            f"llvm.vector.reduce.{operation}.v{WIDTH}{element}",
        )
        return builder.call(reduce, [chosen], fastmath=["nnan"] if element == "f64" else [])

    return generate


@intrinsic
def count_down(typing: Any, array: Any, first: Any, lanes: Any) -> Any:
    """count_down(integers, first, lanes): take 1 from those lanes; return the negative lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, pointer = _load(context, builder, signature, arguments)
        values = builder.sub(values, builder.zext(_from_bits(builder, arguments[2]), values.type))
        builder.store(values, pointer, align=1)
        return _to_bits(builder, builder.icmp_signed("<", values, values.type(None)))

    return types.int64(array, types.int64, types.int64), generate


def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> tuple[Any, Any]:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    vector = ir.VectorType(context.get_data_type(signature.args[0].dtype), WIDTH)
    pointer = builder.bitcast(builder.gep(array.data, [arguments[1]]), vector.as_pointer())
    return builder.load(pointer, align=1), pointer


def _to_bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), ir.IntType(64))


def _from_bits(builder: Any, bits: Any) -> Any:
    flags = ir.VectorType(ir.IntType(1), WIDTH)
    return builder.bitcast(builder.trunc(bits, ir.IntType(WIDTH)), flags)
