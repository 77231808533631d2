"""Copies a class or a function that Python code handed over, with all the state that it can reach.

cloudpickle does the work. By itself it would refer to a module that can be imported instead of
copying it, and in this process it would give back the very class that was pickled.
"""

import functools
import io
import marshal
import random
from contextlib import ExitStack
from types import CodeType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from graphbandits.provenance.modules import own_modules
from graphbandits.provenance.user_code import ONE_AT_A_TIME

_CACHED_FUNCTION = type(functools.cache(print))
_SEED_FROM_THE_SYSTEM = 2**96  # NumPy takes 128 random bits where it is given no seed


def snapshot(value: Any) -> bytes:
    """Each `pickle.loads` of the result gives a fresh copy, in this process or in another."""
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
        if isinstance(value, CodeType):  # with its file's name, for tracebacks
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, _CACHED_FUNCTION) and _is_by_value(value.__wrapped__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, functools.cached_property):
            return functools.cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, np.random.Generator) and _is_unseeded(value):
            return np.random.default_rng, ()  # so that the trial finds it out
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


def _is_unseeded(generator: np.random.Generator) -> bool:
    entropy = getattr(generator.bit_generator.seed_seq, "entropy", None)
    return isinstance(entropy, int) and entropy > _SEED_FROM_THE_SYSTEM


def _makes_class(reduced: Any) -> bool:
    return reduced is not NotImplemented and len(reduced) > 2
