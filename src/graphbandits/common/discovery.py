"""Finds what a folder of this package defines, so that adding a file is all it takes."""

import importlib
import pkgutil
import sys
from functools import cache
from types import ModuleType
from typing import Any


def modules_in(package: str) -> list[ModuleType]:
    """Import the package's modules, except those whose name starts with an underscore."""
    names = [module.name for module in pkgutil.iter_modules(sys.modules[package].__path__)]
    return [importlib.import_module(f"{package}.{n}") for n in names if not n.startswith("_")]


@cache
def kinds_in(package: str, base: type) -> dict[str, Any]:
    """The package's subclasses of `base` that set a `kind`, by that kind."""
    values = [value for module in modules_in(package) for value in vars(module).values()]
    classes = [value for value in values if isinstance(value, type) and issubclass(value, base)]
    return {vars(found)["kind"]: found for found in classes if "kind" in vars(found)}
