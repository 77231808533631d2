"""The ways in which a function is compiled.

Python may call any of them but a `routine`.
"""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from graphbandits.common.digests import digest, file_digest
from graphbandits.compiling.numba_internals.dispatchers import (
    NO_REFERENCE_COUNTS,
    NOT_FROM_C,
    NOT_FROM_PYTHON,
    keep_on_disk,
)
from graphbandits.compiling.numba_internals.indexing import UnsignedIndices
from graphbandits.compiling.numba_internals.linking import Embedded, Routine
from graphbandits.provenance.watching import unwatched

Function = TypeVar("Function", bound=Callable[..., Any])
_compiled: dict[Any, Any] = {}
_OPTIONS: Any = {"error_model": "numpy"}


def compiled(function: Function) -> Function:
    """Compile a helper function, so that an algorithm can call it. Its indices are checked."""
    return cast(Function, numba.njit(boundscheck=True)(function))


def unchecked(function: Function) -> Function:
    """Compile engine code that allocates arrays."""
    return cast(Function, Embedded(function, _OPTIONS, _standalone))


def unlocked(function: Function) -> Function:
    """Like `unchecked`, for code that plays a whole run while Python waits for Ctrl-C."""
    return cast(Function, Embedded(function, _OPTIONS, partial(_standalone, nogil=True)))


def hot(function: Function) -> Function:
    """Compile engine code that neither makes nor returns an array, so needs no reference counts."""
    return cast(Function, Embedded(function, _OPTIONS | NO_REFERENCE_COUNTS, _standalone))


def inlined(function: Function) -> Function:
    """Like `hot`, and copied to each call: for what a scan of all arms calls for each."""
    options = _OPTIONS | NO_REFERENCE_COUNTS | {"forceinline": True}
    return cast(Function, Embedded(function, options, _standalone))


def routine(function: Function) -> Function:
    """Like `hot`, for code that is long or seldom needed.

    It is compiled when a run first reaches it, and serves all algorithms from then on.
    """
    Routine(function, partial(_standalone, **NO_REFERENCE_COUNTS, **NOT_FROM_PYTHON))
    return function


def compile_for(function: Any, *arguments: object) -> Callable[..., Any]:
    """Compile a function that always gets arguments of these types. The result is quick to call."""
    if function not in _compiled:
        _compiled[function] = function.for_python.compile(tuple(map(numba.typeof, arguments)))
    return _compiled[function]


@unwatched()
def _standalone(function: Any, **options: Any) -> Any:
    options |= _OPTIONS | NOT_FROM_C
    dispatcher = numba.njit(pipeline_class=UnsignedIndices, **options)(function)
    source = file_digest(Path(inspect.getfile(function)))
    keep_on_disk(dispatcher, digest(source, function.__code__.co_firstlineno))
    return dispatcher
