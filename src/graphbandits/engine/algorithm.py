"""The `@algorithm` decorator, and the checks on an algorithm's parameters."""

import inspect
import math
import numbers
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar

from graphbandits.common.digests import PACKAGE, digest, file_digest
from graphbandits.common.values import one_of
from graphbandits.compiling.checked import CheckedCopy
from graphbandits.compiling.frozen import frozen_digest
from graphbandits.engine.graph_use import graph_use
from graphbandits.engine.state import Bandit
from graphbandits.errors import UserError, suggest
from graphbandits.problems.rewards import RewardModel
from graphbandits.problems.settings import Setting
from graphbandits.provenance.user_code import UserCode

Number = int | float
ZERO_OR_MORE = -0.0  # as a lower limit, it allows 0 itself


@dataclass(frozen=True)
class Stage:
    """What an algorithm is told of a problem, and what decides whether it can run there."""

    arguments: Mapping[str, Any]
    arms: int
    horizon: int
    setting: Setting
    rewards: RewardModel
    directed: bool
    changing: bool  # whether the edges are drawn afresh in each round
    # Only for a run itself:
    matrix: Any = None  # the adjacency matrix by label, if the algorithm takes it
    stream: Any = None

    @property
    def ballooning(self) -> bool:
        return self.setting.ballooning


# What an algorithm may need: how to tell that it is met, and what to say if it is not.
_NEEDS: dict[str, tuple[Callable[[Stage], bool], str]] = {
    "stationary arms": (lambda stage: not stage.ballooning, "needs all its arms from the start"),
    "ballooning arms": (lambda stage: stage.ballooning, "is made for arms that arrive as it plays"),
    "a fixed graph": (
        lambda stage: not stage.changing,
        "relies on knowing what a pull will observe, but here the edges are drawn in each round",
    ),
    "an undirected graph": (
        lambda stage: not stage.directed,
        "relies on an arm's neighbours observing it in turn, but here the graph is directed",
    ),
    "rewards in [0, 1]": (lambda stage: stage.rewards.in_unit_interval, "needs rewards in [0, 1]"),
}


@dataclass(frozen=True)
class Algorithm:
    """A function that plays a whole run, and what the runner must know about it."""

    is_compiled: ClassVar[bool] = True

    function: Any  # as it was written
    stationary_only: bool = False
    prepare: Callable[[Any], Any] | None = None
    limits: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    scans_arms: bool = True
    needs: Sequence[str] = ()
    label: str = ""
    label_alone: str = ""
    by_horizon: Mapping[str, Callable[[int], float]] = field(default_factory=dict)
    code: UserCode | None = None  # if graphbandits executed its file, and so knows what it read
    _copies: dict[str, CheckedCopy] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return str(self.function.__name__).replace("_", "-")

    @property
    def file(self) -> Path:
        if self.code:
            return self.code.path
        return Path(self.function.__code__.co_filename if self.is_compiled else "")

    @property
    def is_built_in(self) -> bool:
        return self.file.is_relative_to(PACKAGE)

    @cached_property
    def digest(self) -> str:
        """Of its file. What a user's file reads is in `code.reads`."""
        if self.code:
            return self.code.digest
        return file_digest(self.file) if self.is_built_in else digest(id(self.function))

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """Each parameter's default, or None if it has none."""
        names = list(inspect.signature(self.function).parameters)
        return self._defaults_of(names[2 if self.prepare else 1 :])

    def _defaults_of(self, names: list[str]) -> dict[str, Any]:
        own = map(inspect.signature(self.function).parameters.__getitem__, names)
        return {p.name: None if p.default is p.empty else p.default for p in own}

    @property
    def takes_matrix(self) -> bool:
        return self.prepare is not None

    @cached_property
    def asks_about_graph(self) -> str:
        """How it does, in words, or nothing."""
        return "`prepare`" if self.prepare else graph_use(self.function)

    def refusal(self, stage: Stage) -> str:
        """Why it makes no sense there, as the end of a sentence, or nothing."""
        needs = [*self.needs, *(["stationary arms"] if self.stationary_only else [])]
        rules = (_NEEDS[one_of(need, _NEEDS, "need")] for need in needs)
        return next((words for is_met, words in rules if not is_met(stage)), "")

    def why_slow(self, stage: Stage) -> str:
        """A sentence, if it cannot use the engine's ceilings there, as its kind usually can."""
        return ""

    def player(
        self, copy: CheckedCopy, bandit: Bandit, stage: Stage, debug: bool
    ) -> Callable[[], None]:
        """Compile what it takes, and return the function that plays the run."""
        if not debug:
            copy.compile(bandit, *stage.arguments.values())
        return partial(self.function if debug else copy.function, bandit, *stage.arguments.values())

    @property
    def _by_horizon(self) -> Mapping[str, Callable[[int], float]]:
        return {"delta": lambda horizon: 1 / horizon, **self.by_horizon}

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call a function that belongs to the algorithm, so that what it reads is recorded."""
        return self.code.call(function, *arguments) if self.code else function(*arguments)

    @contextmanager
    def compiling(self) -> Iterator[CheckedCopy]:
        """Yield the copy to compile."""
        if not self.is_compiled:
            key = "classes"
        elif self.is_built_in:
            key = digest(self.name, self.digest)
        else:
            read = [self.digest, list(self.code.reads.values())] if self.code else None
            key = digest(self.name, frozen_digest(self.function), read)
        if key not in self._copies:
            # Code that the user imported may have read anything, so it is not kept on disk.
            self._copies[key] = CheckedCopy(self.function, key, self.is_built_in or bool(self.code))
        with self.code.importable() if self.code else nullcontext():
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
            # A default of NaN leaves the algorithm to work a value out.
            if name not in given and (
                name in self._by_horizon if value is None else value != value
            ):
                continue
            if value is None:
                raise UserError(f"{self.name} needs a number for its parameter '{name}'.")
            if not isinstance(value, numbers.Real) or math.isnan(value):
                raise UserError(f"{self.name}: {name} is {value!r}, but parameters are numbers.")
            if name in self.limits and not _is_within(float(value), self.limits[name]):
                low, high = self.limits[name]
                allowed = f"{'[' if low is ZERO_OR_MORE else '('}{low + 0:g}, {high:g}]"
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


def _is_within(value: float, limits: tuple[float, float]) -> bool:
    low, high = limits
    return low < value <= high or (low is ZERO_OR_MORE and value == 0)


def algorithm(
    function: Callable[..., None] | None = None,
    *,
    stationary_only: bool = False,
    prepare: Callable[[Any], Any] | None = None,
    limits: Mapping[str, tuple[float, float]] | None = None,
    scans_arms: bool = True,
    needs: Sequence[str] = (),
    label: str = "",
    label_alone: str = "",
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
        needs: any of "stationary arms", "ballooning arms", "a fixed graph", "an undirected graph"
            and "rewards in [0, 1]". A problem that lacks one is refused.
        label: what figures and tables call it, unless a config gives a `label`.
        label_alone: likewise, with `side_observations: false`.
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
        needs=needs,
        label=label,
        label_alone=label_alone,
        by_horizon=by_horizon or {},
    )
    return made if function is None else made(function)
