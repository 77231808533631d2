"""Finds the algorithms in a user's file, and makes them afresh."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from graphbandits.authoring.algorithm import Algorithm
from graphbandits.authoring.classes import ClassAlgorithm, is_algorithm_class
from graphbandits.compiling.checked import bounds_checks
from graphbandits.errors import UserError, suggest
from graphbandits.provenance.user_code import UserCode


def as_algorithm(given: Any) -> Algorithm:
    """From what Python code hands over: an algorithm, or a class that plays as one."""
    if is_algorithm_class(given):
        return ClassAlgorithm.of(given)
    if not isinstance(given, Algorithm):
        raise UserError(
            f"{given!r} is not an algorithm. Put @index or @algorithm above a function, or give a "
            "class that has `select` and `update`."
        )
    return replace(given)  # a new object, which has yet to look at the function's globals


def from_file(path: Path, name: str | None = None) -> Algorithm:
    """The algorithm called `name` or, if the file defines none of that name, its only one."""
    defined = {name: each for name, each in _all_in(path).items() if not _is_imported(each)}
    if name and (chosen := defined.get(name) or defined.get(name.replace("_", "-"))):
        return chosen
    # A class with those two methods may well be a helper of a compiled algorithm's `prepare`.
    compiled = [each for each in defined.values() if each.is_compiled]
    candidates = _without_aliases(compiled or list(defined.values()))
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise UserError(
            f"{path} has no algorithm. Put @index or @algorithm above its function, or give its "
            "class the methods `select` and `update`."
        )
    raise UserError(f"{path} has several algorithms. Set `name` to one of: {', '.join(defined)}.")


def named_in_file(path: Path, name: str) -> Algorithm:
    """The algorithm that the file defines or imports under exactly this name."""
    found = _all_in(path)
    if name not in found:
        raise UserError(
            f"{path} has no algorithm '{name}'. A class needs the methods `select` and `update`. "
            f"{suggest(name, found)}"
        )
    return found[name]


def _all_in(path: Path) -> dict[str, Algorithm]:
    """Execute the file. Each algorithm goes by its variable, since two may share a `__name__`."""
    with bounds_checks():
        code = UserCode.of(path)
    found = [
        replace(as_algorithm(value), code=code, variable=variable)
        for variable, value in vars(code.module).items()
        if isinstance(value, Algorithm) or is_algorithm_class(value)
    ]
    return {each.name: each for each in found}


def _is_imported(algorithm: Algorithm) -> bool:
    """Whether another module defines it. One that a helper's factory made is the file's own."""
    assert algorithm.code
    function, here = algorithm.function, algorithm.code.module
    home = algorithm.code.modules.get(function.__module__) or sys.modules.get(function.__module__)
    there = getattr(home, function.__name__, None)
    return home is not here and there is getattr(here, algorithm.variable)


def _without_aliases(algorithms: list[Algorithm]) -> list[Algorithm]:
    """Where two variables hold one algorithm, the first stands for it."""
    firsts: dict[int, Algorithm] = {}
    for each in algorithms:
        assert each.code
        firsts.setdefault(id(getattr(each.code.module, each.variable)), each)
    return list(firsts.values())
