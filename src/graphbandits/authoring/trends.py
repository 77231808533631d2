"""Works out from an index's formula whether it rises or falls with the mean, n and t.

The formula is called once, with `Trend`s in place of numbers. Each operation on them follows the
rules of signs, so what comes out is a proof. The one exception is an index found by bisection,
whose direction rests on calculus: it is reported as such, for `index.py` to test with numbers.

A formula may call only what is known to give the same value each time. Any other call, such as a
random draw, ends the proof.
"""

import math
import operator
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import reduce
from typing import Any, NoReturn

import numpy as np

from graphbandits.compiling.frozen import nested_code
from graphbandits.compiling.plain import LongIntegerUfunc, Rebinding

_INCREASING = "sqrt cbrt log log2 log10 log1p exp expm1 tanh floor ceil"
# These and all of `math` give the same value each time. So do NumPy's ufuncs, such as `np.sin`.
_STEADY = abs, bool, enumerate, int, len, pow, range, round, sum, zip, np.int64
_SHARED = {"t", "arms"}  # the variables that are the same for all arms
_SAMPLES = {"mean": 0.37, "variance": 0.11}
_STEPS = 8  # a comparison that one call meets so often is a step of a search


class Unproved(Exception):
    """The text says what stands in the way."""


@dataclass
class _Trace:
    """What one call of a formula has done with the variables."""

    branches: Counter[Any] = field(default_factory=Counter)
    slow_calls: int = 0  # of functions such as `log`, on a value that differs from arm to arm


@dataclass(frozen=True, eq=False)
class Trend:
    """A quantity's range, and the variables with which it may rise or fall."""

    sample: float  # its value at one point, which decides the way taken through branches
    low: float
    high: float
    rises: frozenset[str] = frozenset()
    falls: frozenset[str] = frozenset()
    trace: _Trace = field(default_factory=_Trace)

    __array_ufunc__ = None  # so that NumPy's numbers leave the arithmetic to this class

    def _like(self, sample: float, ends: list[float], *parts: "Trend") -> "Trend":
        """A result that goes the way that all the parts go."""
        rises, falls = (
            frozenset().union(*(getattr(p, s) for p in parts)) for s in ("rises", "falls")
        )
        low, high = (-math.inf, math.inf) if np.isnan(ends).any() else (min(ends), max(ends))
        return Trend(sample, low, high, rises, falls, self.trace)

    def _wrapped(self, other: Any) -> "Trend":
        return other if isinstance(other, Trend) else Trend(other, other, other, trace=self.trace)

    def _times_sign_of(self, other: "Trend") -> "Trend":
        if other.low >= 0:
            return self
        both = self.rises | self.falls
        return -self if other.high <= 0 else replace(self, rises=both, falls=both)

    def __neg__(self) -> "Trend":
        return Trend(-self.sample, -self.high, -self.low, self.falls, self.rises, self.trace)

    def __abs__(self) -> "Trend":
        ends = [abs(self.low), abs(self.high), *([0] if self.low < 0 < self.high else [])]
        return self._like(abs(self.sample), ends, self._times_sign_of(self))

    def __add__(self, other: Any) -> "Trend":
        other = self._wrapped(other)
        ends = [self.low + other.low, self.high + other.high]
        return self._like(self.sample + other.sample, ends, self, other)

    def __mul__(self, other: Any) -> "Trend":
        other = self._wrapped(other)
        ends = [
            a * b if a and b else 0 for a in (self.low, self.high) for b in (other.low, other.high)
        ]
        parts = self._times_sign_of(other), other._times_sign_of(self)
        return self._like(self.sample * other.sample, ends, *parts)

    def _inverse(self) -> "Trend":
        if self.low > 0 or self.high < 0:
            return self._like(1 / self.sample, [1 / self.low, 1 / self.high], -self)
        return self._like(1 / self.sample, [math.nan], self, -self)

    def __pow__(self, power: Any) -> "Trend":
        if isinstance(power, Trend):
            return (self.through(np.log) * power).through(np.exp)
        if power < 0:
            return (self**-power)._inverse()
        if float(power).is_integer() and self.low < 0:
            return reduce(operator.mul, [self] * int(power), self._wrapped(1))
        return self.through(lambda x: np.float64(max(x, 0)) ** power)

    def through(self, increasing: Callable[[float], Any]) -> "Trend":
        """Below its domain a function fails the run, so only the rest of the range counts."""
        if increasing not in (np.sqrt, np.floor, np.ceil) and (self.rises | self.falls) - _SHARED:
            self.trace.slow_calls += 1
        with np.errstate(all="ignore"):
            low, high = increasing(self.low), increasing(self.high)
            low = increasing(0.0) if np.isnan(low) and increasing is np.sqrt else low
            return self._like(
                float(increasing(self.sample)), [-math.inf if np.isnan(low) else low, high], self
            )

    def _compared(self, other: Any, holds: Callable[[Any, Any], bool]) -> bool:
        other = self._wrapped(other)
        gap, is_equality = self - other, holds in (operator.eq, operator.ne)
        if holds(gap.low, 0) != holds(gap.high, 0) or (is_equality and gap.low < 0 < gap.high):
            variables, frame = gap.rises | gap.falls, sys._getframe(2)
            # A formula may treat a mean of exactly 0 or 1 apart, as the KL divergence must.
            at_an_end = variables == {"mean"} and min(abs(gap.low), abs(gap.high)) < 1e-6
            # Only a search compares the mean again and again. No test could cover every n and t.
            if "mean" not in variables or (is_equality and not at_an_end):
                raise Unproved(f"it has a branch that depends on {min(variables)}")
            self.trace.branches[frame.f_code, frame.f_lasti, at_an_end, min(variables)] += 1
        return holds(self.sample, other.sample)

    def __bool__(self) -> bool:
        return self._compared(0, operator.ne)

    def __float__(self) -> float:
        raise Unproved("it uses a function whose direction is not known")

    __radd__, __rmul__, __hash__ = __add__, __mul__, object.__hash__


