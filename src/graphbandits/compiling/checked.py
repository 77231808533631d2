"""Compiles an algorithm with bounds checks in every helper, however the helper was decorated."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from types import FunctionType
from typing import Any

import numba
from numba.extending import typeof_impl

from graphbandits.compiling.numba_internals import dispatchers

_under_way: ContextVar["CheckedCopy | None"] = ContextVar("under_way", default=None)


@dataclass
class CheckedCopy:
    """A compiled copy of a function, which calls copies of its helpers in place of the originals.

    The originals may be compiled already, without checks or with a global's earlier value.
    """

    original: FunctionType
    key: str  # goes into the copies' names, since two versions must not share a linker symbol
    is_kept: bool  # whether its machine code goes to disk
    _helpers: dict[Any, Any] = field(default_factory=dict)

    @cached_property
    def function(self) -> Any:
        options: Any = {"boundscheck": True, "nogil": True} | dispatchers.NOT_FROM_C
        function = numba.njit(**options)(self._renamed(self.original))
        if self.is_kept:
            dispatchers.keep_on_disk(function, self.key)
        return function

    def compile(self, *arguments: object) -> None:
        """Have the machine code for arguments of these types ready."""
        token = _under_way.set(self)
        try:
            with bounds_checks():
                self.function.compile(tuple(map(numba.typeof, arguments)))
        finally:
            _under_way.reset(token)

    def copy_of(self, helper: Any) -> Any:
        if helper not in self._helpers:
            self._helpers[helper] = dispatchers.like(helper, self._renamed(helper.py_func))
            dispatchers.copy_signatures(helper, self._helpers[helper])
        return self._helpers[helper]

    def _renamed(self, function: Any) -> FunctionType:
        parts = function.__globals__, function.__name__, function.__defaults__, function.__closure__
        copy = FunctionType(function.__code__, *parts)
        copy.__qualname__ = f"{function.__qualname__}_{self.key}"
        copy.__module__ = function.__module__
        return copy


@contextmanager
def bounds_checks() -> Iterator[None]:
    """Check the indices in whatever Numba compiles inside this block, the engine aside."""
    with dispatchers.before_each_compile(_turn_on_checks):
        yield


def _turn_on_checks(dispatcher: Any) -> None:
    if _is_helper(dispatcher):
        dispatchers.check_bounds(dispatcher)


def _is_helper(dispatcher: Any) -> bool:
    package, *inner = str(dispatcher.py_func.__module__).split(".")
    return inner[:1] == ["algorithms"] if package == "graphbandits" else package != "numba"


@typeof_impl.register(dispatchers.Dispatcher)
def _type_of_callee(dispatcher: Any, context: Any) -> Any:
    """Numba asks this of each compiled function that the code being compiled refers to."""
    under_way = _under_way.get()
    if under_way and _is_helper(dispatcher):
        dispatcher = under_way.copy_of(dispatcher)
    return numba.types.Dispatcher(dispatcher)
