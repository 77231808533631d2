"""The setting says when the arms arrive."""

from dataclasses import dataclass
from typing import ClassVar

from graphbandits.common.values import one_of
from graphbandits.problems.parts import Part


@dataclass(frozen=True, eq=False)
class Setting(Part):
    ballooning: ClassVar[bool] = False  # whether arms arrive as the rounds go by


class Stationary(Setting):
    kind = "stationary"

    def caption(self, without: str = "") -> None:
        """It goes without saying."""


class Ballooning(Setting):
    kind, ballooning, title = "ballooning", True, "ballooning arms"


STATIONARY, BALLOONING = Stationary("stationary"), Ballooning("ballooning")


def setting_named(name: object) -> Setting:
    settings = {setting.kind: setting for setting in (STATIONARY, BALLOONING)}
    return settings[one_of(name, settings, "setting")]
