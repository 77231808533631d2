"""The `@index` decorator: an algorithm that pulls the arm with the highest value of a formula."""

import ctypes
import inspect
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any

import numba
import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.checked import CheckedCopy
from graphbandits.compiling.decorators import compile_for, unchecked, unlocked
from graphbandits.engine.algorithm import Algorithm, Stage
from graphbandits.engine.moving import call_formula, highest_by_scan, highest_moving
from graphbandits.engine.rounds import play
from graphbandits.engine.state import Bandit
from graphbandits.engine.trends import Directions, Unproved, directions
from graphbandits.errors import UserError

_GIVEN = ("t", "arms", "horizon")  # the arguments that the engine fills, after the mean and n
_TRIALS, _TOLERANCE = 100_000, 1e-3  # for an index that is found by bisection
_CALLER = """
def caller(mean, n, t, arms, address):
    rest = carray(address, {size})
    try:
        return formula({arguments})
    except Exception:
        return nan
"""


@dataclass(frozen=True)
class IndexAlgorithm(Algorithm):
    _callers: dict[Any, Any] = field(default_factory=dict, repr=False)
    _slacks: dict[Any, float | None] = field(default_factory=dict, repr=False)

    @cached_property
    def _names(self) -> list[str]:
        names = list(inspect.signature(self.function).parameters)
        if len(names) < 2:
            raise UserError(f"{self.name} must take at least (mean, n).")
        return names

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return self._defaults_of([name for name in self._names[2:] if name not in _GIVEN])

    def why_slow(self, stage: Stage) -> str:
        try:
            self._directions(stage)
        except Unproved as reason:
            return self._slow_because(reason)
        return ""

    def _slow_because(self, reason: Unproved) -> str:
        return (
            f"{self.name} is not known to be monotone, as {reason}. So every arm's index is "
            "computed in each round, which is exact but slower."
        )

    def player(
        self, copy: CheckedCopy, bandit: Bandit, stage: Stage, debug: bool
    ) -> Callable[[], None]:
        rest = np.array([stage.horizon, *stage.arguments.values()], float)
        address = self._compiled_caller(copy, stage).address
        try:
            way = self._directions(stage)
            slack = self._slack(address, rest, stage) if way.by_bisection else 0.0
        except Unproved as reason:
            _say_once(self._slow_because(reason))
            way, slack = Directions(False, False, False), np.inf
        arguments = rest, way.rises_with_t, way.rises_with_arms, slack
        compile_for(_play, bandit, address, *arguments)
        if debug:
            return partial(self._play_uncompiled, bandit, stage, arguments)
        return partial(_play, bandit, address, *arguments)

    def _values(self, stage: Stage, *given: Any) -> list[Any]:
        """The formula's arguments in its own order, given the mean, n, t and the number of arms."""
        named = dict(zip(_GIVEN, [*given[2:], stage.horizon], strict=True)) | dict(stage.arguments)
        return [*given[:2], *(named[name] for name in self._names[2:])]

    def _directions(self, stage: Stage) -> Directions:
        low, high = stage.rewards.support
        ranges = {self._names[0]: ("mean", low, high), self._names[1]: ("n", 1, stage.horizon)}
        ranges |= {"t": ("t", 1, stage.horizon)} if "t" in self._names else {}
        ranges |= (
            {"arms": ("arms", 1, stage.arms)} if "arms" in self._names and stage.ballooning else {}
        )
        values = dict(zip(self._names, self._values(stage, 0, 0, 0, stage.arms), strict=True))
        way = directions(
            self.function, {k: v for k, v in values.items() if k not in ranges}, ranges
        )
        if way.by_bisection and not stage.rewards.in_unit_interval:
            raise Unproved("a search for its value can be tested only on rewards in [0, 1]")
        return way

    def _compiled_caller(self, copy: CheckedCopy, stage: Stage) -> Any:
        """A C function of (mean, n, t, arms, the other arguments). It gives NaN for an error."""
        kinds = [type(value).__name__ for value in stage.arguments.values()]
        if (copy.key, *kinds) not in self._callers:
            copy.compile(*self._values(stage, 0.5, 1, 1, 1))
            own = {
                name: f"{kind}(rest[{place + 1}])"
                for place, (name, kind) in enumerate(zip(stage.arguments, kinds, strict=True))
            }
            words = {"horizon": "int(rest[0])"} | own
            arguments = ["mean", "n", *(words.get(name, name) for name in self._names[2:])]
            scope = {"formula": copy.function, "carray": numba.carray, "nan": np.nan}
            exec(_CALLER.format(size=len(kinds) + 1, arguments=", ".join(arguments)), scope)
            whole = numba.int64
            signature = numba.float64(
                numba.float64, whole, whole, whole, numba.types.CPointer(numba.float64)
            )
            self._callers[copy.key, *kinds] = numba.cfunc(signature)(scope["caller"])
        return self._callers[copy.key, *kinds]

    def _slack(self, address: int, rest: Floats, stage: Stage) -> float:
        """A bisection is monotone only to within its last step. Measure that, and allow for it."""
        key = address, rest.tobytes(), stage.arms, stage.ballooning
        if key not in self._slacks:
            self._slacks[key] = _worst_fall(address, rest, stage)
        if (fall := self._slacks[key]) is None:
            raise Unproved("its search is not monotone in the mean, n and t")
        return 4 * fall

    def _play_uncompiled(self, bandit: Bandit, stage: Stage, arguments: tuple[Any, ...]) -> None:
        """The engine calls the formula as Python, and so makes the very same run."""
        errors: list[Exception] = []

        def caller(*given: Any) -> float:
            errors.clear()
            try:
                return float(self.function(*self._values(stage, *given[:4])))
            except Exception as error:
                errors.append(error)
                return np.nan

        function = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double, *[ctypes.c_int64] * 4)(caller)
        try:
            _play(bandit, ctypes.cast(function, ctypes.c_void_p).value or 0, *arguments)
        except Exception as failure:
            raise errors[0] if errors else failure from None


