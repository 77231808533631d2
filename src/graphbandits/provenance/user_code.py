"""A user's Python file, executed under watch."""

import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

from graphbandits.common.digests import digest
from graphbandits.errors import UserError
from graphbandits.provenance.modules import is_own
from graphbandits.provenance.reads import UNSTEADY, Present, Reads
from graphbandits.provenance.records import CodeRecord
from graphbandits.provenance.watching import Watcher


class UserCode:
    """The file's module, the helper modules that it imported, and all that they have read.

    The helpers are private to it. Two files may each have a `helper.py` beside them, and a file
    that is executed again gets its helpers afresh.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._source = path.read_bytes()
        self._watcher = Watcher(path.parent)
        self.module = ModuleType(f"own_code_{digest(self._source.hex())}")
        self.module.__file__ = str(path)
        self._modules = {self.module.__name__: self.module}

    @property
    def digest(self) -> str:
        """Of the text that was executed."""
        return digest(self._source.hex())

    @property
    def reads(self) -> Reads:
        return self._watcher.reads

    def execute(self) -> None:
        invalidate_caches()
        try:
            self.call(exec, compile(self._source, self.path, "exec"), vars(self.module))
        except Exception as error:
            line = line_of(error, self.path) or getattr(error, "lineno", 1)
            raise UserError(f"{self.path}, line {line}: {type(error).__name__}: {error}") from None

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call a function of the file, and add what it reads to `reads`."""
        with self.importable(), self._watcher.watching():
            return function(*arguments)

    def declare(self, names: Iterable[str]) -> None:
        """Count files or folders as read, for code that reads them where Python cannot see."""
        for name in names:
            self._watcher.note(f"declared:{name}")

    def changed_reads(self) -> list[str]:
        invalidate_caches()
        return Present().changed(self.reads, self.path.parent, self.path.parent)

    def record(self) -> CodeRecord:
        """What it has read so far. A thing that has changed since can never hold again."""
        unsteady = dict.fromkeys(self.changed_reads(), UNSTEADY)
        return CodeRecord(str(self.path.parent), self.reads | unsteady)

    def is_current(self) -> bool:
        return self.path.read_bytes() == self._source and not self.changed_reads()

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Inside this block, imports find the file's helpers: after libraries, as Numba needs."""
        folder, before = str(self.path.parent), set(sys.modules)
        sys.path.append(folder)
        lent = {name: module for name, module in self._modules.items() if name not in before}
        sys.modules.update(lent)
        try:
            yield
        finally:
            del sys.path[len(sys.path) - 1 - sys.path[::-1].index(folder)]
            for name in _helpers_among(sys.modules.keys() - before):
                self._modules[name] = sys.modules.pop(name)


def _helpers_among(names: set[str]) -> list[str]:
    """Those of the user's own. A package with compiled extensions cannot be imported twice."""
    files = {name: vars(sys.modules[name]).get("__file__") for name in names if sys.modules[name]}
    fixed = {
        name.partition(".")[0]
        for name, file in files.items()
        if file and not (file.endswith(".py") and is_own(file))
    }
    own = {name.partition(".")[0] for name, file in files.items() if file} - fixed
    return [name for name in files if name.partition(".")[0] in own]


def line_of(error: BaseException, file: Path) -> int | None:
    """The last line of `file` that the error's traceback passes through."""
    frames = traceback.extract_tb(error.__traceback__)
    return next((f.lineno for f in reversed(frames) if f.filename == str(file)), None)
