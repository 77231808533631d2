"""Operations on many consecutive array entries at once: BLOCK countdowns, or FAN of anything else.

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
from graphbandits.compiling.decorators import inlined

BLOCK_BITS, FAN_BITS = 5, 4
BLOCK, FAN = 1 << BLOCK_BITS, 1 << FAN_BITS
WHOLE_BLOCK, WHOLE_FAN = (1 << BLOCK) - 1, (1 << FAN) - 1

_DOUBLES = ir.VectorType(ir.DoubleType(), FAN)
_LABELS, _COUNTDOWNS = ir.VectorType(ir.IntType(32), FAN), ir.VectorType(ir.IntType(16), BLOCK)
_PLACE = types.uintp, types.int64  # an array's address, and the first entry to use


@inlined
def within(first: int, width: int, start: int, stop: int) -> int:
    """Of so many lanes from `first` on, those in start:stop. The two ranges must overlap."""
    return (1 << min(stop - first, width)) - (1 << max(start - first, 0))


@inlined
def last_lane(lanes: int) -> int:
    return 63 - _leading_zeros(lanes)


@inlined
def first_lane(lanes: int) -> int:
    return last_lane(lanes & -lanes)


@inlined
def at_least(array: Floats, first: int, limit: float) -> int:
    """The lanes whose entry is `limit` or more."""
    return _at_least(array.ctypes.data, first, limit)


@inlined
def less_than(array: Floats, first: int, limit: float) -> int:
    """The lanes whose entry is below `limit`, which NaN is not."""
    return _less_than(array.ctypes.data, first, limit)


@inlined
def beating(values: Floats, labels: Int32s, first: int, value: float, label: int) -> int:
    """The lanes with a higher value, or the same value and a lower label."""
    higher = _above(values.ctypes.data, first, value)
    return higher | (at_least(values, first, value) & _below(labels.ctypes.data, first, label))


@inlined
def largest(array: Floats, first: int, lanes: int) -> float:
    """The largest entry in these lanes, or -inf. No entry may be NaN."""
    return _largest(array.ctypes.data, first, lanes)


@inlined
def smallest(array: Int32s, first: int, lanes: int) -> int:
    """The smallest entry in these lanes."""
    return _smallest(array.ctypes.data, first, lanes)


@inlined
def shortest(countdowns: Int16s, first: int) -> int:
    """The smallest entry in any lane."""
    return _shortest(countdowns.ctypes.data, first, WHOLE_BLOCK)


@inlined
def count_down(countdowns: Int16s, first: int, lanes: int, by: int) -> int:
    """Lower these lanes, and return all the lanes that are then negative."""
    return _count_down(countdowns.ctypes.data, first, lanes, by)


@intrinsic
def count_ones(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


@intrinsic
def _leading_zeros(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


def _comparison(sign: str, vector: Any, element: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, _ = _load(builder, vector, arguments)
        compare = builder.fcmp_ordered if vector is _DOUBLES else builder.icmp_signed
        return _to_bits(builder, compare(sign, values, _spread(builder, vector, arguments[2])))

    typed = types.int64(*_PLACE, element), generate
    return intrinsic(lambda typing, address, first, limit: typed)


_at_least = _comparison(">=", _DOUBLES, types.float64)
_above = _comparison(">", _DOUBLES, types.float64)
_less_than = _comparison("<", _DOUBLES, types.float64)
_below = _comparison("<", _LABELS, types.int32)


def _reduction(operation: str, vector: Any, element: Any, neutral: float) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, nothing = _load(builder, vector, arguments)[0], vector([neutral] * vector.count)
        chosen = builder.select(_from_bits(builder, vector, arguments[2]), values, nothing)
        name = f"llvm.vector.reduce.{operation}.v{vector.count}{vector.element.intrinsic_name}"
        function = ir.FunctionType(vector.element, [vector])
        reduce = builder.module.declare_intrinsic(name, fnty=function)
        return builder.call(reduce, [chosen], fastmath=["nnan"] if vector is _DOUBLES else [])

    typed = element(*_PLACE, types.int64), generate
    return intrinsic(lambda typing, address, first, lanes: typed)


_largest = _reduction("fmax", _DOUBLES, types.float64, -math.inf)
_smallest = _reduction("smin", _LABELS, types.int32, 2**31 - 1)
_shortest = _reduction("smin", _COUNTDOWNS, types.int16, 2**15 - 1)


@intrinsic
def _count_down(typing: Any, address: Any, first: Any, lanes: Any, by: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (values, pointer), zeros = _load(builder, _COUNTDOWNS, arguments), _COUNTDOWNS(None)
        chosen = _from_bits(builder, _COUNTDOWNS, arguments[2])
        steps = builder.select(chosen, _spread(builder, _COUNTDOWNS, arguments[3]), zeros)
        values = builder.sub(values, steps)
        builder.store(values, pointer, align=1)
        return _to_bits(builder, builder.icmp_signed("<", values, zeros))

    return types.int64(*_PLACE, types.int64, types.int16), generate


def _load(builder: Any, vector: Any, arguments: Any) -> tuple[Any, Any]:
    """The lanes at the place that the arguments start with, and a pointer to them."""
    array = builder.inttoptr(arguments[0], vector.element.as_pointer())
    pointer = builder.bitcast(builder.gep(array, [arguments[1]]), vector.as_pointer())
    return builder.load(pointer, align=1), pointer


def _spread(builder: Any, vector: Any, value: Any) -> Any:
    """The value in every lane."""
    in_first_lane = builder.insert_element(vector(None), value, ir.IntType(32)(0))
    zeros = ir.VectorType(ir.IntType(32), vector.count)(None)
    return builder.shuffle_vector(in_first_lane, vector(None), zeros)


def _to_bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), ir.IntType(64))


def _from_bits(builder: Any, vector: Any, bits: Any) -> Any:
    flags = ir.VectorType(ir.IntType(1), vector.count)
    return builder.bitcast(builder.trunc(bits, ir.IntType(vector.count)), flags)
