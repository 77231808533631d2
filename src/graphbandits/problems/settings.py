"""The setting says when the arms arrive."""

from dataclasses import dataclass
from typing import Any, ClassVar

from graphbandits.common.values import whole
from graphbandits.problems.parts import Part, parse_by_name


@dataclass(frozen=True, eq=False)
class Setting(Part):
    ballooning: ClassVar[bool] = False  # whether arms arrive as the rounds go by
    defaults = {"every": 1, "batch": 1}

    @property
    def every(self) -> int:
        """The rounds from one arrival to the next."""
        return int(self.value_of("every"))

    @property
    def batch(self) -> int:
        """The arms that arrive together."""
        return int(self.value_of("batch"))

    def arms_by(self, t: Any) -> Any:
        """How many ballooning arms there are in a round, or in each of an array of rounds."""
        return self.batch * -(-t // self.every)


class Stationary(Setting):
    kind = "stationary"

    def caption(self, without: str = "") -> None:
        """It goes without saying."""


class Ballooning(Setting):
    """A batch of arms arrives before round 1, and another after every so many rounds."""

    kind, ballooning, title = "ballooning", True, "ballooning arms"
    parsers = {"every": whole, "batch": whole}


STATIONARY, BALLOONING = Stationary("stationary"), Ballooning("ballooning")


def parse_setting(entry: Any) -> list[Setting]:
    return parse_by_name(entry, {kind.kind: kind for kind in (Stationary, Ballooning)}, "setting")
