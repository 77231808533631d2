"""Wraps an index's formula in the C functions through which the engine calls it.

Each is given `rest`: the address of the same formula as Python (or 0), the horizon, and the values
of the parameters.
"""

import ctypes
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numba
import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.engine import scanning
from graphbandits.engine.calling import call_at

# Python answers where the compiled formula raises an error: at once in `one`, and after a `sweep`
# for the arms that have NaN.
_SOURCE = """
def one(mean, n, variance, degree, t, arms, address):
    rest = carray(address, {size})
    fixed = {fixed},
    try:
        return formula({arguments})
    except Exception:
        return call_at(int(rest[0]), (mean, n, variance, degree, t, arms, 0)) if rest[0] else nan

@njit(forceinline=True)
def or_nan(mean, n, variance, degree, t, arms, fixed):
    try:
        return formula({arguments}) * 1.0
    except Exception:
        return nan

def sweep(start, width, size, t, arms, address):
    board, rest = carray(start, (ROWS, width)), carray(address, {size})
    fixed = {fixed},
    for arm in range(size):
        # `max` shows the compiler that no division by these can fail.
        n, degree = max(int(board[COUNTS, arm]), 1), max(int(board[DEGREES, arm]), 1)
        value = or_nan(board[MEANS, arm], n, board[VARIANCES, arm], degree, t, arms, fixed)
        board[INDICES, arm] = value
    return 0.0
"""
_REAL, _WHOLE, _POINTER = numba.float64, numba.int64, numba.types.CPointer(numba.float64)
_SIGNATURES = {
    "one": _REAL(_REAL, _WHOLE, _REAL, _WHOLE, _WHOLE, _WHOLE, _POINTER),
    "sweep": _REAL(_POINTER, _WHOLE, _WHOLE, _WHOLE, _WHOLE, _POINTER),
}


def compiled_caller(
    which: str, formula: Any, names: Sequence[str], fixed: Mapping[str, Any]
) -> Any:
    """Compile `one` or `sweep` for a formula with these arguments, of which some are `fixed`."""
    unpacked = [f"{type(value).__name__}(rest[{k}])" for k, value in enumerate(fixed.values(), 1)]
    places = {name: f"fixed[{place}]" for place, name in enumerate(fixed)}
    arguments = ["mean", "n", *(places.get(name, name) for name in names[2:])]
    scope = {name: value for name, value in vars(scanning).items() if name.isupper()}
    scope |= {"carray": numba.carray, "njit": numba.njit, "call_at": call_at, "nan": np.nan}
    scope |= {"formula": formula, "__name__": __name__}
    text = {"size": len(fixed) + 1, "fixed": ", ".join(unpacked), "arguments": ", ".join(arguments)}
    exec(_SOURCE.format(**text), scope)
    return numba.cfunc(_SIGNATURES[which])(scope[which])


def rest_of(fixed: Mapping[str, Any], python_address: int) -> Floats:
    return np.array([python_address, *fixed.values()], float)


class PythonFormula:
    """An index as plain Python, at an address that the engine can call as it does `one`."""

    def __init__(self, value: Callable[..., float]) -> None:
        """`value` takes the mean, n, the variance, the degree, t and the number of arms."""
        self._value = value
        self._last = threading.local()

    @cached_property
    def address(self) -> int:
        real, whole = ctypes.c_double, ctypes.c_int64
        kind = ctypes.CFUNCTYPE(real, real, whole, real, whole, whole, whole, whole)
        self._callback = kind(self._answer)
        return ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def take_error(self) -> BaseException | None:
        """Return what this thread's last call raised, and forget it."""
        return vars(self._last).pop("error", None)

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Let Ctrl-C end a run in the main thread.

        It can strike as `_answer` is entered, before any `try`. ctypes then only reports it, and
        gives the engine an arbitrary number.
        """
        usual = sys.unraisablehook

        def keep(report: Any) -> None:
            if isinstance(report.exc_value, KeyboardInterrupt):
                self._last.error = report.exc_value
            else:
                usual(report)

        sys.unraisablehook = keep
        try:
            yield
        finally:
            sys.unraisablehook = usual
        if isinstance(error := self.take_error(), KeyboardInterrupt):
            raise error

    def _answer(self, *given: float) -> float:
        error = self.take_error()
        try:
            if error and not isinstance(error, Exception):  # Ctrl-C must end the run
                raise error
            return self._value(*given[:-1])
        except BaseException as error:
            self._last.error = error
            return np.nan
