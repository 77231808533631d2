"""Sees what a user's code reads through Python: files, folders, modules and the environment.

What a C library or another program reads goes unseen here. The trial run is the check for that.
"""

import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any
from urllib.parse import unquote, urlsplit

from graphbandits.common.digests import PACKAGE
from graphbandits.provenance.modules import find, is_engine, is_own
from graphbandits.provenance.reads import Reads, state
from graphbandits.provenance.sources import imported_names, quoted_words

_NOT_DATA = ("/dev/", "/proc/", "/sys/")
_GO_BETWEENS = ("os", "collections", "genericpath", "posixpath", "ntpath", "pathlib")
_MACHINERY = ("importlib._bootstrap", "linecache", "numba")
# Snakemake gives each job its own values of these.
_PER_JOB = {"TMPDIR", "TEMPDIR", "TMP", "TEMP", "VECLIB_MAXIMUM_THREADS"} | {
    f"{library}_NUM_THREADS" for library in ("OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR")
}

_active: list["Watcher"] = []
_busy = threading.local()
# By user's file. Python loads a library once, so a later execution would not see it being loaded.
_imported: defaultdict[Path, set[str]] = defaultdict(set)


@contextmanager
def unwatched(is_ours: bool = True) -> Iterator[None]:
    """For our own work in the midst of a user's: what it reads does not count as theirs."""
    before, _busy.now = getattr(_busy, "now", False), is_ours
    try:
        yield
    finally:
        _busy.now = before


class Watcher:
    """Collects what one user's file reads inside `watching` blocks, each thing as it first was."""

    is_watcher = True

    def __init__(self, file: Path, sources: dict[str, bytes]) -> None:
        self.file = file
        self.sources = sources  # the text of the file and of its helpers, by path
        self.reads: Reads = {}
        self._written: set[str] = set()
        self._variables: set[str] = set()
        self._lists_variables = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Python announces opened files and imports. The other three have to be wrapped."""
        _install_audit_hook()
        sys.meta_path.insert(0, self)
        _active.append(self)
        try:
            with (
                unwatched(is_ours=False),
                _reported(os, "stat", partial(self._touch, "exists")),
                _reported(type(os.environ), "__getitem__", self._look_up),
                _reported(type(os.environ), "__iter__", self._list_variables),
            ):
                yield
        finally:
            _active.remove(self)
            sys.meta_path.remove(self)

    def note(self, read: str) -> None:
        if read not in self.reads:
            with unwatched():
                self.reads[read] = state(read, self.file.parent)

    def note_modules_and_variables(self) -> None:
        for name in _imported[self.file]:
            self.note(f"module:{name}")
        variables = self._variables - _PER_JOB
        if self._lists_variables:  # a copy looks up every variable, and some differ in each shell
            words = set().union(*map(quoted_words, self.sources.values()))
            beginnings = tuple(word for word in words if word[:-1] and word.endswith("_"))
            variables = {name for name in variables if name in words or name.startswith(beginnings)}
        for name in variables:
            self.note(f"variable:{name}")

    def code_of(self, path: str) -> CodeType:
        """An own file's code, from the text that it had at first. Bytecode files can be stale."""
        if path not in self.sources:
            with unwatched():
                self.sources[path] = Path(path).read_bytes()
        code = _compiled(self.sources[path], path)
        for name in imported_names(self.sources[path]):
            self._note_import(name)
        return code

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        """Python calls this for each module that is not yet imported."""
        if is_engine(name):  # a baseline called random.py must not stand in for Python's own
            others = [place for place in sys.path if place != str(self.file.parent)]
            return find(name, others) if path is None and self._is_beside(name) else None
        finders = [finder for finder in sys.meta_path if not isinstance(finder, Watcher)]
        spec = next(filter(None, (f.find_spec(name, path, target) for f in finders)), None)
        if spec is None or not spec.has_location or getattr(_busy, "now", False):
            return spec
        origin = str(spec.origin)
        if is_own(origin) and type(spec.loader) is SourceFileLoader:
            self.note(f"file:{origin}")
            spec.loader = _OwnLoader(name, origin, self)
        elif is_own(origin):
            self._note_import(name)
        else:
            self._note_import(_library_of(name))
        return spec

    def audited(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _only_writes(arguments[2]):
            self._write(arguments[0])
        elif event == "os.rename":
            self._write(arguments[1])
        elif event in ("os.mkdir", "os.remove", "shutil.rmtree"):
            self._write(arguments[0])
        elif event == "sqlite3.connect" and str(arguments[0]).startswith("file:"):
            self._touch("file", unquote(urlsplit(str(arguments[0])).path))
        elif event in ("open", "sqlite3.connect", "ctypes.dlopen"):
            self._touch("file", arguments[0])
        elif event in ("os.listdir", "os.scandir"):
            self._touch("listing", arguments[0] or ".")

    def _look_up(self, environment: Any, name: str | bytes) -> None:
        self._variables.add(os.fsdecode(name))

    def _list_variables(self, environment: Any) -> None:
        self._lists_variables = True

    def _note_import(self, name: str) -> None:
        if not is_engine(name):
            _imported[self.file].add(name)

    def _is_beside(self, name: str) -> bool:
        return self.file.with_name(f"{name}.py").exists() or self.file.with_name(name).is_dir()

    def _touch(self, kind: str, path: Any) -> None:
        if not isinstance(path, str | bytes | os.PathLike):
            return
        name = str(Path(os.fsdecode(path)))
        ours = name in self._written or name.startswith(_NOT_DATA) or "\0" in name
        if not ours and is_users_call():
            self.note(f"{kind}:{name}")

    def _write(self, path: Any) -> None:
        """A file that the code writes before it has read it is an output, not an input."""
        if isinstance(path, str | bytes | os.PathLike):
            name = str(Path(os.fsdecode(path)))
            self._written.add(name)
            self.reads.pop(f"exists:{name}", None)
            if self.reads.get(f"file:{name}") is None:
                self.reads.pop(f"file:{name}", None)


class _OwnLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, watcher: Watcher) -> None:
        super().__init__(name, path)
        self._watcher = watcher

    def get_code(self, fullname: str) -> CodeType:
        return self._watcher.code_of(self.path)