def _worst_fall(address: int, rest: Floats, stage: Stage) -> float | None:
    """Over random pairs of points, at the second of which the index should be no lower."""
    rng = np.random.default_rng(0)

    def ascending(top: int) -> Ints:
        pairs = np.sort(np.round(top ** rng.random((2, _TRIALS))), axis=0).astype(np.int64)
        near = np.minimum(pairs[0] + rng.integers(2, size=_TRIALS), top)
        return np.array([pairs[0], np.where(rng.random(_TRIALS) < 0.7, near, pairs[1])])

    low = rng.uniform(-0.02, 1.02, _TRIALS).clip(0, 1)
    means = np.array(
        [low, (low + 10 ** rng.uniform(-8, 0, _TRIALS) * rng.integers(2, size=_TRIALS)).clip(0, 1)]
    )
    arms = ascending(stage.arms) if stage.ballooning else np.full((2, _TRIALS), stage.arms)
    n, t = ascending(stage.horizon), ascending(stage.horizon)
    before = _evaluate(address, rest, means[0], n[1], t[0], arms[0])
    falls = before - _evaluate(address, rest, means[1], n[0], t[1], arms[1])
    steady = (falls[means[0] == means[1]] <= 0).all()
    return max(float(falls.max()), 0.0) if steady and falls.max() < _TOLERANCE else None


@unchecked
def _evaluate(address: int, rest: Floats, means: Floats, n: Ints, t: Ints, arms: Ints) -> Floats:
    values = np.empty(len(means))
    for i in range(len(means)):
        values[i] = call_formula(address, means[i], n[i], t[i], arms[i], rest.ctypes.data)
    return values


@unlocked
def _play(
    bandit: Bandit, address: int, rest: Floats, with_t: bool, with_arms: bool, slack: float
) -> None:
    """An infinite `slack` means that no ceiling can be trusted."""
    bandit.formula, bandit.formula_arguments, bandit.slack = address, rest, slack
    bandit.rises_with_t, bandit.rises_with_arms = with_t, with_arms
    while bandit.played < bandit.horizon:
        t = bandit.played + 1.0
        play(bandit, highest_moving(bandit, t) if slack < np.inf else highest_by_scan(bandit, t))


@cache
def _say_once(line: str) -> None:
    print(line, file=sys.stderr)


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
            (the round, from 1), `arms` and `horizon`. Its other arguments are its parameters.
        limits: as for `algorithm`.
        label: as for `algorithm`.
        **options: `needs`, `label_alone` and `by_horizon`, as for `algorithm`.

    Returns:
        The algorithm, for a config or for `graphbandits.simulate`.
    """
    made: Any = partial(
        IndexAlgorithm, limits=limits or {}, label=label, scans_arms=False, **options
    )
    return made if function is None else made(function)
