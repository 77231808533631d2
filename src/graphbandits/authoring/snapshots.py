"""Copies a class or a function that Python code handed over, with all the state that it can reach.

cloudpickle does the work. By itself it would refer to a module that can be imported instead of
copying it, and in this process it would give back the very class that was pickled.
"""

import _io
import functools
import io
import marshal
import random
from contextlib import ExitStack, suppress
from types import CodeType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import cloudpickle
import numpy as np

from graphbandits.provenance.modules import own_modules
from graphbandits.provenance.user_code import ONE_AT_A_TIME

_CACHED_FUNCTION = type(functools.cache(print))
_SEED_FROM_THE_SYSTEM = 2**96  # NumPy takes 128 random bits where it is given no seed


# For what has played itself: its snapshot as its runs left it, and as it was before them.
_used: WeakKeyDictionary[Any, tuple[bytes, bytes]] = WeakKeyDictionary()


def snapshot(value: Any) -> bytes:
    """Each `pickle.loads` of the result gives a fresh copy, in this process or in another.

    What its own runs have left behind is not in the copy, unless the user has changed it since.
    """
    now = _pickled(value)
    left, before = _used.get(value, (now, now))
    return before if now == left else now


def note_use(value: Any, before: bytes) -> None:
    """Remember the snapshot that it had before it played itself, if the run has changed it."""
    _used.pop(value, None)
    with suppress(Exception):  # the next snapshot reports what cannot be copied
        if (left := _pickled(value)) != before:
            _used[value] = left, before


def has_leftovers(value: Any) -> bool:
    return value in _used


def _pickled(value: Any) -> bytes:
    file = io.BytesIO()
    with ONE_AT_A_TIME, ExitStack() as undo:
        modules, registered = own_modules(), cloudpickle.list_registry_pickle_by_value()
        for module in {m for m in modules.values() if m.__name__ in modules.keys() - registered}:
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)
        _Pickler(file, list(modules.values())).dump(value)
    return file.getvalue()


class _Call:
    """Pickles as the result of a call."""

    def __init__(self, function: Any, *arguments: Any) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


class _Pickler(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, modules: list[ModuleType]) -> None:
        super().__init__(file)
        # A module's copy and the copies of its functions must share their global variables.
        self._blanks = {id(module): _Call(_blank_like, *_names(module)) for module in modules}
        for module in modules:
            self.globals_ref[id(vars(module))] = _Call(vars, self._blanks[id(module)])

    def reducer_override(self, value: Any) -> Any:
        if id(value) in self._blanks:
            variables = {k: v for k, v in vars(value).items() if not k.startswith("__")}
            return _itself, (self._blanks[id(value)],), variables
        for module in (random, np.random):  # each run seeds these, so they are not copied
            if value is module.random.__self__:
                return getattr, (_Call(getattr, module, "random"), "__self__")
        if value is _io.open:  # IPython's `open` holds this, and the trial stands in for it
            return getattr, (io, "open")
        if isinstance(value, CodeType):  # with its file's name, for tracebacks
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, _CACHED_FUNCTION) and _is_by_value(value.__wrapped__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, functools.cached_property):
            return functools.cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, np.random.BitGenerator) and _is_unseeded(value):
            return type(value), ()  # so that the trial finds it out
        if isinstance(value, np.random.RandomState) and _is_unseeded(value._bit_generator):
            return np.random.RandomState, ()
        reduced = super().reducer_override(value)
        # A named tuple's class holds no state, and Numba would compile for each copy of it.
        if isinstance(value, type) and not issubclass(value, tuple) and _makes_class(reduced):
            make, (*arguments, _identity, extra), *rest = reduced
            return make, (*arguments, None, extra), *rest
        return reduced


def _names(module: ModuleType) -> tuple[str, dict[str, Any]]:
    kept = "__file__", "__package__", "__path__"
    return module.__name__, {k: v for k, v in vars(module).items() if k in kept and v is not None}


def _blank_like(name: str, variables: dict[str, Any]) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(variables)
    return module


def _itself(value: Any) -> Any:
    return value


def _cached(function: Any, options: dict[str, Any]) -> Any:
    return functools.lru_cache(**options)(function)


def _is_by_value(function: Any) -> bool:
    return function.__module__ in {"__main__", *own_modules()}


def _is_unseeded(bits: np.random.BitGenerator) -> bool:
    entropy = getattr(bits.seed_seq, "entropy", None)
    return isinstance(entropy, int) and entropy > _SEED_FROM_THE_SYSTEM


def _makes_class(reduced: Any) -> bool:
    return reduced is not NotImplemented and len(reduced) > 2
