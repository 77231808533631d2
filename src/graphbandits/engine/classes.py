"""An algorithm that is a plain Python class, with `select` and `update`."""

import inspect
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, ClassVar

from graphbandits.compiling.checked import CheckedCopy
from graphbandits.compiling.decorators import compile_for
from graphbandits.engine.algorithm import Algorithm, Stage
from graphbandits.engine.state import Bandit
from graphbandits.engine.verbs import pull_and_observe
from graphbandits.errors import UserError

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
        return str(self.function.__name__)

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
        return ({"delta": 1 / horizon} if lacks_delta else {}) | dict(given)

    def refusal(self, stage: Stage) -> str:
        if stage.ballooning and not self.takes_matrix and not hasattr(self.function, "arrive"):
            return "has no method `arrive(self, arm)`, by which to be told of each arm that arrives"
        return super().refusal(stage)

    def player(
        self, copy: CheckedCopy, bandit: Bandit, stage: Stage, debug: bool
    ) -> Callable[[], None]:
        return partial(self._play, compile_for(pull_and_observe, bandit, 0), bandit, stage)

    def _play(self, pull: Callable[..., Any], bandit: Bandit, stage: Stage) -> None:
        given = {"horizon": stage.horizon, "graph": stage.matrix, "rng": stage.stream}
        given = {name: value for name, value in given.items() if name in self._signature}
        arms = {self._arms_argument: stage.arms} if self._arms_argument else {}
        player = self.function(**arms, **given, **stage.arguments)
        select, update, ballooning = player.select, player.update, stage.ballooning
        arrived = 0 if ballooning else stage.arms
        for t in range(1, stage.horizon + 1):
            while ballooning and arrived < stage.setting.arms_by(t):
                player.arrive(arrived)
                arrived += 1
            arm = select()
            if not (hasattr(arm, "__index__") and 0 <= arm < arrived):
                raise UserError(
                    f"{self.name}.select returned {arm!r} in round {t:,}, but the arms are the "
                    f"whole numbers 0 to {arrived - 1}."
                )
            update(*pull(bandit, operator.index(arm)))
