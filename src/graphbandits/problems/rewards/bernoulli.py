"""A reward of 1 with the arm's mean as its probability, and otherwise of 0."""

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.rewards import RewardModel


class Bernoulli(RewardModel):
    kind, title = "bernoulli", "Bernoulli rewards"
    support, subgaussian = (0, 1), 0.5

    def divergence(self, means: Floats, other: float) -> Floats:
        from scipy.special import rel_entr

        return rel_entr(means, other) + rel_entr(1 - means, 1 - other)

    def draw_table(self, means: Floats, stream: np.random.Generator) -> Floats:
        return (stream.random(means.shape) < means).astype(float)
