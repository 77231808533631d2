"""Finds algorithms: the built-in ones, which are the files of this folder, and users' own."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from graphbandits.common.discovery import modules_in
from graphbandits.common.values import spelling
from graphbandits.compiling.checked import bounds_checks
from graphbandits.engine.algorithm import Algorithm
from graphbandits.engine.classes import ClassAlgorithm, is_algorithm_class
from graphbandits.errors import UserError, suggest
from graphbandits.problems.cell import Policy
from graphbandits.provenance.user_code import UserCode

_executed: dict[Path, tuple[UserCode, dict[str, Algorithm]]] = {}


@cache
def built_in() -> dict[str, Algorithm]:
    return {name: a for module in modules_in(__name__) for name, a in _defined_in(module).items()}


def named(name: str) -> Algorithm:
    """A built-in algorithm."""
    if found := built_in().get(spelling(name)):
        return found
    raise UserError(f"There is no algorithm '{name}'. {suggest(name, sorted(built_in()))}")


def as_algorithm(given: Any) -> Algorithm:
    """From what Python code hands over: an algorithm, or a class that plays as one."""
    if is_algorithm_class(given):
        return ClassAlgorithm.of(given)
    if not isinstance(given, Algorithm):
        raise UserError(
            f"{given!r} is not an algorithm. Put @index or @algorithm above a function, or give a "
            "class that has `select` and `update`."
        )
    return given


def class_from_file(path: Path, name: str) -> Algorithm:
    """A class that the file defines or imports."""
    code = _execute(path)[0]
    if not is_algorithm_class(found := vars(code.module).get(name)):
        classes = [key for key, value in vars(code.module).items() if is_algorithm_class(value)]
        raise UserError(
            f"{path} has no class '{name}' with `select` and `update`. {suggest(name, classes)}"
        )
    return replace(as_algorithm(found), code=code)


def from_file(path: Path, name: str | None = None) -> Algorithm:
    """The file's only algorithm or, if it has several, the one called `name`."""
    found = _execute(path)[1]
    # A class with those two methods may well be a helper of a compiled algorithm's `prepare`.
    compiled = {key: each for key, each in found.items() if each.is_compiled}
    if name and (chosen := found.get(name) or found.get(name.replace("_", "-"))):
        return chosen
    if len(compiled or found) == 1:
        return next(iter((compiled or found).values()))
    if not found:
        raise UserError(
            f"{path} has no algorithm. Put @index or @algorithm above its function, or give its "
            "class the methods `select` and `update`."
        )
    raise UserError(f"{path} has several algorithms. Set `name` to one of: {', '.join(found)}.")


def _execute(path: Path) -> tuple[UserCode, dict[str, Algorithm]]:
    """The file's code and its algorithms.

    The file is executed again if it, or anything that it has read, has changed.
    """
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    path = path.resolve()
    if path not in _executed or not _executed[path][0].is_current():
        code = UserCode(path)
        with bounds_checks():
            code.execute()
        found = _defined_in(code.module)
        _executed[path] = code, {key: replace(a, code=code) for key, a in found.items()}
    return _executed[path]


def forget_state() -> None:
    """Have each file whose plain Python may have kept something from its runs executed again."""
    for path, (code, found) in list(_executed.items()):
        has_class = any(map(is_algorithm_class, vars(code.module).values()))
        if has_class or any(each.prepare for each in found.values()):
            del _executed[path]


def algorithm_of(policy: Policy) -> Algorithm:
    if policy.given is not None:
        return policy.given
    if policy.file is None:
        return named(policy.algorithm)
    found = _execute(policy.file)[1].get(policy.algorithm)
    return found or class_from_file(policy.file, policy.algorithm)


def _defined_in(module: ModuleType) -> dict[str, Algorithm]:
    values = vars(module).values()
    found = [as_algorithm(v) for v in values if isinstance(v, Algorithm) or is_algorithm_class(v)]
    return {a.name: a for a in found if a.function.__module__ == module.__name__}
