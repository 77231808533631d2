"""The `@algorithm` decorator, and the checks on an algorithm's parameters."""

import inspect
import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numba

from graphbandits.compiling import compiled, enable_cache
from graphbandits.errors import UserError, suggest
from graphbandits.fingerprints import fingerprint, loaded_code

Number = int | float


@dataclass(frozen=True)
class Algorithm:
    """A compiled function that plays a whole run, and what the runner must know about it."""

    function: Any
    stationary_only: bool = False
    prepare: Callable[[Any], Any] | None = None
    limits: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def py_func(self) -> Any:
        """The function as it was written, for a debugger."""
        return self.function.py_func

    @property
    def name(self) -> str:
        return str(self.py_func.__name__).replace("_", "-")

    @property
    def file(self) -> Path:
        return Path(inspect.getfile(self.py_func))

    @cached_property
    def digest(self) -> str:
        """Of its file and of all that it uses from others, the engine aside."""
        return fingerprint(self.file, self.function, self.prepare)

    @property
    def defaults(self) -> dict[str, Any]:
        """Each parameter's default, or None if it has none."""
        parameters = list(inspect.signature(self.py_func).parameters.values())
        own = parameters[2 if self.prepare else 1 :]
        return {p.name: None if p.default is p.empty else p.default for p in own}

    def compile(self, *arguments: object) -> None:
        """Have the machine code for such arguments ready, from the cache if it is there."""
        # A function typed into a notebook has no file, and Numba cannot cache it.
        if self.file.is_file() and not self.function.signatures:
            enable_cache(self.function, self.digest + loaded_code(self.function))
        self.function.compile(tuple(map(numba.typeof, arguments)))

    def arguments(self, given: Mapping[str, Number], horizon: int) -> dict[str, Number]:
        """A checked value for every parameter. A `delta` without a default is 1/horizon."""
        defaults = self.defaults
        for name in given.keys() - defaults.keys():
            mend = suggest(name, defaults) if defaults else "It takes none."
            raise UserError(f"{self.name} has no parameter '{name}'. {mend}")
        values = {}
        for name, default in defaults.items():
            value = given.get(name, default)
            if value is None and name == "delta":
                value = 1 / horizon
            if value is None:
                raise UserError(f"{self.name} needs a number for its parameter '{name}'.")
            if not isinstance(value, numbers.Real) or math.isnan(value):
                raise UserError(f"{self.name}: {name} is {value!r}, but parameters are numbers.")
            low, high = self.limits.get(name, (None, None))
            if low is not None and high is not None and not low < float(value) <= high:
                raise UserError(
                    f"{self.name}: {name} is {value}. Give a number in ({low:g}, {high:g}]."
                )
            # The default's type wins where it can, so that 2 and 2.0 are one compiled function.
            whole = isinstance(default, int) and float(value).is_integer()
            values[name] = int(float(value)) if whole else float(value)
        return values


def algorithm(
    function: Callable[..., None] | None = None,
    *,
    stationary_only: bool = False,
    prepare: Callable[[Any], Any] | None = None,
    limits: Mapping[str, tuple[float, float]] | None = None,
) -> Any:
    """Compile `function(bandit, ...)`, with bounds checks, as an algorithm.

    Args:
        stationary_only: refuse ballooning arms.
        prepare: plain Python, called before each run with the SciPy adjacency matrix (ones on the
            diagonal). What it returns is the function's second argument. As it sees every
            arm, it implies `stationary_only`.
        limits: for any parameter, (low, high) such that low < value ≤ high.
    """
    if function is None:
        return partial(algorithm, stationary_only=stationary_only, prepare=prepare, limits=limits)
    return Algorithm(
        compiled(function), stationary_only or prepare is not None, prepare, limits or {}
    )
