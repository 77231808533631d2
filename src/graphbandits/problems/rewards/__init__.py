"""Reward models: how an arm with a given mean pays. `engine/rewards.py` draws from each."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from graphbandits.common.arrays import Floats
from graphbandits.common.discovery import kinds_in
from graphbandits.common.values import one_of
from graphbandits.problems.parts import Part


@dataclass(frozen=True, eq=False)
class RewardModel(Part):
    """The defaults promise nothing, so that no bound applies to a new model unless it says so."""

    support: ClassVar[tuple[float, float]] = (-math.inf, math.inf)  # of rewards, and so of means
    interior_means: ClassVar[bool] = False  # whether a mean must lie strictly inside the support
    subgaussian: ClassVar[float] = math.inf  # σ such that the rewards are σ-subgaussian
    seconds_per_observation: ClassVar[float] = 1e-9  # roughly, for a cluster's scheduler
    # KL(means, other) between the rewards' laws. It is given only if arms pay independently.
    divergence: ClassVar[Callable[["RewardModel", Floats, float], Floats] | None] = None

    @property
    def title(self) -> str:
        return f"{self.kind} rewards"

    @property
    def in_unit_interval(self) -> bool:
        return self.support[0] >= 0 and self.support[1] <= 1


def reward_model(name: object) -> RewardModel:
    kinds = kinds_in(__name__, RewardModel)
    kind = one_of(name, kinds, "reward model")
    return kinds[kind](kind)
