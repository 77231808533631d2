"""Which code a module's name stands for, and whether that code is the user's own.

A *library* is a release that was installed from a package index or by conda. Every other module
is the user's *own*: one beside the algorithm, on PYTHONPATH, or installed from a folder or a URL.
"""

import sys
from collections.abc import Sequence
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from graphbandits.common.digests import PACKAGE, digest, file_digest

# Run folders are named after the releases of these, so their files need no watching.
_ENGINE = {"graphbandits", "llvmlite", "numba", "numpy", "scipy"}
_STANDARD = Path(sys.base_prefix) / sys.platlibdir / "python{}.{}".format(*sys.version_info)
NAMESPACE = "namespace"  # the state of a package that is only a folder: each member counts alone
_LARGE = 2**20  # bytes. Larger files of a library go by the checksums that its installer listed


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
    return _listing(path) is None


def module_state(name: str, folder: Path) -> str | None:
    """A digest of the code that `import name` would load now, or None if there is none.

    An own module counts by its file. A library counts whole, under its top-level name. `folder` is
    searched after `sys.path`.
    """
    spec = find(name, [*sys.path, str(folder)])
    if spec is None:
        return None
    if not spec.has_location:
        return NAMESPACE
    file = Path(str(spec.origin))
    if not file.is_file():  # it lies in a zip archive
        return file_digest(next(filter(Path.is_file, file.parents)))
    return file_digest(file) if is_own(str(file)) else _library_digest(file)


def find(name: str, search: Sequence[str]) -> ModuleSpec | None:
    """Where a module is, without importing it or the packages that hold it."""
    top, *inner = name.split(".")
    spec = PathFinder.find_spec(top, search)
    for finder in sys.meta_path:  # editable installs have finders of their own
        if spec is None and not getattr(finder, "is_watcher", False):
            spec = finder.find_spec(top, None)
    for part in inner:
        places = spec.submodule_search_locations if spec else None
        spec = PathFinder.find_spec(part, list(places)) if places else None
    return spec


@cache
def _library_digest(file: Path) -> str:
    files = sorted(file.parent.rglob("*")) if file.stem == "__init__" else [file]
    small = [f for f in files if f.is_file() and f.suffix != ".pyc" and f.stat().st_size < _LARGE]
    return digest(_listing(file), [file_digest(f) for f in small])


def _listing(file: Path) -> str | None:
    """A digest of the installer's list for the library that holds a file, if one does."""
    for inner in [file, *file.parents[:-1]]:
        if listing := _libraries(inner.parent).get(inner.name):
            return listing
    return "system" if file.is_relative_to("/usr/lib") and "dist-packages" in file.parts else None


@cache
def _libraries(folder: Path) -> dict[str, str]:
    """For each top-level file or folder of the libraries installed here, a digest of its list."""
    found: dict[str, str] = {}
    for record in folder.glob("*.dist-info/RECORD"):
        installer = record.with_name("INSTALLER")
        by_conda = installer.exists() and b"conda" in installer.read_bytes()
        if by_conda or not record.with_name("direct_url.json").exists():
            lines = record.read_text(encoding="utf-8").splitlines()
            lines = sorted(s for s in lines if not s.startswith("..") and ".pyc," not in s)
            code = [line for line in lines if ".dist-info/" not in line]
            tops = {line.split(",")[0].split("/")[0] for line in code}
            found |= dict.fromkeys(tops, digest(record.parent.name, code))
    return found
