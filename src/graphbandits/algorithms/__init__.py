"""Finds algorithms: the built-in ones, which are the files of this folder, and users' own."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from types import ModuleType

from graphbandits.common.discovery import modules_in
from graphbandits.compiling.checked import bounds_checks
from graphbandits.engine.algorithm import Algorithm
from graphbandits.errors import UserError, suggest
from graphbandits.problems.cell import Policy
from graphbandits.provenance.user_code import UserCode

_executed: dict[Path, tuple[UserCode, dict[str, Algorithm]]] = {}


@cache
def built_in() -> dict[str, Algorithm]:
    return {name: a for module in modules_in(__name__) for name, a in _defined_in(module).items()}


def named(name: str) -> Algorithm:
    """A built-in algorithm. Letter case, and `_` for `-`, make no difference."""
    if found := built_in().get(name.lower().replace("_", "-")):
        return found
    raise UserError(f"There is no algorithm '{name}'. {suggest(name, sorted(built_in()))}")


def from_file(path: Path, name: str | None = None) -> Algorithm:
    """The file's only algorithm or, if it has several, the one called `name`.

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
    found = _executed[path][1]
    if not found:
        raise UserError(f"{path} has no algorithm. Put @algorithm above its function.")
    if len(found) == 1:
        return next(iter(found.values()))
    if name and name.replace("_", "-") in found:
        return found[name.replace("_", "-")]
    raise UserError(f"{path} has several algorithms. Set `name` to one of: {', '.join(found)}.")


def algorithm_of(policy: Policy) -> Algorithm:
    return from_file(policy.file, policy.algorithm) if policy.file else named(policy.algorithm)


def _defined_in(module: ModuleType) -> dict[str, Algorithm]:
    found = [value for value in vars(module).values() if isinstance(value, Algorithm)]
    return {a.name: a for a in found if a.function.__module__ == module.__name__}
