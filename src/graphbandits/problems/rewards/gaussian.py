"""The arm's mean plus Gaussian noise, with σ = ½."""

from graphbandits.common.arrays import Floats
from graphbandits.problems.rewards import RewardModel


class Gaussian(RewardModel):
    kind, title = "gaussian", "Gaussian rewards"
    subgaussian = 0.5

    def divergence(self, means: Floats, other: float) -> Floats:
        return (other - means) ** 2 / (2 * self.subgaussian**2)
