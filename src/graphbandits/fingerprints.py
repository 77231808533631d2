"""A digest of a function together with the user's other code and the constants that it uses.

Numba freezes globals into compiled code, so a constant imported from another file, or read from
one, decides an algorithm's numbers as much as its own text does.
"""

import ast
import hashlib
import os
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from graphbandits.digests import PACKAGE, digest, file_digest


def fingerprint(file: Path, *functions: Any) -> str:
    """`file` counts wherever it is installed."""
    seen: dict[Any, Any] = {}
    return digest([*_sources(file, seen), *_values(functions, seen)])


def loaded_code(*functions: Any) -> str:
    """A digest of the same functions' bytecode, which is older than their files after an edit."""
    seen: dict[Any, Any] = {}
    list(_values(functions, seen))
    found = [
        f for f in seen.values() if isinstance(f, FunctionType) and is_own(f.__code__.co_filename)
    ]
    codes = [code for function in found for code in _nested(function.__code__)]
    constants = [
        [repr(c) for c in code.co_consts if not isinstance(c, CodeType | frozenset)]
        for code in codes
    ]
    return digest([(code.co_code.hex(), code.co_names) for code in codes], constants)


def _values(value: Any, seen: dict[Any, Any]) -> Iterator[str]:
    """All that can be reached from a value, short of installed libraries and the engine."""
    if isinstance(value, int | float | str | np.generic):
        yield repr(value)
        return
    if id(value) in seen:
        return
    seen[id(value)] = value  # which keeps its id from being used again
    if isinstance(value, np.ndarray):
        plain = repr(value.tolist()).encode() if value.dtype.hasobject else value.tobytes()
        yield f"{value.shape} {hashlib.sha256(plain).hexdigest()}"
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _values(item, seen)
    elif isinstance(value, dict | set | frozenset):
        yield from _values(
            list(value.items()) if isinstance(value, dict) else sorted(value, key=repr), seen
        )
    elif isinstance(value, partial):
        yield from _values([value.func, value.args, value.keywords], seen)
    elif isinstance(value, FunctionType) and is_own(value.__code__.co_filename):
        yield from _sources(Path(value.__code__.co_filename), seen)
        names = sorted({name for code in _nested(value.__code__) for name in code.co_names})
        used = [value.__globals__.get(name) for name in names]
        modules = [
            m for m in used if isinstance(m, ModuleType) and is_own(getattr(m, "__file__", None))
        ]
        used += [vars(module).get(name) for module in modules for name in names]
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        yield from _values([used, enclosed, value.__defaults__], seen)
    elif not isinstance(value, ModuleType):
        yield from _values(
            getattr(value, "__wrapped__", None), seen
        )  # Numba's, and other decorators


def _sources(file: Path, seen: dict[Any, Any]) -> Iterator[str]:
    """A file, and the user's own modules and packages that it imports anywhere in its text."""
    if file in seen or not file.is_file():
        return
    seen[file] = None
    yield file_digest(file)
    for node in ast.walk(ast.parse(file.read_bytes())):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom) and not node.level:
            names = [str(node.module)]
        for spec in (find_spec(name.split(".")[0]) for name in names if name != "__main__"):
            folders = spec.submodule_search_locations if spec else None
            places = folders or ([str(spec.origin)] if spec and spec.has_location else [])
            for place in (Path(place) for place in places if is_own(place)):
                for source in sorted(place.rglob("*.py")) if folders else [place]:
                    yield from _sources(source, seen) if source.suffix == ".py" else ()


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def is_own(file: str | None) -> bool:
    """Whether it is an algorithm's code, rather than the engine's or a library's."""
    path = Path(file or os.__file__)
    if path.is_relative_to(PACKAGE):
        return path.is_relative_to(PACKAGE / "algorithms")
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return not installed and not path.is_relative_to(Path(os.__file__).parent)
