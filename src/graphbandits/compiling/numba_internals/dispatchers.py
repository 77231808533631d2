"""The settings of a dispatcher, which is Numba's object for a compiled function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numba
from numba.core import event
from numba.core.registry import CPUDispatcher

Dispatcher = CPUDispatcher
NO_REFERENCE_COUNTS = {"_nrt": False}


def cache_in(dispatcher: Any, folder: Path) -> None:
    """Like `cache=True`, but with a folder for each function, and at a time of our choosing."""
    settings: Any = numba.config
    usual, settings.CACHE_DIR = settings.CACHE_DIR, str(folder)
    try:
        dispatcher.enable_caching()
    finally:
        settings.CACHE_DIR = usual


def check_bounds(dispatcher: Any) -> None:
    dispatcher.targetoptions["boundscheck"] = True


def like(dispatcher: Any, function: Any) -> Any:
    """Compile `function` with another's options, but on one thread, where checks can raise."""
    options = dispatcher.targetoptions | {"parallel": False}
    return numba.jit(locals=dispatcher.locals, **options)(function)


def copy_signatures(dispatcher: Any, other: Any) -> None:
    """If a dispatcher was declared with signatures, hold the other to them too."""
    if not dispatcher._can_compile:
        for signature in dispatcher.nopython_signatures:
            other.compile(signature)
        other.disable_compile()


@contextmanager
def before_each_compile(callback: Callable[[Any], None]) -> Iterator[None]:
    """Inside this block, `callback` is given each dispatcher that is about to compile."""

    class Listener(event.Listener):
        def on_start(self, started: Any) -> None:
            callback(started.data["dispatcher"])

        def on_end(self, ended: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
