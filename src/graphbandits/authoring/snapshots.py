"""Copies a class or a function that Python code handed over, with all the state that it can reach.

cloudpickle does the work. By itself it would refer to a module that can be imported instead of
copying it, and in this process it would give back the very class that was pickled.
"""

import _io
import dis
import functools
import hashlib
import importlib
import io
import marshal
import random
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import cloudpickle
import numpy as np
from numba.extending import is_jitted

from graphbandits.compiling.numba_internals.dispatchers import vectorised_function
from graphbandits.errors import UserError
from graphbandits.provenance.modules import find, is_engine, is_own, module_state, own_modules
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


def snapshot_of(value: Any, name: str) -> bytes:
    """Like `snapshot`, with a message for the user if it cannot be copied."""
    try:
        return snapshot(value)
    except Exception as error:
        raise UserError(
            f"Each run starts from a copy of {name} and of the variables that it uses, but one of "
            f"them cannot be copied ({error}). Make that object within the run, as in `__init__`, "
            "or put the code in a file and give its path."
        ) from error


def note_use(value: Any, before: bytes) -> None:
    """Remember the snapshot that it had before it played itself, if the run has changed it."""
    _used.pop(value, None)
    with suppress(Exception):  # the next snapshot reports what cannot be copied
        if (left := _pickled(value)) != before:
            _used[value] = left, before


def has_leftovers(value: Any) -> bool:
    return value in _used


def content_digest(value: Any) -> str:
    """Digest what a snapshot holds, but not where its code was typed, which a restart changes."""
    while True:
        known, pickled = len(own_modules()), _pickled(value, _Digester)
        if len(own_modules()) == known:  # or else it has had to import a helper
            return hashlib.sha256(pickled).hexdigest()[:16]


def _pickled(value: Any, pickler: "type[_Pickler] | None" = None) -> bytes:
    file = io.BytesIO()
    with ONE_AT_A_TIME, ExitStack() as undo:
        modules, registered = own_modules(), cloudpickle.list_registry_pickle_by_value()
        for module in {m for m in modules.values() if m.__name__ in modules.keys() - registered}:
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)
        (pickler or _Pickler)(file, list(modules.values())).dump(value)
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


class _Digester(_Pickler):
    """What it writes cannot be loaded. It also notes the release of each library that it meets."""

    def __init__(self, file: io.BytesIO, modules: list[ModuleType]) -> None:
        super().__init__(file, modules)
        self._libraries: set[str] = set()

    def dump(self, value: Any) -> None:
        super().dump(value)
        super().dump([module_state(name, Path()) for name in sorted(self._libraries)])

    def _imported(self, name: str) -> ModuleType | None:
        """Return a module that the code imports as it runs, if it is one of the user's own."""
        spec = find(name, sys.path) if name and not is_engine(name) else None
        if spec and spec.origin and is_own(spec.origin):
            return importlib.import_module(name)
        self._libraries.update([name] if spec else [])
        return None

    def persistent_id(self, value: Any) -> Any:
        """Write text afresh each time, and a set in a fixed order."""
        if isinstance(value, set | frozenset) and all(isinstance(each, str) for each in value):
            return repr(sorted(value))
        return repr(value) if type(value) is str else None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            imports = (
                step.argval for step in dis.get_instructions(value) if step.opname == "IMPORT_NAME"
            )
            text = value.co_code, value.co_consts, value.co_names, value.co_varnames
            return _itself, ((text, list(map(self._imported, imports))),)
        if helper := vectorised_function(value) or (is_jitted(value) and value.py_func):
            return _itself, (helper,)  # Numba would pickle it with a random identity
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        if isinstance(home, str) and home and not is_engine(home) and home != "__main__":
            self._libraries.add(home.partition(".")[0])
        return super().reducer_override(value)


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
