"""Lets a user's code play without a trace: what it prints or writes belongs with its real runs."""

import filecmp
import gc
import logging
import os
import shutil
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from graphbandits.errors import notices_to
from graphbandits.provenance.user_code import ONE_AT_A_TIME
from graphbandits.provenance.watching import is_users_call, unwatched

_undoing = threading.local()


@contextmanager
def without_trace() -> Iterator[None]:
    """Mute what is printed or logged in this block, and put back the files that it changes."""
    with ONE_AT_A_TIME, _muted(), TemporaryDirectory() as folder:
        _install_audit_hook()
        originals = _undoing.originals = _Originals(Path(folder))
        try:
            yield
        finally:
            _undoing.originals = None
            originals.put_back()


@contextmanager
def _muted() -> Iterator[None]:
    out, errors = _Muted(sys.stdout), _Muted(sys.stderr)
    disabled_before = logging.root.manager.disable
    logging.disable()
    try:
        with (
            notices_to(sys.stderr),
            redirect_stdout(out),
            redirect_stderr(errors),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        logging.disable(disabled_before)
        out.is_muted = errors.is_muted = False


class _Muted:
    """A logger may keep hold of this stream, so afterwards it passes text on."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.is_muted = True

    def write(self, text: str) -> int:
        return len(text) if self.is_muted else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class _Originals:
    """Copies of files as they were before their first change."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._copies: dict[Path, Path] = {}  # a copy that does not exist stands for no file

    def keep(self, name: Any, appends: bool = False) -> None:
        if not isinstance(name, str | bytes | os.PathLike) or not is_users_call():
            return
        with unwatched():
            path = Path(os.fsdecode(name)).resolve()
            if path in self._copies or (path.exists() and not path.is_file()):
                return
            copy = self._copies[path] = self._folder / str(len(self._copies))
            if path.exists():
                shutil.copy2(path, copy)
            elif appends and path.parent.is_dir():  # a logger may keep it open, so it is emptied
                copy.touch()

    def put_back(self) -> None:
        if self._copies:
            gc.collect()  # closes the files that the code left open
        for path, copy in self._copies.items():
            if not copy.exists():
                if path.is_file():
                    path.unlink()
            elif not (path.is_file() and filecmp.cmp(copy, path)):
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(copy, path)


@cache
def _install_audit_hook() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if originals := getattr(_undoing, "originals", None):
            if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
                originals.keep(arguments[0], appends=bool(arguments[2] & os.O_APPEND))
            elif event in ("os.remove", "os.rename"):
                for name in arguments[:2]:
                    originals.keep(name)

    sys.addaudithook(hook)
