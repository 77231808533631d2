"""Rewards that a user's problem lists, round by round. No config can name this model."""

import math

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.rewards import RewardModel


class Table(RewardModel):
    """Nothing is known of the law behind a table, so only its range is relied on.

    Its parameters say whether it lies `in_unit_interval`, and whether it `is_the_means`, as an
    adversary's table is.
    """

    kind, title = "table", "rewards from a table"
    is_stochastic = False
    seconds_per_observation = 5e-9

    @property
    def support(self) -> tuple[float, float]:  # type: ignore[override]
        return (0, 1) if self.parameters["in_unit_interval"] else (-math.inf, math.inf)

    @property
    def subgaussian(self) -> float:  # type: ignore[override]
        return 0.5 if self.in_unit_interval else math.inf

    @property
    def can_be_redrawn(self) -> bool:  # type: ignore[override]
        return bool(self.parameters["is_the_means"])

    def draw_table(self, means: Floats, stream: np.random.Generator) -> Floats:
        return means
