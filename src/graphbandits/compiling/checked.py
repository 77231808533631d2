"""Compiles an algorithm and its helpers, however they were decorated, with checks.

Every index into an array is checked, and so is the integer arithmetic in a user's own code.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, partial
from types import FunctionType
from typing import Any

import numba
from numba.extending import typeof_impl

from graphbandits.common.digests import digest
from graphbandits.compiling.frozen import frozen
from graphbandits.compiling.numba_internals import dispatchers
from graphbandits.compiling.numba_internals.integers import PythonIntegers
from graphbandits.provenance.modules import is_own

_under_way: ContextVar["CheckedCopy | None"] = ContextVar("under_way", default=None)
_copies: dict[str, "CheckedCopy"] = {}
_first_helpers: dict[str, Any] = {}


def checked_copy(function: FunctionType, fingerprint: str | None) -> "CheckedCopy":
    """The copy to compile, which is shared by all functions that would give the same code.

    `fingerprint` stands for the text of the function and of its helpers. If that is not known, or
    if the function refers to an opaque object, then the copy serves only the very same objects.
    """
    contents = frozen(function)
    by_identity = contents.objects if fingerprint is None else contents.opaque
    key = digest(function.__name__, fingerprint, contents.digest, list(map(id, by_identity)))
    return _copies.setdefault(key, CheckedCopy(function, key, by_identity))


@dataclass
class CheckedCopy:
    """A compiled copy of a function, which calls copies of its helpers in place of the originals.

    The originals may be compiled already, without checks or with a global's earlier value.
    """

    original: FunctionType
    key: str  # goes into the copies' names, since two versions must not share a linker symbol
    held: list[Any]  # the objects whose ids are in the key. If there are none, it goes to disk
    _helpers: dict[Any, Any] = field(default_factory=dict)

    @cached_property
    def function(self) -> Any:
        options: Any = {"boundscheck": True, "nogil": True} | dispatchers.NOT_FROM_C
        function = numba.njit(**options)(self._renamed(self.original))
        if not self.held:
            dispatchers.keep_on_disk(function, self.key)
        return function

    def compile(self, *arguments: object) -> Any:
        """Return the machine code for arguments of these types."""
        token = _under_way.set(self)
        try:
            with bounds_checks():
                return self.function.compile(tuple(map(numba.typeof, arguments)))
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


def share_machine_code(values: Iterable[Any], fingerprint: str) -> None:
    """Spare these helpers their compiling, where an earlier execution of their file has done it."""

    def first_of_its_kind(helper: Any) -> Any:
        options = repr(dispatchers.options_of(helper))
        key = digest(checked_copy(helper.py_func, fingerprint).key, options)
        return _first_helpers.setdefault(key, helper)

    for value in values:
        if isinstance(value, dispatchers.Dispatcher) and is_own(value.py_func.__code__.co_filename):
            dispatchers.hand_calls_to(value, partial(first_of_its_kind, value))


@contextmanager
def bounds_checks() -> Iterator[None]:
    """Check the indices in whatever Numba compiles inside this block, the engine aside."""
    with dispatchers.before_each_compile(_turn_on_checks):
        yield


def _turn_on_checks(dispatcher: Any) -> None:
    if is_helper(dispatcher):
        dispatchers.check_bounds(dispatcher)
        if _under_way.get() and is_own(dispatcher.py_func.__code__.co_filename):
            dispatchers.use_compiler(dispatcher, PythonIntegers)


def is_helper(dispatcher: Any) -> bool:
    """Whether a compiled function belongs to an algorithm, and not to the engine or to Numba."""
    package, *inner = str(dispatcher.py_func.__module__).split(".")
    return inner[:1] == ["algorithms"] if package == "graphbandits" else package != "numba"


@typeof_impl.register(dispatchers.Dispatcher)
def _type_of_callee(dispatcher: Any, context: Any) -> Any:
    """Numba asks this of each compiled function that the code being compiled refers to."""
    under_way = _under_way.get()
    if under_way and is_helper(dispatcher):
        dispatcher = under_way.copy_of(dispatcher)
    return numba.types.Dispatcher(dispatcher)
