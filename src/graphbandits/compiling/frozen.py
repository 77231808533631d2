"""The values that Numba freezes into a function's machine code.

Compiled code does not look a global up when it runs: it holds the value that the global had. Only
a few types can be held in that way, so a function is compiled again when one of those has changed.
"""

import hashlib
import sys
from collections.abc import Iterator
from enum import Enum, EnumType
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from graphbandits.common.digests import digest

_FIXED = {"graphbandits", "numba", "numpy", "scipy", *sys.stdlib_module_names}


def frozen_digest(function: FunctionType) -> str:
    """A digest of the bytecode and the constants of a function, and of all that it calls."""
    return digest(_walk(function)[0])


def reachable_functions(function: FunctionType) -> list[FunctionType]:
    """Itself, the helpers that it calls, and the library functions that any of those call."""
    return [function, *_walk(function)[1].values()]


def _walk(function: FunctionType) -> tuple[list[object], dict[int, Any]]:
    found: list[object] = []
    seen: dict[int, Any] = {}
    waiting = _used_by(function)
    while waiting:
        value = waiting.pop()
        value = getattr(value, "py_func", value) if callable(value) else value
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            found.append([str(value.dtype), value.shape, hashlib.sha1(value.tobytes()).hexdigest()])
        elif isinstance(value, int | float | complex | str | bytes | np.generic | Enum | None):
            found.append(repr(value))
        elif isinstance(value, tuple | frozenset | EnumType):
            found.append(len(value))
            waiting += sorted(value, key=repr) if isinstance(value, frozenset) else list(value)
        elif isinstance(value, FunctionType) and id(value) not in seen:
            seen[id(value)] = value
            found.append(value.__qualname__)
            if not _is_fixed(value.__module__):
                waiting += _used_by(value)
    return found, seen


def _used_by(function: FunctionType) -> list[Any]:
    codes = list(_nested(function.__code__))
    names = sorted({name for code in codes for name in code.co_names})
    used = [function.__globals__.get(name) for name in names]
    used += [cell.cell_contents for cell in function.__closure__ or ()]
    modules = set()
    for value in used:  # it grows as it is read, which follows `package.module.CONSTANT`
        if isinstance(value, ModuleType) and value not in modules and _may_hold_more(value):
            modules.add(value)
            used += [vars(value).get(name) for name in names]
    text = [(code.co_code, code.co_names, code.co_consts) for code in codes]
    return [*text, function.__defaults__, *used]


def _may_hold_more(module: ModuleType) -> bool:
    return module.__name__.startswith("graphbandits") or not _is_fixed(module.__name__)


def _is_fixed(module: str | None) -> bool:
    """Whether a module's values are settled by the versions that name the cache's folder."""
    is_built_in = str(module).startswith("graphbandits.algorithms")
    return str(module).partition(".")[0] in _FIXED and not is_built_in


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
