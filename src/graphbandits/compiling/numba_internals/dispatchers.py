"""The settings of a dispatcher, which is Numba's object for a compiled function."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numba
from numba.core import event, serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.np.ufunc.dufunc import DUFunc

from graphbandits.common.digests import digest
from graphbandits.compiling.cache import store, stored

Dispatcher = CPUDispatcher
NO_REFERENCE_COUNTS = {"_nrt": False}
# The code that lets C or Python call a function takes longer to compile than most functions do.
NOT_FROM_C, NOT_FROM_PYTHON = {"no_cfunc_wrapper": True}, {"no_cpython_wrapper": True}


def keep_on_disk(dispatcher: Any, key: str) -> None:
    """Like `cache=True`, but through cache.py. `key` stands for the code that is not the engine."""
    dispatcher._cache = _Cache(dispatcher.__name__, key)


@dataclass(frozen=True)
class _Cache:
    name: str
    key: str
    cache_path = None  # Numba reads it

    def load_overload(self, kinds: Any, context: Any) -> Any:
        context.refresh()
        if not (content := stored(self._file(kinds, context))):
            return None
        stored_kinds, parts = pickle.loads(content)
        # Two types may have one name, as named tuples with different fields do.
        return CompileResult._rebuild(context, *parts) if stored_kinds == kinds else None

    def save_overload(self, kinds: Any, result: Any) -> None:
        # Code that holds an address, as of a large global array, is good for this process alone.
        if not result.library.has_dynamic_globals and not result.lifted:
            store(
                self._file(kinds, result.target_context), serialize.dumps((kinds, result._reduce()))
            )

    def _file(self, kinds: Any, context: Any) -> str:
        kinds, processor = getattr(kinds, "args", kinds), context.codegen().magic_tuple()
        return f"{self.name}-{digest(self.key, list(map(str, kinds)), processor)}"


def check_bounds(dispatcher: Any) -> None:
    dispatcher.targetoptions["boundscheck"] = True


def options_of(dispatcher: Any) -> dict[str, Any]:
    return dict(dispatcher.targetoptions)


def use_compiler(dispatcher: Any, compiler: type) -> None:
    dispatcher._compiler.pipeline_class = compiler


def hand_calls_to(dispatcher: Any, choose: Callable[[], Any]) -> None:
    """Where a call from Python would compile, call the dispatcher that `choose` gives instead."""
    usual, chosen = dispatcher._compile_for_args, cache(choose)
    dispatcher._compile_for_args = lambda *given, **named: (
        usual(*given, **named) if chosen() is dispatcher else chosen()
    )


def vectorised_function(value: Any) -> Any:
    """The Python function behind a `numba.vectorize`, or None if the value is something else."""
    return value._dispatcher.py_func if isinstance(value, DUFunc) else None


def wait_for_compiler() -> None:
    """Return once no other thread is compiling."""
    with global_compiler_lock:
        pass


def like(dispatcher: Any, function: Any) -> Any:
    """Compile `function` with another's options, but on one thread, where checks can raise."""
    options = options_of(dispatcher) | {"parallel": False}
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
