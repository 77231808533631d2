"""Keeps machine code on disk, where it is never stale, never damaged, and safe to share.

Numba alone misses a change in a callee's file, loads a damaged file as it is, and lets two
processes spoil each other's index. So each version of the code has a folder of its own, each
folder has a list of checksums, and one process at a time compiles.
"""

import inspect
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding as llvm
from platformdirs import user_cache_path

from graphbandits.common.digests import digest, file_digest, source_digest, source_files
from graphbandits.common.files import write_text
from graphbandits.compiling.numba_internals.dispatchers import cache_in

_SHARED = "engine"  # the folder for the functions that every algorithm calls
_waiting: list[Any] = []  # those of them that have no folder yet: importing must write nothing
_loaded: set[str] = set()


@cache
def cache_folder() -> Path:
    """The folder for this engine, this Numba and this type of processor."""
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("graphbandits")
    processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return Path(root) / digest(source_digest("engine", "compiling"), processor, numba.__version__)


def share(dispatcher: Any) -> None:
    """Cache one of the package's own functions, from the first call of `cache_in_use` on."""
    _waiting.append(dispatcher)


@contextmanager
def cache_in_use(key: str, source: Path) -> Iterator[None]:
    """Load or compile code inside this block. If it must be compiled, other processes wait.

    Args:
        key: names the code, and its folder within `cache_folder()` if it has one.
        source: the file that defines it.
    """
    if key in _loaded:
        yield
        return
    while _waiting:
        dispatcher = _waiting.pop()
        version = file_digest(Path(inspect.getfile(dispatcher.py_func)))
        cache_in(dispatcher, cache_folder() / _SHARED / version)
    folders = [cache_folder() / _SHARED, cache_folder() / key]
    # Numba compiles again when a file has only been moved or touched.
    files = [file for file in (source, *source_files("engine")) if file.is_file()]
    ready = cache_folder() / "ready" / digest(key, [(str(f), f.stat().st_mtime) for f in files])
    if ready.exists() and all(_checksums(f) == _listed(f) for f in folders):
        yield
    else:
        with _sole_compiler(folders):
            yield
            write_text(ready, "")
    _loaded.add(key)


@contextmanager
def _sole_compiler(folders: list[Path]) -> Iterator[None]:
    """Take the lock, and delete every file that does not match its listed checksum."""
    from filelock import FileLock

    with FileLock(cache_folder() / "compiling.lock"):
        for folder in folders:
            for name, _ in _checksums(folder).items() - _listed(folder).items():
                (folder / name).unlink(missing_ok=True)
                shutil.rmtree(cache_folder() / "ready", ignore_errors=True)
        try:
            yield
        finally:
            for folder in filter(Path.exists, folders):
                write_text(folder / "checksums.json", json.dumps(_checksums(folder)))


def _checksums(folder: Path) -> dict[str, str]:
    try:
        return {str(f.relative_to(folder)): file_digest(f) for f in folder.rglob("*.nb[ci]")}
    except FileNotFoundError:  # another process is deleting damaged files
        return _checksums(folder)


def _listed(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / "checksums.json").read_bytes()))
    except (OSError, ValueError):
        return {}
