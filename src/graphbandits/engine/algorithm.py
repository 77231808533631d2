"""The `@algorithm` decorator, and the checks on an algorithm's parameters."""

import inspect
import math
import numbers
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from graphbandits.common.digests import PACKAGE, digest, file_digest
from graphbandits.compiling.cache import cache_folder, cache_in_use
from graphbandits.compiling.checked import CheckedCopy
from graphbandits.compiling.frozen import frozen_digest
from graphbandits.errors import UserError, suggest
from graphbandits.provenance.user_code import UserCode

Number = int | float


@dataclass(frozen=True)
class Algorithm:
    """A function that plays a whole run, and what the runner must know about it."""

    function: Any  # as it was written
    stationary_only: bool = False
    prepare: Callable[[Any], Any] | None = None
    limits: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    scans_arms: bool = True
    label: str = ""
    by_horizon: Mapping[str, Callable[[int], float]] = field(default_factory=dict)
    code: UserCode | None = None  # if graphbandits executed its file, and so knows what it read
    _copies: dict[str, CheckedCopy] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return str(self.function.__name__).replace("_", "-")

    @property
    def file(self) -> Path:
        return Path(inspect.getfile(self.function))

    @property
    def is_built_in(self) -> bool:
        return self.file.is_relative_to(PACKAGE)

    @cached_property
    def digest(self) -> str:
        """Of its file. What a user's file reads is in `code.reads`."""
        return self.code.digest if self.code else file_digest(self.file)

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """Each parameter's default, or None if it has none."""
        parameters = list(inspect.signature(self.function).parameters.values())
        own = parameters[2 if self.prepare else 1 :]
        return {p.name: None if p.default is p.empty else p.default for p in own}

    @property
    def _by_horizon(self) -> Mapping[str, Callable[[int], float]]:
        return {"delta": lambda horizon: 1 / horizon, **self.by_horizon}

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call a function that belongs to the algorithm, so that what it reads is recorded."""
        return self.code.call(function, *arguments) if self.code else function(*arguments)

    @contextmanager
    def compiling(self) -> Iterator[CheckedCopy]:
        """Yield the copy to compile. Whatever is compiled inside the block is cached."""
        if self.is_built_in:
            key = digest(self.name, self.digest)
        else:
            read = [self.digest, list(self.code.reads.values())] if self.code else None
            key = digest(self.name, frozen_digest(self.function), read)
        with cache_in_use(key, self.file), self.code.importable() if self.code else nullcontext():
            if key not in self._copies:
                # Code that the user imported may have read anything, so it is not kept on disk.
                folder = cache_folder() / key if self.is_built_in or self.code else None
                self._copies[key] = CheckedCopy(self.function, key, folder)
            yield self._copies[key]

    def check_parameter(self, name: str) -> None:
        if name not in self.defaults:
            fix = suggest(name, self.defaults) if self.defaults else "It takes none."
            raise UserError(f"{self.name} has no parameter '{name}'. {fix}")

    def check_parameters(self, given: Mapping[str, Number]) -> None:
        for name in given:
            self.check_parameter(name)
        for name, default in self.defaults.items():
            value = given.get(name, default)
            if value is None and name in self._by_horizon:
                continue
            if value is None:
                raise UserError(f"{self.name} needs a number for its parameter '{name}'.")
            if not isinstance(value, numbers.Real) or math.isnan(value):
                raise UserError(f"{self.name}: {name} is {value!r}, but parameters are numbers.")
            if name in self.limits and not self.limits[name][0] < value <= self.limits[name][1]:  # type: ignore[operator]
                allowed = "({:g}, {:g}]".format(*self.limits[name])
                raise UserError(f"{self.name}: {name} is {value}. Give a number in {allowed}.")

    def arguments(self, given: Mapping[str, Number], horizon: int) -> dict[str, Number]:
        """A checked value for every parameter. A `delta` without a default is 1/horizon."""
        self.check_parameters(given)
        values = {}
        for name, default in self.defaults.items():
            chosen = given.get(name, default)
            value = self._by_horizon[name](horizon) if chosen is None else float(chosen)
            # The default's type wins where it can, so that 2 and 2.0 are one compiled function.
            values[name] = int(value) if isinstance(default, int) and value.is_integer() else value
        return values


def algorithm(
    function: Callable[..., None] | None = None,
    *,
    stationary_only: bool = False,
    prepare: Callable[[Any], Any] | None = None,
    limits: Mapping[str, tuple[float, float]] | None = None,
    scans_arms: bool = True,
    label: str = "",
    by_horizon: Mapping[str, Callable[[int], float]] | None = None,
) -> Any:
    """Make an algorithm of `function(bandit, ...)`, which Numba will compile with bounds checks.

    Args:
        function: plays a whole run. Its arguments after `bandit` are its parameters.
        stationary_only: refuse ballooning arms.
        prepare: plain Python, called before each run with the SciPy adjacency matrix (ones on the
            diagonal). What it returns is the function's second argument. As it sees every
            arm, it implies `stationary_only`.
        limits: for any parameter, (low, high) such that low < value ≤ high.
        scans_arms: whether a round looks at every arm. It only sets the time that a job asks a
            cluster for.
        label: what figures and tables call it, unless a config gives a `label`.
        by_horizon: for any parameter with no default, the function of the horizon that gives one.

    Returns:
        The algorithm, for a config or for `graphbandits.simulate`.
    """
    made = partial(
        Algorithm,
        stationary_only=stationary_only or prepare is not None,
        prepare=prepare,
        limits=limits or {},
        scans_arms=scans_arms,
        label=label,
        by_horizon=by_horizon or {},
    )
    return made if function is None else made(function)
