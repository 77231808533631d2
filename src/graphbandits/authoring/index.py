"""The `@index` decorator: an algorithm that pulls the arm with the highest value of a formula."""

import inspect
import math
import threading
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from graphbandits.authoring.algorithm import Algorithm, Player
from graphbandits.authoring.briefing import Briefing
from graphbandits.authoring.failures import say_python_is_needed
from graphbandits.authoring.index_callers import PythonFormula, compiled_caller, rest_of
from graphbandits.authoring.trends import Directions, Unproved, directions
from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.decorators import compile_for
from graphbandits.compiling.plain import as_plain_python
from graphbandits.engine.formulas import formula_values, play_by_ceilings
from graphbandits.engine.scanning import blank_board, play_by_scan
from graphbandits.engine.state import Bandit, VerbError
from graphbandits.errors import UserError, say_once

_GIVEN = ("t", "arms", "horizon")  # the arguments that the engine fills, after the mean and n
_OPTIONAL = ("variance", "degree")  # and those that it fills if they have no default
_PAIRS, _TOLERANCE = 100_000, 1e-3  # for testing an index that is found by bisection

_callers: dict[Any, Any] = {}
_falls: dict[Any, float | None] = {}


@dataclass(frozen=True)
class IndexAlgorithm(Algorithm):
    @cached_property
    def _names(self) -> list[str]:
        names = list(inspect.signature(self.function).parameters)
        if len(names) < 2:
            raise UserError(f"{self.name} must take at least (mean, n).")
        return names

    @cached_property
    def defaults(self) -> dict[str, Any]:
        others = self._defaults_of([name for name in self._names[2:] if name not in _GIVEN])
        return {k: value for k, value in others.items() if value is not None or k not in _OPTIONAL}

    def _takes(self, name: str) -> bool:
        """Whether the engine is to fill this argument."""
        return name in self._names[2:] and name not in self.defaults

    @property
    def takes_variance(self) -> bool:
        return self._takes("variance")

    @property
    def draws_at_random(self) -> bool:
        return False

    @cached_property
    def asks_about_graph(self) -> str:
        return "its argument `degree`" if self._takes("degree") else ""

    def why_slow(self, briefing: Briefing) -> str:
        try:
            self._directions(briefing)
        except Unproved as reason:
            return self._slow_because(reason)
        return ""

    def _slow_because(self, reason: Unproved) -> str:
        return (
            f"{self.name} is not known to be monotone, as {reason}. So every arm's index is "
            "computed in each round, which is exact but slower."
        )

    def _player(self, bandit: Bandit, briefing: Briefing, plain: bool) -> Player:
        try:
            way: Directions | None = self._directions(briefing)
            slack = self._slack(briefing) if way and way.by_bisection else 0.0
        except Unproved as reason:
            say_once(self._slow_because(reason))
            way = None
        python = PythonFormula(self._in_python(briefing, stands_in=not plain))
        rest = rest_of(_fixed(briefing), python.address)
        degrees = briefing.arms if self._takes("degree") else 0
        if way is None or _is_quicker_to_scan(way, briefing):
            sweep = 0 if plain else self._caller("sweep", briefing).address

            def arguments() -> tuple[Any, ...]:
                room = np.zeros(degrees, np.int64), blank_board(briefing.arms)
                return python.address, rest, *room, sweep, way is not None

            engine = compile_for(play_by_scan, bandit, *arguments())
        else:
            one = python.address if plain else self._caller("one", briefing).address
            rises = way.rises_with_mean, way.rises_with_t, way.rises_with_arms

            def arguments() -> tuple[Any, ...]:
                return one, rest, np.zeros(degrees, np.int64), rises, slack

            engine = compile_for(play_by_ceilings, bandit, *arguments())

        def play(bandit: Bandit) -> None:
            gets_ctrl_c = threading.current_thread() is threading.main_thread()
            try:
                with python.interruptible() if plain and gets_ctrl_c else nullcontext():
                    engine(bandit, *arguments())
            except VerbError as failure:  # the engine sees only NaN, where Python saw the cause
                raise python.take_error() or failure from None

        return play

    def _in_python(self, briefing: Briefing, stands_in: bool) -> Callable[..., float]:
        """With `stands_in`, the result is called only where the compiled formula has failed."""
        function = cache(lambda: as_plain_python(self.function))

        def value(*given: Any) -> float:
            result = float(function()(*self.values(briefing, *given)))
            if stands_in and not math.isnan(result):
                say_python_is_needed(self)
            return result

        return value

    def values(
        self, briefing: Briefing, mean: Any, n: Any, variance: Any, degree: Any, t: Any, arms: Any
    ) -> list[Any]:
        """The formula's arguments, in its own order."""
        named = {"variance": variance, "degree": degree, "t": t, "arms": arms}
        named |= {"horizon": briefing.horizon, **briefing.arguments}
        return [mean, n, *(named[name] for name in self._names[2:])]

    def _directions(self, briefing: Briefing) -> Directions:
        low, high = briefing.rewards.support
        ranges = {self._names[0]: ("mean", low, high), self._names[1]: ("n", 1, briefing.horizon)}
        if "t" in self._names:
            ranges["t"] = "t", 1, briefing.horizon
        if "arms" in self._names and briefing.ballooning:
            ranges["arms"] = "arms", 1, briefing.arms
        if self._takes("variance"):
            ranges["variance"] = "variance", 0, (high - low) ** 2
        if self._takes("degree"):
            ranges["degree"] = "degree", 1, briefing.arms
        values = zip(self._names, self.values(briefing, 0, 0, 0, 0, 0, briefing.arms), strict=True)
        way = directions(self.function, {k: v for k, v in values if k not in ranges}, ranges)
        if way.by_bisection and not briefing.rewards.in_unit_interval:
            raise Unproved("a search for its value can be tested only on rewards in [0, 1]")
        return way

    def _caller(self, which: str, briefing: Briefing) -> Any:
        fixed = _fixed(briefing)
        key = which, self.compiled_copy.key, *self._names, *map(type, fixed.values())
        if key not in _callers:
            self.compile(*self.values(briefing, 0.5, 1, 0.5, 1, 1, 1))
            formula = self.compiled_copy.function
            _callers.setdefault(key, compiled_caller(which, formula, self._names, fixed))
        return _callers[key]

    def _slack(self, briefing: Briefing) -> float:
        """A bisection is monotone only to within its last step. Measure that, and allow for it."""
        address, rest = self._caller("one", briefing).address, rest_of(_fixed(briefing), 0)
        key = address, rest.tobytes(), briefing.arms, briefing.ballooning
        if key not in _falls:
            _falls[key] = _worst_fall(address, rest, briefing)
        if (fall := _falls[key]) is None:
            raise Unproved("its search is not monotone in the mean, n and t")
        return 4 * fall


