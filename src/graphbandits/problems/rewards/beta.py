"""Beta(4μ, 4(1 - μ)) for the mean μ: a reward strictly between 0 and 1."""

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.rewards import RewardModel

CONCENTRATION = 4.0


class Beta(RewardModel):
    kind, title = "beta", "Beta rewards"
    support, subgaussian, interior_means = (0, 1), 0.5, True
    seconds_per_observation = 1e-7

    def draw_table(self, means: Floats, stream: np.random.Generator) -> Floats:
        return stream.beta(CONCENTRATION * means, CONCENTRATION * (1 - means))
