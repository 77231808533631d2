"""Finds algorithms: the built-in ones by name, and users' own in their files."""

import importlib
import pkgutil
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from graphbandits import algorithms
from graphbandits.digests import file_digest
from graphbandits.engine.algorithm import Algorithm
from graphbandits.engine.failures import line_of
from graphbandits.errors import UserError, suggest
from graphbandits.fingerprints import is_own
from graphbandits.instances.choice import Choice

_known: dict[tuple[Path, str, str], Algorithm] = {}  # so that what is unchanged stays compiled
_folders: list[str] = []  # those of algorithms' files, as added to sys.path
_helpers: set[str] = set()  # the user's modules that algorithms' files have imported


@cache
def built_in() -> dict[str, Algorithm]:
    names = [module.name for module in pkgutil.iter_modules(algorithms.__path__)]
    modules = [importlib.import_module(f"{algorithms.__name__}.{name}") for name in names]
    return {name: found for module in modules for name, found in _defined_in(module).items()}


def named(name: str) -> Algorithm:
    """A built-in algorithm. Letter case, and `_` for `-`, make no difference."""
    if found := built_in().get(name.lower().replace("_", "-")):
        return found
    raise UserError(f"There is no algorithm '{name}'. {suggest(name, sorted(built_in()))}")


def from_file(path: Path, name: str | None = None, afresh: bool = False) -> Algorithm:
    """The file's only algorithm or, if it has several, the one called `name`.

    The file is executed again if it has changed or, for the sake of what it reads, `afresh`.
    """
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    if afresh:
        _import.cache_clear()
    found = _defined_in(_import(path.resolve(), file_digest(path)))
    found = {n: _known.setdefault((a.file, n, a.digest), a) for n, a in found.items()}
    if not found:
        raise UserError(f"{path} has no algorithm. Put @algorithm above its function.")
    if len(found) == 1:
        return next(iter(found.values()))
    if name and name.replace("_", "-") in found:
        return found[name.replace("_", "-")]
    raise UserError(f"{path} has several algorithms. Set `name` to one of: {', '.join(found)}.")


def chosen(choice: Choice) -> Algorithm:
    return from_file(Path(choice.source), choice.name) if choice.source else named(choice.kind)


def _defined_in(module: ModuleType) -> dict[str, Algorithm]:
    found = [value for value in vars(module).values() if isinstance(value, Algorithm)]
    return {a.name: a for a in found if a.py_func.__module__ == module.__name__}


def _look_beside(path: Path) -> None:
    """Let imports find helpers beside the file: after libraries, before other files' helpers."""
    usual, folder = [entry for entry in sys.path if entry not in _folders], str(path.parent)
    if folder not in usual:
        _folders[:] = dict.fromkeys([folder, *_folders])
    sys.path[:] = usual + _folders


@cache
def _import(path: Path, contents: str) -> ModuleType:
    # Numba finds a cached function's module by name, so it must be in sys.modules.
    module = sys.modules[f"own_algorithm_{contents}"] = ModuleType(f"own_algorithm_{contents}")
    module.__file__ = str(path)
    _look_beside(path)
    while _helpers:  # they may have been edited too
        sys.modules.pop(_helpers.pop(), None)
    before = set(sys.modules)
    try:
        # Not through importlib, whose bytecode cache misses two edits within one second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        line = line_of(error, path) or getattr(error, "lineno", 1)
        raise UserError(f"{path}, line {line}: {type(error).__name__}: {error}") from None
    finally:
        new = [name for name in sys.modules.keys() - before if not name.startswith("graphbandits")]
        _helpers.update(n for n in new if is_own(getattr(sys.modules[n], "__file__", None)))
    return module
