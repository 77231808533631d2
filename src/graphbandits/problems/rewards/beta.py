"""Beta(4μ, 4(1 - μ)) for the mean μ: a reward strictly between 0 and 1."""

from graphbandits.problems.rewards import RewardModel


class Beta(RewardModel):
    kind, title = "beta", "Beta rewards"
    support, subgaussian, interior_means = (0, 1), 0.5, True
    seconds_per_observation = 1e-7
