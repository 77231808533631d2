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
# The code that lets C or Python call a function takes longer to compile than most functions do.
NOT_FROM_C, NOT_FROM_PYTHON = {"no_cfunc_wrapper": True}, {"no_cpython_wrapper": True}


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


def widen_arguments(dispatcher: Any) -> None:
    """Compile one version for all signed integers, not one for each width and each constant."""
    usual = dispatcher.get_call_template

    def widened(kind: Any) -> Any:
        is_signed = isinstance(kind, numba.types.Integer) and kind.signed
        return numba.int64 if is_signed else numba.types.unliteral(kind)

    dispatcher.get_call_template = lambda kinds, named: usual(list(map(widened, kinds)), named)
