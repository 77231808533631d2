"""An algorithm that is a plain Python class, with `select` and `update`."""

import inspect
import numbers
import operator
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from graphbandits.authoring.algorithm import Algorithm
from graphbandits.authoring.briefing import Briefing
from graphbandits.authoring.record_names import parse_records
from graphbandits.common.values import as_argument, like_default, located
from graphbandits.compiling.decorators import compile_for
from graphbandits.engine.records import record
from graphbandits.engine.starting import checkpoints
from graphbandits.engine.state import Bandit
from graphbandits.engine.verbs import pull_and_observe
from graphbandits.errors import UserError
from graphbandits.provenance.user_code import UserCode

_GIVEN = ("arms", "horizon", "graph", "rng")  # the arguments that the engine fills


def is_algorithm_class(value: object) -> bool:
    return isinstance(value, type) and hasattr(value, "select") and hasattr(value, "update")


def _setting(the_class: type, name: str) -> Any:
    """Read a class attribute that lists names. One of another kind is the class's own business."""
    value = getattr(the_class, name, ())
    listed = [value] if isinstance(value, str) else value
    is_names = isinstance(listed, list | tuple) and all(isinstance(each, str) for each in listed)
    return listed if is_names else ()


@dataclass(frozen=True)
class ClassAlgorithm(Algorithm):
    """Here `function` is the class."""

    is_compiled: ClassVar[bool] = False

    @classmethod
    def of(cls, the_class: type) -> "ClassAlgorithm":
        takes_graph = "graph" in inspect.signature(the_class).parameters
        with located(the_class.__name__):
            records = parse_records(_setting(the_class, "records"))
        needs = _setting(the_class, "needs")
        return cls(the_class, stationary_only=takes_graph, needs=needs, records=records)

    @property
    def name(self) -> str:
        return str(self.variable or self.function.__name__)

    @property
    def takes_matrix(self) -> bool:
        return "graph" in self._signature

    @property
    def draws_at_random(self) -> bool:
        return False

    @cached_property
    def asks_about_graph(self) -> str:
        return "its argument `graph`" if self.takes_matrix else ""

    @cached_property
    def _signature(self) -> Mapping[str, inspect.Parameter]:
        parameters = inspect.signature(self.function).parameters.items()
        return {k: p for k, p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}

    @cached_property
    def _arms_argument(self) -> str | None:
        """`arms`, or else a first argument with no default, whatever its name."""
        first = next(iter(self._signature.values()), None)
        unnamed = first and first.name not in _GIVEN and first.default is first.empty
        return "arms" if "arms" in self._signature else first.name if first and unnamed else None

    @cached_property
    def defaults(self) -> dict[str, Any]:
        own = [name for name in self._signature if name not in (*_GIVEN, self._arms_argument)]
        return {name: self._signature[name].default for name in own}

    def fresh(self) -> Self:
        if self.code:
            return super().fresh()
        return replace(self, function=pickle.loads(self.snapshot))

    def _held_by(self, code: UserCode) -> Self:
        return replace(self, function=getattr(code.module, self.variable), code=code)

    def __reduce__(self) -> tuple[Any, ...]:
        """For a worker process, which executes the file's text again or loads the snapshot."""
        return (
            (_from_code, (self.code, self.variable))
            if self.code
            else (_from_snapshot, (self.snapshot,))
        )

    def parse_parameter(self, name: str, value: Any) -> Any:
        return like_default(value, self.defaults[name])

    def check_parameters(self, given: Mapping[str, Any]) -> None:
        """They may be of any type, and the class checks their values."""
        for name in given:
            self.check_parameter(name)
        for name, default in self.defaults.items():
            if default is inspect.Parameter.empty and name not in given and name != "delta":
                raise UserError(f"{self.name} needs a value for its parameter '{name}'.")

    def arguments(self, given: Mapping[str, Any], horizon: int) -> dict[str, Any]:
        self.check_parameters(given)
        lacks_delta = self.defaults.get("delta") is inspect.Parameter.empty
        values: dict[str, Any] = {"delta": 1 / horizon} if lacks_delta else {}
        for name, value in given.items():
            values[name] = as_argument(value, self.defaults[name])
        return values

    def refusal(self, briefing: Briefing) -> str:
        if briefing.ballooning and not self.takes_matrix and not hasattr(self.function, "arrive"):
            return "has no method `arrive(self, arm)`, by which to be told of each arm that arrives"
        return super().refusal(briefing)

    def play(
        self,
        bandit: Bandit,
        briefing: Briefing,
        matrix: Any,
        rng: np.random.Generator,
        until: Callable[[int], bool] | None,
    ) -> None:
        """Play to the horizon, or `until(rounds played)` is true."""
        pull = compile_for(pull_and_observe, bandit, 0)
        given = {"horizon": briefing.horizon, "graph": matrix, "rng": rng}
        given = {name: value for name, value in given.items() if name in self._signature}
        arms = {self._arms_argument: briefing.arms} if self._arms_argument else {}
        player = self.function(**arms, **given, **briefing.arguments)
        select, update, ballooning = player.select, player.update, briefing.ballooning
        arrived = 0 if ballooning else briefing.arms
        recorded = set(checkpoints(briefing.horizon).tolist() if self.records else ())
        for t in range(1, briefing.horizon + 1):
            while ballooning and arrived < briefing.setting.arms_by(t):
                player.arrive(arrived)
                arrived += 1
            arm = select()
            if not (hasattr(arm, "__index__") and 0 <= arm < arrived):
                raise UserError(
                    f"{self.name}.select returned {arm!r} in round {t:,}, but the arms are the "
                    f"whole numbers 0 to {arrived - 1}."
                )
            update(*pull(bandit, operator.index(arm)))
            if t in recorded:
                self._record(player, bandit, t)
            if until and until(t):
                return

    def _record(self, player: Any, bandit: Bandit, t: int) -> None:
        for name in self.records:
            if not hasattr(player, name):
                raise UserError(f"{self.name} records `{name}`, but has none in round {t:,}.")
            value = getattr(player, name)
            if not isinstance(value, numbers.Real | np.bool_):
                raise UserError(
                    f"{self.name} records `{name}`, which is a {type(value).__name__} in round "
                    f"{t:,}. Record a single number, such as its length."
                )
            record(bandit, name, float(value))


def _from_code(code: UserCode, variable: str) -> ClassAlgorithm:
    return replace(ClassAlgorithm.of(getattr(code.module, variable)), code=code, variable=variable)


def _from_snapshot(snapshot: bytes) -> ClassAlgorithm:
    algorithm = ClassAlgorithm.of(pickle.loads(snapshot))
    vars(algorithm)["snapshot"] = snapshot
    return algorithm
