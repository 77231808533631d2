"""Operations on WIDTH consecutive array entries at once.

Each entry is a *lane*, and a set of lanes is held as the bits of an integer. LLVM unrolls loops
this short instead of vectorising them, so these are written as LLVM vectors, which it maps to
whatever instructions the processor has. That takes only Numba's public `intrinsic`. Callers pad
their arrays.
"""

import math
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from graphbandits.common.arrays import Floats, Int16s, Int32s
from graphbandits.compiling.decorators import hot, inlined

SHIFT = 5
WIDTH = 1 << SHIFT
ALL = (1 << WIDTH) - 1

_DOUBLE, _INT16, _INT32 = ir.DoubleType(), ir.IntType(16), ir.IntType(32)


@hot
def within(first: int, start: int, stop: int) -> int:
    """The lanes, counted from `first`, that lie in start:stop. The two ranges must overlap."""
    return (1 << min(stop - first, WIDTH)) - (1 << max(start - first, 0))


@hot
def last_lane(lanes: int) -> int:
    return 63 - _leading_zeros(lanes)


@inlined
def at_least(array: Floats, first: int, limit: float) -> int:
    """The lanes whose entry is `limit` or more."""
    return _at_least(array.ctypes.data, first, limit)


@inlined
def largest(array: Floats, first: int, lanes: int) -> float:
    """The largest entry in these lanes, or -inf. No entry may be NaN."""
    return _largest(array.ctypes.data, first, lanes)


@inlined
def smallest(array: Int32s, first: int, lanes: int) -> int:
    """The smallest entry in these lanes."""
    return _smallest(array.ctypes.data, first, lanes)


@inlined
def count_down(array: Int16s, first: int, lanes: int) -> int:
    """Take 1 from these lanes, and return all the lanes that are then negative."""
    return _count_down(array.ctypes.data, first, lanes)


@intrinsic
def _leading_zeros(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


@intrinsic
def _at_least(typing: Any, address: Any, first: Any, limit: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, _ = _load(builder, _DOUBLE, arguments)
        in_first_lane = builder.insert_element(values.type(None), arguments[2], _INT32(0))
        zeros = ir.VectorType(_INT32, WIDTH)(None)
        limits = builder.shuffle_vector(in_first_lane, values.type(None), zeros)
        return _to_bits(builder, builder.fcmp_ordered(">=", values, limits))

    return types.int64(types.uintp, types.int64, types.float64), generate


@intrinsic
def _largest(typing: Any, address: Any, first: Any, lanes: Any) -> Any:
    generate = _reduction(f"fmax.v{WIDTH}f64", _DOUBLE, -math.inf, ["nnan"])
    return types.float64(types.uintp, types.int64, types.int64), generate


@intrinsic
def _smallest(typing: Any, address: Any, first: Any, lanes: Any) -> Any:
    generate = _reduction(f"smin.v{WIDTH}i32", _INT32, 2**31 - 1, [])
    return types.int32(types.uintp, types.int64, types.int64), generate


def _reduction(operation: str, element: Any, neutral: float, flags: list[str]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, _ = _load(builder, element, arguments)
        nothing = values.type([neutral] * WIDTH)
        chosen = builder.select(_from_bits(builder, arguments[2]), values, nothing)
        function = ir.FunctionType(element, [values.type])
        reduce = builder.module.declare_intrinsic(f"llvm.vector.reduce.{operation}", fnty=function)
        return builder.call(reduce, [chosen], fastmath=flags)

    return generate


@intrinsic
def _count_down(typing: Any, address: Any, first: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, pointer = _load(builder, _INT16, arguments)
        values = builder.sub(values, builder.zext(_from_bits(builder, arguments[2]), values.type))
        builder.store(values, pointer, align=1)
        return _to_bits(builder, builder.icmp_signed("<", values, values.type(None)))

    return types.int64(types.uintp, types.int64, types.int64), generate


def _load(builder: Any, element: Any, arguments: Any) -> tuple[Any, Any]:
    """The lanes that start at an array's address and a first entry, and a pointer to them."""
    entry = builder.gep(builder.inttoptr(arguments[0], element.as_pointer()), [arguments[1]])
    pointer = builder.bitcast(entry, ir.VectorType(element, WIDTH).as_pointer())
    return builder.load(pointer, align=1), pointer


def _to_bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), ir.IntType(64))


def _from_bits(builder: Any, bits: Any) -> Any:
    flags = ir.VectorType(ir.IntType(1), WIDTH)
    return builder.bitcast(builder.trunc(bits, ir.IntType(WIDTH)), flags)
