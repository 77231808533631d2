"""The setting says when the arms arrive."""

from dataclasses import dataclass

from graphbandits.common.values import one_of


@dataclass(frozen=True)
class Setting:
    name: str
    ballooning: bool  # whether one arm arrives before each round, and not all at the start


STATIONARY, BALLOONING = Setting("stationary", False), Setting("ballooning", True)


def setting_named(name: object) -> Setting:
    settings = {setting.name: setting for setting in (STATIONARY, BALLOONING)}
    return settings[one_of(name, settings, "setting")]
