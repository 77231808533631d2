"""The ways in which a function is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from graphbandits.compiling.cache import share
from graphbandits.compiling.numba_internals.dispatchers import (
    NO_REFERENCE_COUNTS,
    NOT_FROM_C,
    NOT_FROM_PYTHON,
    widen_arguments,
)

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile a helper function, so that an algorithm can call it. Its indices are checked."""
    return cast(Function, numba.njit(boundscheck=True)(function))


def unchecked(function: Function) -> Function:
    """Compile engine code that allocates arrays."""
    return _engine_code(function)


def unlocked(function: Function) -> Function:
    """Like `unchecked`, for code that plays a whole run while Python waits for Ctrl-C."""
    return _engine_code(function, nogil=True)


def hot(function: Function) -> Function:
    """Compile engine code that neither makes nor returns an array, so needs no reference counts.

    If it takes the run's state and is not a verb, Python must not call it.
    """
    return _engine_code(function, **_hot_options(function))


def inlined(function: Function) -> Function:
    """Like `hot`, and copied into each caller: for what a scan of all arms calls for each."""
    return _engine_code(function, **_hot_options(function), forceinline=True)


def _hot_options(function: Any) -> dict[str, bool]:
    is_verb = function.__module__.endswith("verbs") and not function.__name__.startswith("_")
    takes_state = function.__code__.co_varnames[0] in ("bandit", "tree")
    return NO_REFERENCE_COUNTS | (NOT_FROM_PYTHON if takes_state and not is_verb else {})


def compile_for(function: Any, *arguments: object) -> Callable[..., Any]:
    """Compile it now. The result takes only such arguments, and is quick to call from Python."""
    return function.compile(tuple(map(numba.typeof, arguments)))


def _engine_code(function: Function, **options: Any) -> Function:
    dispatcher = numba.njit(error_model="numpy", **NOT_FROM_C, **options)(function)
    widen_arguments(dispatcher)
    share(dispatcher)
    return cast(Function, dispatcher)
