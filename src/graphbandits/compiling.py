"""Numba decorators whose on-disk cache is never stale and is safe to share between machines."""

import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding as llvm
from platformdirs import user_cache_path

from graphbandits.digests import PACKAGE, digest, file_digest, source_digest

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def cache_folder() -> Path:
    """One folder for each engine and processor: Numba alone misses a change in a callee's file."""
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("graphbandits")
    processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return Path(root) / digest(
        source_digest("engine", "compiling.py"), processor, numba.__version__
    )


def enable_cache(dispatcher: Any, key: str) -> None:
    """Keep a compiled function on disk, under a key for all that goes into it but the engine."""
    settings: Any = numba.config
    usual, settings.CACHE_DIR = settings.CACHE_DIR, str(cache_folder() / key)
    try:
        dispatcher.enable_caching()
    finally:
        settings.CACHE_DIR = usual


def _jit(function: Function, **options: Any) -> Function:
    dispatcher, source = numba.njit(**options)(function), Path(inspect.getfile(function))
    if source.is_relative_to(PACKAGE):  # the runner caches a user's code, once it is all defined
        enable_cache(dispatcher, file_digest(source))
    return cast(Function, dispatcher)


def compiled(function: Function) -> Function:
    """Compile a function, such as an algorithm's helper, with bounds checks."""
    return _jit(function, boundscheck=True)


def unchecked(function: Function) -> Function:
    """Compile engine code that allocates arrays."""
    return _jit(function, error_model="numpy")


def hot(function: Function) -> Function:
    """Compile engine code that neither makes nor returns an array, so needs no reference counts."""
    return _jit(function, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)


def inlined(function: Function) -> Function:
    """Like `hot`, and copied into each caller: for what a scan of all arms calls for each."""
    return _jit(function, error_model="numpy", _nrt=False, no_cfunc_wrapper=True, forceinline=True)


@contextmanager
def sole_compiler(source: Path, key: str = "") -> Iterator[None]:
    """Let one process at a time through, until one has cached this code from `source`."""
    # Numba compiles again when a file has only been moved or touched.
    files = [source, *sorted((PACKAGE / "engine").glob("*.py"))]
    stamps = [(str(file), file.stat().st_mtime) for file in files if file.is_file()]
    ready = cache_folder() / f"{digest(key, stamps)}.ready"
    if ready.exists():
        yield
        return
    from filelock import FileLock

    with FileLock(cache_folder() / "compiling.lock"):
        yield
        ready.touch()
