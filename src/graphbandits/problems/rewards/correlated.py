"""Bernoulli rewards, for which all arms share one uniform number in each round."""

from graphbandits.problems.rewards import RewardModel


class Correlated(RewardModel):
    kind = "correlated"
    support, subgaussian = (0, 1), 0.5
    seconds_per_observation = 5e-9
