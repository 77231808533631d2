"""The values that Numba freezes into a function's machine code.

Compiled code does not look a global up when it runs: it holds the value that the global had. So a
function is compiled again when anything that it refers to has changed.
"""

import hashlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, EnumType
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from graphbandits.common.digests import digest

_FIXED = {"graphbandits", "numba", "numpy", "scipy", *sys.stdlib_module_names}


@dataclass(frozen=True)
class Frozen:
    """All that a function refers to, itself and through its helpers."""

    digest: str  # of the bytecode, the numbers and the arrays
    objects: list[Any]  # the functions, and all else that is not such a value

    @property
    def functions(self) -> list[FunctionType]:
        return [each for each in self.objects if isinstance(each, FunctionType)]

    @property
    def opaque(self) -> list[Any]:
        """The objects that may hold what the digest does not, such as a `numba.vectorize`."""
        return [each for each in self.objects if not _is_transparent(each)]


def frozen(function: FunctionType) -> Frozen:
    found: list[object] = []
    objects: dict[int, Any] = {id(function): function}
    waiting = _used_by(function)
    while waiting:
        value = waiting.pop()
        value = getattr(value, "py_func", value) if callable(value) else value
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            found.append([str(value.dtype), value.shape, hashlib.sha1(value.tobytes()).hexdigest()])
        elif isinstance(value, int | float | complex | str | bytes | np.generic | Enum | None):
            found.append(repr(value))
        elif isinstance(value, tuple | frozenset | EnumType):
            found.append([len(value), getattr(value, "_fields", None)])
            waiting += sorted(value, key=repr) if isinstance(value, frozenset) else list(value)
        else:
            found.append(str(getattr(value, "__name__", "")))
            is_helper = isinstance(value, FunctionType) and not _is_fixed(value.__module__)
            if is_helper and id(value) not in objects:
                waiting += _used_by(value)
            objects[id(value)] = value
    return Frozen(digest(found), list(objects.values()))


def _used_by(function: FunctionType) -> list[Any]:
    codes = list(nested_code(function.__code__))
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


def _is_transparent(value: Any) -> bool:
    if isinstance(value, FunctionType | ModuleType | CodeType | numba.types.Type):
        return True
    if isinstance(value, type) and issubclass(value, tuple):
        return True
    modules = type(value).__module__, getattr(value, "__module__", None) or "builtins"
    return all(_is_fixed(module) and not module.startswith("numba") for module in modules)


def _may_hold_more(module: ModuleType) -> bool:
    return module.__name__.startswith("graphbandits") or not _is_fixed(module.__name__)


def _is_fixed(module: str | None) -> bool:
    """Whether a module's values are settled by the versions that name the cache's folder."""
    is_built_in = str(module).startswith("graphbandits.algorithms")
    return str(module).partition(".")[0] in _FIXED and not is_built_in


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """The code of a function, and of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)
