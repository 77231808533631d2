"""Reward models: how an arm with a given mean pays. `engine/rewards.py` draws from each."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.discovery import kinds_in
from graphbandits.common.values import only
from graphbandits.errors import UserError
from graphbandits.problems.parts import Part, parse_by_name


@dataclass(frozen=True, eq=False)
class RewardModel(Part):
    """The defaults promise nothing, so that no bound applies to a new model unless it says so."""

    support: ClassVar[tuple[float, float]] = (-math.inf, math.inf)  # of rewards, and so of means
    interior_means: ClassVar[bool] = False  # whether a mean must lie strictly inside the support
    subgaussian: ClassVar[float] = math.inf  # σ such that the rewards are σ-subgaussian
    seconds_per_observation: ClassVar[float] = 1e-10  # roughly, for a cluster's scheduler
    # KL(means, other) between the rewards' laws. It is given only if arms pay independently.
    divergence: ClassVar[Callable[["RewardModel", Floats, float], Floats] | None] = None
    is_stochastic: ClassVar[bool] = True  # whether each reward is drawn afresh about its mean
    can_be_redrawn: ClassVar[bool] = True  # whether the means are enough to play a further run

    def draw_table(self, means: Floats, stream: np.random.Generator) -> Floats:
        """Draw a reward for each of these means, which have a row for each round."""
        raise UserError(f"{self.kind} rewards cannot follow means that change.")

    @property
    def title(self) -> str:
        return f"{self.kind} rewards"

    @property
    def in_unit_interval(self) -> bool:
        return self.support[0] >= 0 and self.support[1] <= 1


def parse_rewards(entry: Any) -> list[RewardModel]:
    return parse_by_name(entry, kinds_in(__name__, RewardModel), "reward model")


def reward_model(entry: Any) -> RewardModel:
    return only(parse_rewards(entry), "rewards")
