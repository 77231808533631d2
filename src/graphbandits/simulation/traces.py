"""Lets a user's code play a trial without spoiling what its real runs have printed or written."""

import builtins
import filecmp
import gc
import io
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
from graphbandits.provenance.loggers import OwnLogging
from graphbandits.provenance.user_code import ONE_AT_A_TIME
from graphbandits.provenance.watching import is_users_call, unwatched

_trial = threading.local()


@contextmanager
def without_trace() -> Iterator[None]:
    """Drop what this block prints, logs or appends, and put back what it overwrites or removes.

    A new file stays, since it may be a cache that the code expects to find again.
    """
    _install_audit_hook()
    with ONE_AT_A_TIME, _muted(), _appends_dropped(), TemporaryDirectory() as folder:
        originals = _trial.originals = _Originals(Path(folder))
        try:
            with OwnLogging().in_force():
                yield
        finally:
            _trial.originals = None
            originals.put_back()


@contextmanager
def _appends_dropped() -> Iterator[None]:
    """They could not be taken out afterwards, as another process may be appending too."""
    usual = builtins.open, io.open

    def wrapper(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        only_appends = "a" in mode and "+" not in mode and not isinstance(file, int)
        if only_appends and getattr(_trial, "originals", None) and is_users_call():
            file = os.devnull
        return usual[1](file, mode, *arguments, **options)

    builtins.open = io.open = staticmethod(wrapper)  # as a class that keeps `open` expects
    try:
        yield
    finally:
        builtins.open, io.open = usual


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

    def keep(self, name: Any, whole_folder: bool = False) -> None:
        if not isinstance(name, str | bytes | os.PathLike) or not is_users_call():
            return
        with unwatched():
            path = Path(os.fsdecode(name)).resolve()
            for file in path.rglob("*") if whole_folder else [path]:
                if file not in self._copies:
                    self._copies[file] = self._folder / str(len(self._copies))
                    if file.is_file():
                        shutil.copy2(file, self._copies[file])

    def put_back(self) -> None:
        kept = {path: copy for path, copy in self._copies.items() if copy.exists()}
        if kept:
            gc.collect()  # closes the files that the code left open
        for path, copy in kept.items():
            if not (path.is_file() and filecmp.cmp(copy, path)):
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(copy, path)


@cache
def _install_audit_hook() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if originals := getattr(_trial, "originals", None):
            if event == "open" and arguments[2] & (os.O_TRUNC | os.O_EXCL):
                originals.keep(arguments[0])
            elif event == "shutil.rmtree":
                originals.keep(arguments[0], whole_folder=True)
            elif event in ("os.remove", "os.rename"):
                for name in arguments[:2]:
                    originals.keep(name)

    sys.addaudithook(hook)
