"""A user's Python file, executed under watch."""

import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import invalidate_caches
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from graphbandits.common.digests import digest
from graphbandits.common.environment import environment_restored
from graphbandits.errors import UserError
from graphbandits.provenance.loggers import OwnLogging
from graphbandits.provenance.modules import is_engine, is_own, own_modules
from graphbandits.provenance.reads import UNSTEADY, Present, Reads
from graphbandits.provenance.records import CodeRecord
from graphbandits.provenance.sources import code_digest, imported_names
from graphbandits.provenance.watching import Watcher

# A user's Python gets imports and global generators of its own, so only one thread may run it.
ONE_AT_A_TIME = threading.RLock()
HANDED = "Python"  # stands for the file of a class or a function that Python code handed over
_handed: ContextVar["WatchedCode | None"] = ContextVar("handed", default=None)


class WatchedCode:
    """A user's code, and what it has read."""

    def __init__(self, watcher: Watcher) -> None:
        self.path = watcher.file
        self._watcher = watcher

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call a function of that code, and add what it reads to `reads`."""
        # A variable that one run sets must not reach the next, or count as a change.
        with ONE_AT_A_TIME, environment_restored(), self._watcher.watching():
            result = function(*arguments)
        self._watcher.note_modules_and_variables()
        return result

    @property
    def reads(self) -> Reads:
        return self._watcher.reads

    def declare(self, names: Iterable[str]) -> None:
        """Count files or folders as read, for code that reads them where Python cannot see."""
        for name in names:
            self._watcher.note(f"declared:{name}")

    def changed_reads(self) -> list[str]:
        with ONE_AT_A_TIME:
            invalidate_caches()
            return Present().changed(self.reads, self.path.parent, self.path.parent)

    def record(self) -> CodeRecord:
        """What it has read so far. A thing that has changed since can never hold again."""
        with ONE_AT_A_TIME:
            unsteady = dict.fromkeys(self.changed_reads(), UNSTEADY)
            return CodeRecord(str(self.path.parent), self.reads | unsteady)


class UserCode(WatchedCode):
    """One execution of a user's file, with the helper modules that it imported.

    The helpers are private to it, and are found as those of a script would be: first beside the
    file. Whatever else this Python has imported of the user's own plays no part.
    """

    def __init__(self, watcher: Watcher) -> None:
        super().__init__(watcher)
        self.module = ModuleType(f"own_code_{self.digest}")
        self.module.__file__ = str(self.path)
        self.modules = {self.module.__name__: self.module}
        self._search_path = [str(self.path.parent), *sys.path]
        self._logging = OwnLogging()
        self._execute()

    @classmethod
    def of(cls, path: Path) -> "UserCode":
        """Execute the file as it is now."""
        if not path.is_file():
            raise UserError(f"There is no file {path}.")
        invalidate_caches()
        path = path.resolve()
        code = _executed(path, {str(path): path.read_bytes()})
        code._refuse_hidden_helpers()
        return code

    def again(self) -> "UserCode":
        """Execute the same text afresh, with fresh helpers. The two share their `reads`."""
        return UserCode(self._watcher)

    def __reduce__(self) -> tuple[Any, ...]:
        return _executed, (self.path, self._watcher.sources)

    @property
    def digest(self) -> str:
        """Of the file's own code."""
        return code_digest(self._watcher.sources[str(self.path)])

    @property
    def fingerprint(self) -> str:
        """Of all the code that it has used: its own, its helpers' and its libraries'."""
        libraries = {
            read: state for read, state in self.reads.items() if read.startswith("module:")
        }
        return digest(list(map(code_digest, self._watcher.sources.values())), libraries)

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self.importable():
            return super().call(function, *arguments)

    def is_data(self, read: str) -> bool:
        """Whether a read is made anew by each execution, as that of a module's text is not."""
        kind, name = read.split(":", 1)
        return kind != "module" and name not in self._watcher.sources

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Inside this block, imports find this execution's helpers, and none of the caller's."""
        with ONE_AT_A_TIME, self._logging.in_force():
            usual_path, callers = sys.path[:], _take_own_modules()
            sys.path[:] = self._search_path
            sys.modules.update(self.modules)
            try:
                yield
            finally:
                self._search_path, self.modules = sys.path[:], _take_own_modules()
                sys.path[:] = usual_path
                sys.modules.update(callers)

    def _execute(self) -> None:
        try:
            with exit_refused(), self.importable(), self._watcher.watching():
                exec(self._watcher.code_of(str(self.path)), vars(self.module))
        except UserError:
            raise
        except Exception as error:
            line = line_of(error, self.path) or getattr(error, "lineno", 1)
            raise UserError(f"{self.path}, line {line}: {type(error).__name__}: {error}") from None
        self._watcher.note_modules_and_variables()

    def _refuse_hidden_helpers(self) -> None:
        """Python gives a library that it has imported already, whatever lies beside the file."""
        for name in set().union(*map(imported_names, self._watcher.sources.values())):
            beside = PathFinder.find_spec(name, [str(self.path.parent)])
            library = getattr(sys.modules.get(name), "__file__", None)
            if beside and beside.origin and library and not (is_engine(name) or is_own(library)):
                raise UserError(
                    f"{self.path} imports {name}, which could be {beside.origin} or the installed "
                    "library of that name. Rename your module."
                )


def call_own(code: UserCode | None, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call plain Python of the user's. `code` is its file's, or None if Python handed it over."""
    watched = code or _handed.get()
    with exit_refused():
        return watched.call(function, *arguments) if watched else function(*arguments)


def declare_read(code: UserCode | None, path: Path) -> None:
    """Count a file that we read on behalf of a user's code, which is as for `call_own`."""
    if watched := code or _handed.get():
        watched.declare([os.path.relpath(path, watched.path.parent)])


@contextmanager
def handed_code_watched() -> Iterator[WatchedCode]:
    """Note what the code that Python handed over reads, when this thread calls it in the block."""
    code = WatchedCode(Watcher(Path(HANDED).absolute(), {}))
    token = _handed.set(code)
    try:
        yield code
    finally:
        _handed.reset(token)


def _executed(path: Path, sources: dict[str, bytes]) -> UserCode:
    return UserCode(Watcher(path, sources))


def _take_own_modules() -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in own_modules()}


@contextmanager
def exit_refused() -> Iterator[None]:
    """Turn a call of `sys.exit` into an error, since the job would seem to have succeeded."""
    try:
        yield
    except SystemExit as ending:
        frames = traceback.extract_tb(ending.__traceback__)
        frame = next((f for f in reversed(frames) if is_own(f.filename)), frames[-1])
        status = "" if ending.code is None else repr(ending.code)
        raise UserError(
            f"{frame.filename}, line {frame.lineno}: this calls sys.exit({status}), which leaves "
            "the run without a result. Take the call out or, if it is part of a script, put it "
            "under `if __name__ == '__main__':`."
        ) from ending


def line_of(error: BaseException, file: Path) -> int | None:
    """The last line of `file` that the error's traceback passes through."""
    frames = traceback.extract_tb(error.__traceback__)
    return next((f.lineno for f in reversed(frames) if f.filename == str(file)), None)