def _define_other_operators() -> None:
    methods: dict[str, Any] = {
        "sub": lambda a, b: a + -b,
        "rsub": lambda a, b: -a + b,
        "truediv": lambda a, b: a * a._wrapped(b)._inverse(),
        "rtruediv": lambda a, b: a._inverse() * b,
        "rpow": lambda a, b: a._wrapped(b) ** a,
        "pos": lambda a: a,
    }
    for compare in (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne):
        methods[compare.__name__] = lambda a, b, holds=compare: a._compared(b, holds)
    for name, method in methods.items():
        setattr(Trend, f"__{name}__", method)


_define_other_operators()


@dataclass(frozen=True)
class Directions:
    """Of an index that goes only one way with t, and with the number of arms."""

    rises_with_mean: bool  # whether it also never falls as the mean rises, nor rises with n
    rises_with_t: bool
    rises_with_arms: bool
    by_bisection: bool  # if so, this is yet to be tested
    slow_calls: int  # as for `_Trace`


def directions(
    formula: Any, arguments: Mapping[str, Any], ranges: Mapping[str, tuple[str, float, float]]
) -> Directions:
    """Raise `Unproved` unless ceilings can be trusted for this formula.

    Args:
        formula: the user's function.
        arguments: its arguments that stay the same throughout a run, by name.
        ranges: for each of the others, the variable that it stands for and that variable's range.
    """
    trace, trends = _Trace(), {}
    branches = trace.branches
    for name, (variable, low, high) in ranges.items():
        sample = _SAMPLES.get(variable) or (low * high) ** (0.3 if variable == "n" else 0.7)
        trends[name] = Trend(sample, low, high, frozenset([variable]), trace=trace)
    try:
        rebinding = Rebinding(_stand_in)
        result = rebinding.copy_of(formula)(**arguments, **trends)
    except Unproved:
        raise
    except Exception:
        raise Unproved("it uses an operation whose direction is not known") from None
    if any(code.co_exceptiontable for f in rebinding.copies for code in nested_code(f.__code__)):
        raise Unproved("it catches errors, which is a branch that cannot be followed")
    for (*_, at_an_end, variable), times in branches.items():
        if times < _STEPS and not (at_an_end and max(branches.values()) >= _STEPS):
            raise Unproved(f"it has a branch that depends on {variable}")
    rises, falls = (result.rises, result.falls) if isinstance(result, Trend) else (set(), set())
    if both := {"t", "arms"} & rises & falls:
        raise Unproved(f"it may both rise and fall with {min(both)}")
    variables = {variable for variable, *_ in ranges.values()}
    if branches and ("n" in rises or variables & {"variance", "degree"}):
        raise Unproved("its search cannot be tested for monotony in the mean, n and t")
    is_steady = "n" not in rises and "variance" not in rises | falls
    return Directions(
        rises_with_mean=is_steady and ("mean" not in falls or bool(branches)),
        rises_with_t="t" in rises or bool(branches),
        rises_with_arms="arms" in rises or bool(branches),
        by_bisection=bool(branches),
        slow_calls=trace.slow_calls,
    )


def _stand_in(value: Any) -> Any:
    """What the traced formula gets in place of something that it refers to."""
    if id(value) in _STAND_INS:
        return _STAND_INS[id(value)]
    is_constant = isinstance(
        value, int | float | str | np.number | np.ndarray | tuple | Enum | None
    )
    is_mathematical = isinstance(value, np.ufunc) or getattr(value, "__self__", None) is math
    if is_constant or is_mathematical or any(value is each for each in _STEADY):
        return value
    return _Unknown(getattr(value, "__name__", type(value).__name__))


@dataclass(frozen=True)
class _Unknown:
    _name: str

    def __call__(self, *arguments: Any, **named: Any) -> NoReturn:
        raise Unproved(f"it calls `{self._name}`, which may give another value each time")


def _stand_ins() -> dict[int, Any]:
    """By the id of the function that each stands in for."""

    def lifted(usual: Any, rule: Any) -> Any:
        usual = LongIntegerUfunc(usual) if isinstance(usual, np.ufunc) else usual
        return lambda *values: (rule if any(isinstance(v, Trend) for v in values) else usual)(
            *values
        )

    def extreme(pick: Any) -> Any:
        def rule(*values: Any) -> Trend:
            first = next(value for value in values if isinstance(value, Trend))
            trends = list(map(first._wrapped, values))
            sample, *ends = (pick(getattr(t, s) for t in trends) for s in ("sample", "low", "high"))
            return first._like(sample, ends, *trends)

        return rule

    rules: dict[Any, Any] = {
        float: operator.pos,
        np.float64: operator.pos,
        math.pow: pow,
        np.power: pow,
    }
    rules |= {each: extreme(min) for each in (min, np.minimum)} | {np.abs: abs, math.fabs: abs}
    rules |= {each: extreme(max) for each in (max, np.maximum)}
    for name in _INCREASING.split():
        rules |= dict.fromkeys(
            [getattr(math, name), getattr(np, name)],
            operator.methodcaller("through", getattr(np, name)),
        )
    silent = {id(each): lambda *_, **__: None for each in (print, breakpoint)}
    return {id(usual): lifted(usual, rule) for usual, rule in rules.items()} | silent


_STAND_INS = _stand_ins()
