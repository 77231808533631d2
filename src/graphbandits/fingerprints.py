"""A digest of a function together with the helpers and global constants that it uses.

Numba freezes globals into compiled code, so a constant imported from another file, or read from
one, decides an algorithm's numbers as much as its own text does.
"""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from graphbandits.digests import PACKAGE, digest, file_digest


def fingerprint(*functions: Any) -> str:
    return digest(list(_ingredients(functions, set(), set())))


def _ingredients(value: Any, names: set[str], seen: set[Any]) -> Iterator[str]:
    """`names` are those that the function in hand mentions: the attributes it may take."""
    is_compiled = is_jitted(value)
    value = value.py_func if is_compiled else value
    if isinstance(value, np.ndarray):
        yield f"{value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    elif isinstance(value, int | float | str | np.generic):
        yield repr(value)
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _ingredients(item, names, seen)
    elif isinstance(value, ModuleType) and (value, frozenset(names)) not in seen:
        seen.add((value, frozenset(names)))
        if not _is_library(getattr(value, "__file__", None) or os.__file__):
            yield from _ingredients([vars(value).get(name) for name in sorted(names)], names, seen)
    elif isinstance(value, FunctionType) and value not in seen:
        seen.add(value)
        file = Path(value.__code__.co_filename)
        ours = file.is_relative_to(PACKAGE / "algorithms")
        if file.is_relative_to(PACKAGE / "engine") or (
            _is_library(file) and not (is_compiled or ours)
        ):
            return
        if file.is_file():
            yield file_digest(file)
        names = set(_names(value.__code__))
        used = [value.__globals__.get(name) for name in sorted(names)]
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        yield from _ingredients([*used, *enclosed, value.__defaults__], names, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _is_library(file: str | Path) -> bool:
    return "site-packages" in Path(file).parts or Path(file).is_relative_to(
        Path(os.__file__).parent
    )
