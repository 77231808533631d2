"""Sees what a user's code reads while it runs: files, folders, modules and the environment."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from graphbandits.common.digests import PACKAGE
from graphbandits.provenance.modules import NAMESPACE, is_engine, is_own
from graphbandits.provenance.reads import Reads, state

_NOT_DATA = ("/dev/", "/proc/", "/sys/")
_PER_JOB = ("_THREADS", "TMPDIR", "TEMPDIR", "TMP", "TEMP")  # Snakemake sets these in each job
_GO_BETWEENS = ("os", "collections.abc", "_collections_abc", "posixpath")
_MACHINERY = ("importlib._bootstrap", "linecache", "numba")

_active: list["Watcher"] = []
_busy = threading.local()


@contextmanager
def unwatched() -> Iterator[None]:
    """For our own work in the midst of a user's: what it reads does not count as theirs."""
    before, _busy.now = getattr(_busy, "now", False), True
    try:
        yield
    finally:
        _busy.now = before


class Watcher:
    """Collects in `reads` what is read inside `watching` blocks, each thing as it first was."""

    is_watcher = True

    def __init__(self, folder: Path) -> None:
        self.folder = folder  # of the user's file
        self.reads: Reads = {}
        self._written: set[str] = set()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Python announces opened files itself. It does not announce the rest, so we wrap those."""
        _install_audit_hook()
        environment: Any = type(os.environ)
        stat, lookup = os.stat, environment.__getitem__
        os.stat = _preceded(stat, lambda path, *_: self._touch("exists", path))
        environment.__getitem__ = _preceded(lookup, self._look_up)
        sys.meta_path.insert(0, self)
        _active.append(self)
        try:
            yield
        finally:
            _active.remove(self)
            sys.meta_path.remove(self)
            os.stat, environment.__getitem__ = stat, lookup

    def note(self, read: str) -> None:
        if read not in self.reads and not getattr(_busy, "now", False):
            with unwatched():
                self.reads[read] = state(read, self.folder)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        """Python calls this for each module that is not yet imported."""
        if is_engine(name):
            return None
        finders = [finder for finder in sys.meta_path if not isinstance(finder, Watcher)]
        spec = next(filter(None, (f.find_spec(name, path, target) for f in finders)), None)
        if spec is None or not spec.has_location:
            if not _caller_is_machinery(importing=True):  # it may be there next time
                self.note(f"module:{name}")
        elif is_own(str(spec.origin)):
            self.note(f"module:{name}")
            if type(spec.loader) is SourceFileLoader:
                spec.loader = _FromSource(name, str(spec.origin))
        elif "." not in name or self.reads.get(f"module:{name.rpartition('.')[0]}") == NAMESPACE:
            self.note(f"module:{name}")
        return spec

    def audited(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _only_writes(arguments[2]):
            self._write(arguments[0])
        elif event == "os.rename":
            self._write(arguments[1])
        elif event in ("os.mkdir", "os.remove"):
            self._write(arguments[0])
        elif event in ("open", "sqlite3.connect", "ctypes.dlopen"):
            self._touch("file", arguments[0])
        elif event in ("os.listdir", "os.scandir"):
            self._touch("listing", arguments[0] or ".")

    def _touch(self, kind: str, path: Any) -> None:
        idle = self not in _active or getattr(_busy, "now", False)
        if idle or not isinstance(path, str | bytes | os.PathLike):
            return
        name = str(Path(os.fsdecode(path)))
        ours = name in self._written or name.startswith(_NOT_DATA) or "\0" in name
        if not ours and not _caller_is_machinery():
            self.note(f"{kind}:{name}")

    def _write(self, path: Any) -> None:
        """A file that the code writes before it has read it is an output, not an input."""
        if isinstance(path, str | bytes | os.PathLike):
            name = str(Path(os.fsdecode(path)))
            self._written.add(name)
            for read in (f"exists:{name}", f"file:{name}"):
                if self.reads.get(read) is None:
                    self.reads.pop(read, None)

    def _look_up(self, environment: Any, key: Any) -> None:
        """Libraries read dozens of variables about the terminal and the node: those are left."""
        if isinstance(key, str | bytes) and not os.fsdecode(key).endswith(_PER_JOB):
            callers = (f for f in _callers() if f.f_globals.get("__name__") not in _GO_BETWEENS)
            if (caller := next(callers, None)) and is_own(caller.f_code.co_filename):
                self.note(f"variable:{os.fsdecode(key)}")


class _FromSource(SourceFileLoader):
    """Bytecode files go by dates, so they can be stale. None is read, and none is written."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


@cache
def _install_audit_hook() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if _active:
            _active[-1].audited(event, arguments)

    sys.addaudithook(hook)


def _preceded(function: Callable[..., Any], first: Callable[..., None]) -> Callable[..., Any]:
    def both(*arguments: Any, **options: Any) -> Any:
        if arguments:
            first(*arguments)
        return function(*arguments, **options)

    return both


def _only_writes(flags: int) -> bool:
    return bool(flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL))


def _callers() -> Iterator[FrameType]:
    """The frames of the stack from the inside out, without those of this file."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_code.co_filename != __file__:
            yield frame
        frame = frame.f_back


def _caller_is_machinery(importing: bool = False) -> bool:
    """Whether a library is setting itself up, or Python or Numba is looking for source code."""
    for frame in _callers():
        file, module = frame.f_code.co_filename, str(frame.f_globals.get("__name__"))
        if Path(file).is_relative_to(PACKAGE / "provenance"):
            return frame.f_code.co_name not in ("execute", "call")
        if module in _MACHINERY or module.startswith("numba."):
            if not (importing and module.startswith("importlib")):
                return True
        elif not file.startswith("<") and is_own(file):
            return False
        elif frame.f_code.co_name == "<module>" and module != "__main__":
            return True
    return False