def _fixed(briefing: Briefing) -> dict[str, Any]:
    """The arguments that stay the same throughout a run."""
    return {"horizon": briefing.horizon, **briefing.arguments}


def _is_quicker_to_scan(way: Directions, briefing: Briefing) -> bool:
    """Compare rough nanoseconds a round, which were fitted to UCB1. Either way is exact."""
    arms, degree, rewards = briefing.arms, briefing.degree, briefing.rewards
    scan = arms * (0.5 + 8 * way.slow_calls) + (2 * degree if rewards.is_stochastic else 0)
    # Ceilings cost most while the arms take turns, and when each observation ends one.
    ceilings = 15 + min(1e5 * arms / briefing.horizon / math.sqrt(degree), 1000)
    if not way.rises_with_mean or briefing.traits.rewards_may_leap:
        ceilings += 100 * degree
    return scan < ceilings


def _worst_fall(address: int, rest: Floats, briefing: Briefing) -> float | None:
    """Over random pairs of points, at the second of which the index should be no lower."""
    rng = np.random.default_rng(0)

    def ascending(top: int) -> Ints:
        pairs = np.sort(np.round(top ** rng.random((2, _PAIRS))), axis=0).astype(np.int64)
        near = np.minimum(pairs[0] + rng.integers(2, size=_PAIRS), top)
        return np.array([pairs[0], np.where(rng.random(_PAIRS) < 0.7, near, pairs[1])])

    low = rng.uniform(-0.02, 1.02, _PAIRS).clip(0, 1)
    means = np.array(
        [low, (low + 10 ** rng.uniform(-8, 0, _PAIRS) * rng.integers(2, size=_PAIRS)).clip(0, 1)]
    )
    arms = ascending(briefing.arms) if briefing.ballooning else np.full((2, _PAIRS), briefing.arms)
    n, t = ascending(briefing.horizon), ascending(briefing.horizon)
    before = formula_values(address, rest, means[0], n[1], t[0], arms[0])
    falls = before - formula_values(address, rest, means[1], n[0], t[1], arms[1])
    steady = (falls[means[0] == means[1]] <= 0).all()
    return max(float(falls.max()), 0.0) if steady and falls.max() < _TOLERANCE else None


def index(
    function: Callable[..., float] | None = None,
    *,
    limits: Mapping[str, tuple[float, float]] | None = None,
    label: str = "",
    **options: Any,
) -> Any:
    """Make an algorithm that pulls the arm with the highest `function(mean, n, ...)`.

    Unobserved arms come first, and ties go to the lowest number.

    Args:
        function: of an arm's average reward and its number of observations. It may also take `t`
            (the round, from 1), `arms`, `horizon`, the `variance` of the arm's rewards, and its
            `degree`, which counts the arm itself. Its other arguments are its parameters, and so
            are those last two if they have a default.
        limits: as for `algorithm`.
        label: as for `algorithm`.
        **options: `needs`, `label_alone`, `by_horizon` and `trust_numba`, as for `algorithm`.

    Returns:
        The algorithm, for a config or for `graphbandits.simulate`.
    """
    if "records" in options:
        raise UserError("An @index has no numbers of its own to record. Write an @algorithm.")
    options["needs"] = ["self-loops", *options.get("needs", ())]
    made: Any = partial(
        IndexAlgorithm, limits=limits or {}, label=label, scans_arms=False, **options
    )
    return made if function is None else made(function)
