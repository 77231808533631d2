"""Two ways for compiled code to call a function, both of which spare Numba work.

Numba gives each function machine code, and then optimises and compiles it again inside each caller.
An *embedded* function has no machine code but in its callers. A *routine* has only its own, which
is made when a run first reaches it.
"""

import ctypes
import threading
import time
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, get_type_hints

import numba
from llvmlite import binding, ir
from numba.core import cgutils, codegen
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import lower_builtin, type_callable

from graphbandits.compiling.numba_internals.dispatchers import (
    NOT_FROM_C,
    NOT_FROM_PYTHON,
    Dispatcher,
)
from graphbandits.compiling.numba_internals.indexing import UnsignedIndices
from graphbandits.compiling.numba_internals.structs import numba_type


class Embedded(Dispatcher):
    """Python's own calls go to the dispatcher that `standalone(function)` makes."""

    def __init__(self, function: Any, options: Any, standalone: Callable[[Any], Any]) -> None:
        options = {"nopython": True} | NOT_FROM_C | NOT_FROM_PYTHON | options
        super().__init__(function, targetoptions=options, pipeline_class=_EmbeddedCompiler)
        self._standalone = standalone

    @cached_property
    def for_python(self) -> Any:
        return self._standalone(self.py_func)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.for_python(*arguments, **named)

    def __reduce__(self) -> str:
        """Pickle it by name, like a plain function."""
        return str(self.py_func.__qualname__)

    def add_overload(self, result: Any) -> None:
        key = object()  # Numba files a function under its entry point, and this one has none
        self.targetctx.insert_user_function(key, result.fndesc, [result.library])
        self.overloads[tuple(result.signature.args)] = result._replace(entry_point=key)

    def get_call_template(self, kinds: Any, named: Any) -> Any:
        """Compile one version for all signed integers, not one for each width and each constant."""
        return super().get_call_template(list(map(_widened, kinds)), named)


def _widened(kind: Any) -> Any:
    is_signed = isinstance(kind, numba.types.Integer) and kind.signed
    return numba.int64 if is_signed else numba.types.unliteral(kind)


class _EmbeddedCompiler(UnsignedIndices):
    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        self.state.library = _LinkOnly(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _LinkOnly(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Preparing(threading.local):
    seconds = 0.0  # of this thread's CPU time, for all routines: it does not count as a run's own


class Routine:
    """Lets compiled code call a function by its address. Its annotations give its types."""

    preparing = _Preparing()

    def __init__(self, function: Any, standalone: Callable[[Any], Any]) -> None:
        self._function, self._standalone = function, standalone
        self._symbol = f"{function.__module__}.{function.__name__}"
        self._address, self._filler = ctypes.c_void_p(), self._fill
        binding.add_symbol(f"{self._symbol}.address", ctypes.addressof(self._address))
        binding.add_symbol(f"{self._symbol}.filler", id(self._filler))
        type_callable(function)(lambda context: wraps(function)(lambda *kinds: self._signature))
        lower_builtin(function, numba.types.VarArg(numba.types.Any))(self._call)

    @cached_property
    def _signature(self) -> Any:
        *arguments, result = map(numba_type, get_type_hints(self._function).values())
        return result(*arguments)

    def _fill(self) -> None:
        """Load or compile it."""
        with global_compiler_lock:
            if not self._address.value:  # another thread may have come first
                started, dispatcher = time.thread_time(), self._standalone(self._function)
                dispatcher.compile(self._signature)
                self._result = dispatcher.overloads[self._signature.args]  # which owns the code
                name = self._result.fndesc.llvm_func_name
                self._address.value = self._result.library.get_pointer_to_function(name)
                Routine.preparing.seconds += time.thread_time() - started

    def _call(self, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        calls, kinds = context.call_conv, (signature.return_type, signature.args)
        address = self._global(builder, "address", calls.get_function_type(*kinds).as_pointer())
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(address))):
            python = context.get_python_api(builder)
            lock = python.gil_ensure()
            outcome = python.call_function_objargs(
                self._global(builder, "filler", ir.IntType(8)), []
            )
            python.decref(outcome)
            python.gil_release(lock)
            with cgutils.if_unlikely(builder, cgutils.is_null(builder, outcome)):
                calls.return_exc(builder)
        status, value = calls.call_function(builder, builder.load(address), *kinds, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            calls.return_status_propagate(builder, status)
        return value

    def _global(self, builder: Any, role: str, kind: Any) -> Any:
        name = f"{self._symbol}.{role}"
        return builder.module.globals.get(name) or ir.GlobalVariable(builder.module, kind, name)
