"""Bernoulli rewards, for which all arms share one uniform number in each round."""

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.rewards import RewardModel


class Correlated(RewardModel):
    kind = "correlated"
    support, subgaussian = (0, 1), 0.5
    seconds_per_observation = 5e-9

    def draw_table(self, means: Floats, stream: np.random.Generator) -> Floats:
        return (stream.random((len(means), 1)) < means).astype(float)
