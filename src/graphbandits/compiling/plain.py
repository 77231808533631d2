"""Runs a function that was written for Numba as plain Python."""

import builtins
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from graphbandits.compiling.checked import is_helper
from graphbandits.compiling.frozen import nested_code
from graphbandits.compiling.numba_internals.dispatchers import (
    Dispatcher,
    keep_on_disk,
    vectorised_function,
)
from graphbandits.provenance.modules import is_own

# Numba has its own order for the ties of a sort and for the terms of a sum.
_ORDERED_BY_NUMBA = np.argsort, np.argpartition, np.sum, np.mean
# It has its own random numbers too.
_NUMBAS_RANDOM = {
    id(getattr(module, name)): f"{module.__name__}.{name}"
    for module in (random, np.random)
    for name in module.__all__
    if not isinstance(getattr(module, name), type)
}


def as_plain_python(function: FunctionType) -> Callable[..., Any]:
    """A copy that runs uncompiled, helpers and all, but draws the compiled function's numbers."""
    return Rebinding(_stand_in).copy_of(function)


def _stand_in(value: Any) -> Any:
    if name := _NUMBAS_RANDOM.get(id(value)):
        return partial(_by_numba, name)
    if any(value is each for each in _ORDERED_BY_NUMBA):
        return partial(_in_numbas_order, value)
    if isinstance(value, np.ufunc):
        return LongIntegerUfunc(value)
    is_function = callable(value) and not isinstance(value, type)
    if is_function and getattr(value, "__module__", None) == "numpy":
        return lambda *given, **named: _Array.of(value(*given, **named))
    return value


def _by_numba(name: str, *given: Any, **named: Any) -> Any:
    return _Array.of(_compiled_call(name, len(given), tuple(named))(*given, *named.values()))


def _in_numbas_order(function: Any, array: Any, *given: Any, **named: Any) -> Any:
    """Numba takes few of NumPy's options, so a call that has any is left to NumPy."""
    required = 1 if function is np.argpartition else 0
    if named or len(given) != required:
        return _Array.of(function(np.asarray(array), *given, **named))
    return _by_numba(f"numpy.{function.__name__}", np.asarray(array), *given)


class _Array(np.ndarray[Any, Any]):
    """An array whose methods sort and add as Numba's do, so that they break ties alike."""

    @classmethod
    def of(cls, value: Any) -> Any:
        return value.view(cls) if type(value) is np.ndarray else value

    def __array_wrap__(self, result: Any, *context: Any) -> Any:
        return self.of(result) if result.ndim else result[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def argsort(self, *given: Any, **named: Any) -> Any:
        return _in_numbas_order(np.argsort, self, *given, **named)

    def sum(self, *given: Any, **named: Any) -> Any:
        return _in_numbas_order(np.sum, self, *given, **named)

    def mean(self, *given: Any, **named: Any) -> Any:
        return _in_numbas_order(np.mean, self, *given, **named)


@dataclass(frozen=True)
class LongIntegerUfunc:
    """A function such as `np.log`, which also takes an integer of over 64 bits, as a float."""

    _ufunc: Any

    def __call__(self, *values: Any, **options: Any) -> Any:
        fitting = (float(v) if type(v) is int and abs(v) >= 2**63 else v for v in values)
        return self._ufunc(*fitting, **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._ufunc, name)


@cache
def _compiled_call(name: str, count: int, keywords: tuple[str, ...]) -> Any:
    positional = [f"argument_{place}" for place in range(count)]
    passed = ", ".join([*positional, *(f"{word}={word}" for word in keywords)])
    text = f"lambda {', '.join([*positional, *keywords])}: {name}({passed})"
    function = eval(text, {"random": random, "numpy": np, "__name__": __name__})
    function.__qualname__ = function.__name__ = "_".join([*name.split("."), str(count), *keywords])
    dispatcher = numba.njit(function)
    keep_on_disk(dispatcher, text)
    return dispatcher


class Rebinding:
    """Copies a function and its helpers, with `stand_in(value)` for all else that they refer to."""

    def __init__(self, stand_in: Callable[[Any], Any]) -> None:
        self._stand_in = stand_in
        self.copies: dict[FunctionType, FunctionType] = {}

    def copy_of(self, function: FunctionType) -> FunctionType:
        if function in self.copies:
            return self.copies[function]
        scope, cells = dict(function.__globals__), function.__closure__ or ()
        new_cells = tuple(CellType() for _ in cells)
        copy = self.copies[function] = FunctionType(function.__code__, scope, closure=new_cells)
        for name in (name for code in nested_code(function.__code__) for name in code.co_names):
            if name in function.__globals__ or hasattr(builtins, name):
                scope[name] = self.bound(function.__globals__.get(name, vars(builtins).get(name)))
        for cell, new_cell in zip(cells, new_cells, strict=True):
            new_cell.cell_contents = self.bound(cell.cell_contents)
        copy.__defaults__ = tuple(map(self.bound, function.__defaults__ or ()))
        return copy

    def bound(self, value: Any) -> Any:
        if isinstance(value, Dispatcher) and is_helper(value) and not _is_library(value.py_func):
            return self.copy_of(value.py_func)
        if (scalar := vectorised_function(value)) and not _is_library(scalar):
            return _Vectorised(value, self.copy_of(scalar))
        if isinstance(value, FunctionType) and is_own(value.__code__.co_filename):
            return self.copy_of(value)
        if isinstance(value, ModuleType):
            return _ReboundModule(value, self)
        if type(value) is tuple:
            return tuple(map(self.bound, value))
        return self._stand_in(value)


@dataclass(frozen=True)
class _Vectorised(LongIntegerUfunc):
    """A `numba.vectorize`, whose own Python answers for single numbers."""

    _scalar: FunctionType

    def __call__(self, *values: Any, **options: Any) -> Any:
        has_array = any(isinstance(value, np.ndarray) for value in values)
        return (self._ufunc if has_array else self._scalar)(*values, **options)


def _is_library(function: FunctionType) -> bool:
    """A library's compiled function may rely on Numba, so it is left as it is."""
    is_built_in = function.__module__.startswith("graphbandits.")
    return not is_built_in and not is_own(function.__code__.co_filename)


class _ReboundModule:
    def __init__(self, module: ModuleType, rebinding: Rebinding) -> None:
        self._module, self._rebinding = module, rebinding

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, self._rebinding.bound(getattr(self._module, name)))
        return getattr(self, name)
