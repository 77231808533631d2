"""The laws of Qi, Fei and Zhu. They are drawn without SciPy, which is slow to import."""

import math

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.means import Law


class Uniform(Law):
    kind, scipy, span = "uniform", ("uniform", {}), (0, 1)

    def draw(self, arms: int, stream: np.random.Generator) -> Floats:
        return stream.random(arms)

    def closeness(self, epsilon: float, arms: int) -> float:
        return 1 - max(1 - epsilon, 0) ** 2


class HalfTriangle(Law):
    """The density 2(1 - x) on [0, 1]."""

    kind, scipy, span = "half-triangle", ("triang", {"c": 0}), (0, 1)

    def draw(self, arms: int, stream: np.random.Generator) -> Floats:
        return 1 - np.sqrt(1 - stream.random(arms))

    def closeness(self, epsilon: float, arms: int) -> float:
        return 1 - max(1 - epsilon, 0) ** 3 * (1 + epsilon / 3)


class Normal(Law):
    kind, scipy, span = "normal", ("norm", {}), (-math.inf, math.inf)
    usual_rewards = "gaussian"

    def draw(self, arms: int, stream: np.random.Generator) -> Floats:
        return stream.standard_normal(arms)

    def closeness(self, epsilon: float, arms: int) -> float:
        return math.erf(epsilon / 2)

    def printed_closeness(self, epsilon: float, arms: int) -> float:
        """The paper's formula, which its code uses too, has an extra √2."""
        return min(self.closeness(epsilon, arms) * math.sqrt(2), 1)
