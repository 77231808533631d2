"""The arm's mean plus Gaussian noise, with σ = ½ unless `sigma` is given."""

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.values import positive
from graphbandits.problems.rewards import RewardModel


class Gaussian(RewardModel):
    kind, title = "gaussian", "Gaussian rewards"
    parsers = {"sigma": positive}
    defaults = {"sigma": 0.5}

    @property
    def subgaussian(self) -> float:  # type: ignore[override]
        return float(self.value_of("sigma"))

    def divergence(self, means: Floats, other: float) -> Floats:
        return (other - means) ** 2 / (2 * self.subgaussian**2)

    def draw_table(self, means: Floats, stream: np.random.Generator) -> Floats:
        return stream.normal(means, self.subgaussian)