@lru_cache(maxsize=1024)
def _compiled(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


def _library_of(module: str) -> str:
    """The outermost package around a module that is more than a folder, or else the module."""
    parts = module.split(".")
    packages = (".".join(parts[:length]) for length in range(1, len(parts)))
    return next((p for p in packages if getattr(sys.modules.get(p), "__file__", None)), module)


@cache
def _install_audit_hook() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        for watcher in _active[-1:]:
            watcher.audited(event, arguments)

    sys.addaudithook(hook)


@contextmanager
def _reported(owner: Any, name: str, report: Callable[..., None]) -> Iterator[None]:
    """Report the calls of a function that the user's own code makes, and not a library's."""
    usual = getattr(owner, name)

    def wrapper(*arguments: Any, **options: Any) -> Any:
        if arguments and not getattr(_busy, "now", False):
            frame = sys._getframe(1)
            while frame.f_back and _package_of(frame) in _GO_BETWEENS:
                frame = frame.f_back
            with unwatched():
                is_users = is_own(frame.f_code.co_filename)
            if is_users:
                report(*arguments)
        return usual(*arguments, **options)

    setattr(owner, name, wrapper)
    try:
        yield
    finally:
        setattr(owner, name, usual)


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _only_writes(flags: int) -> bool:
    return bool(flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL))


def is_users_call() -> bool:
    """Whether the present call is made on behalf of the user's code."""
    return not getattr(_busy, "now", False) and not _caller_is_machinery()


@unwatched()
def _caller_is_machinery() -> bool:
    """Whether a library is setting itself up, or Python or Numba is looking for source code."""
    frame: FrameType | None = sys._getframe()
    while frame:
        file, module = frame.f_code.co_filename, str(frame.f_globals.get("__name__"))
        if module in _MACHINERY or module.startswith("numba."):
            return True
        if file == str(PACKAGE / "provenance" / "user_code.py"):
            return False
        if not file.startswith("<") and is_own(file):
            return False
        if frame.f_code.co_name == "<module>" and module != "__main__":
            return True
        frame = frame.f_back
    return False
