"""An algorithm that is a plain Python class, with `select` and `update`."""

import inspect
import operator
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

from graphbandits.authoring.algorithm import Algorithm
from graphbandits.authoring.briefing import Briefing
from graphbandits.common.values import Unquoted, as_written
from graphbandits.compiling.decorators import compile_for
from graphbandits.engine.state import Bandit
from graphbandits.engine.verbs import pull_and_observe
from graphbandits.errors import UserError
from graphbandits.provenance.user_code import UserCode

_GIVEN = ("arms", "horizon", "graph", "rng")  # the arguments that the engine fills


def is_algorithm_class(value: object) -> bool:
    return isinstance(value, type) and hasattr(value, "select") and hasattr(value, "update")


@dataclass(frozen=True)
class ClassAlgorithm(Algorithm):
    """Here `function` is the class."""

    is_compiled: ClassVar[bool] = False

    @classmethod
    def of(cls, the_class: type) -> "ClassAlgorithm":
        takes_graph = "graph" in inspect.signature(the_class).parameters
        return cls(the_class, stationary_only=takes_graph)

    @property
    def name(self) -> str:
        return str(self.variable or self.function.__name__)

    @property
    def takes_matrix(self) -> bool:
        return "graph" in self._signature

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
        """As it was written, unless the default's type says what is meant."""
        default = self.defaults[name]
        if isinstance(default, str) and isinstance(value, str):
            return str(value)
        parsed = as_written(value)
        if isinstance(parsed, float) and parsed.is_integer():
            is_count = type(default) is int and isinstance(value, Unquoted) and "." not in value
            # Where the default is a float, 5 and 5.0 get one name, and `arguments` hands over 5.0.
            return int(parsed) if is_count or isinstance(default, float) else parsed
        return parsed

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
            is_real = isinstance(self.defaults[name], float) and type(value) is int
            values[name] = float(value) if is_real else value
        return values

    def refusal(self, briefing: Briefing) -> str:
        if briefing.ballooning and not self.takes_matrix and not hasattr(self.function, "arrive"):
            return "has no method `arrive(self, arm)`, by which to be told of each arm that arrives"
        return super().refusal(briefing)

    def play(self, bandit: Bandit, briefing: Briefing, until: Callable[[int], bool] | None) -> None:
        """Play to the horizon, or `until(rounds played)` is true."""
        pull = compile_for(pull_and_observe, bandit, 0)
        given = {"horizon": briefing.horizon, "graph": briefing.matrix, "rng": briefing.stream}
        given = {name: value for name, value in given.items() if name in self._signature}
        arms = {self._arms_argument: briefing.arms} if self._arms_argument else {}
        player = self.function(**arms, **given, **briefing.arguments)
        select, update, ballooning = player.select, player.update, briefing.ballooning
        arrived = 0 if ballooning else briefing.arms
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
            if until and until(t):
                return


def _from_code(code: UserCode, variable: str) -> ClassAlgorithm:
    return replace(ClassAlgorithm.of(getattr(code.module, variable)), code=code, variable=variable)


def _from_snapshot(snapshot: bytes) -> ClassAlgorithm:
    algorithm = ClassAlgorithm.of(pickle.loads(snapshot))
    vars(algorithm)["snapshot"] = snapshot
    return algorithm
