"""Which code a module's name stands for, and whether that code is the user's own.

A *library* is a release that was installed from a package index or by conda. Every other module
is the user's *own*: one beside the algorithm, on PYTHONPATH, or installed from a folder or a URL.
"""

import sys
from collections.abc import Sequence
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from sysconfig import get_path
from types import ModuleType

from graphbandits.common.digests import PACKAGE, digest, file_digest
from graphbandits.provenance.sources import content_digest

# Run folders are named after the releases of these, so their files need no watching.
_ENGINE = {"graphbandits", "llvmlite", "numba", "numpy", "scipy"}
_STANDARD = Path(get_path("stdlib"))
_libraries_imported = {"__main__"}  # the names in `sys.modules` that need no second look


def is_engine(name: str) -> bool:
    """Whether a module belongs to Python itself, to graphbandits or to a library of the engine."""
    top = name.partition(".")[0]
    return top in _ENGINE or top in sys.stdlib_module_names or top.startswith("_sysconfigdata")


@cache
def is_own(file: str) -> bool:
    """Whether a source file is the user's own."""
    path = Path(file)
    if file.startswith("<frozen") or path.is_relative_to(PACKAGE):
        return False
    if path.is_relative_to(_STANDARD) and "site-packages" not in path.parts:
        return False
    return _release(path) is None


def own_modules() -> dict[str, ModuleType]:
    """The imported modules that are the user's own, and that can be made again from their text.

    A package with a compiled extension cannot, so it is left out whole.
    """
    files = {}
    for name in sys.modules.keys() - _libraries_imported:
        file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
        if is_engine(name) or (file and not is_own(file)):
            _libraries_imported.add(name)
        else:
            files[name] = file
    written = {name.partition(".")[0] for name, file in files.items() if file}
    extensions = [name for name, file in files.items() if str(file).endswith((".so", ".pyd"))]
    compiled = {name.partition(".")[0] for name in extensions}
    packages = written - compiled
    return {name: sys.modules[name] for name in files if name.partition(".")[0] in packages}


def module_state(name: str, folder: Path) -> str | None:
    """A digest of what `import name` would load for a file in `folder`, or None if nothing.

    An own module counts by its code, and a library by its release.
    """
    spec = find(name, [str(folder), *sys.path])
    if spec is None or not spec.has_location:
        return None
    file = Path(str(spec.origin))
    if not file.is_file():  # it lies in a zip archive
        return file_digest(next(filter(Path.is_file, file.parents)))
    return digest(_release(file), content_digest(file))


def find(name: str, search: Sequence[str]) -> ModuleSpec | None:
    """Where a module is, without importing it or the packages that hold it."""
    top, *inner = name.split(".")
    spec = PathFinder.find_spec(top, search)
    for finder in sys.meta_path:  # editable installs have finders of their own
        if spec is None and finder is not PathFinder and not hasattr(finder, "is_watcher"):
            spec = finder.find_spec(top, None)
    for part in inner:
        places = spec.submodule_search_locations if spec else None
        spec = PathFinder.find_spec(part, list(places)) if places else None
    return spec


def _release(file: Path) -> str | None:
    """A digest of the installer's list for the library that holds a file, if one does."""
    for inner in [file, *file.parents[:-1]]:
        if listing := _libraries(inner.parent).get(inner.name):
            return listing
    return "system" if file.is_relative_to("/usr/lib") and "dist-packages" in file.parts else None


@cache
def _libraries(folder: Path) -> dict[str, str]:
    """For each top-level file or folder of the libraries installed here, a digest of its list."""
    found: dict[str, str] = {}
    for record in sorted(folder.glob("*.dist-info/RECORD")):
        installer = record.with_name("INSTALLER")
        by_conda = installer.exists() and b"conda" in installer.read_bytes()
        if by_conda or not record.with_name("direct_url.json").exists():
            lines = record.read_text(encoding="utf-8").splitlines()
            lines = sorted(s for s in lines if not s.startswith("..") and ".pyc," not in s)
            code = [line for line in lines if ".dist-info/" not in line]
            listing = digest(record.parent.name, code)
            for top in {line.split(",")[0].split("/")[0] for line in code}:
                found[top] = digest(found.get(top), listing)  # libraries may share a folder
    return found
