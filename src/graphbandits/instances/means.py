"""The arms' means: drawn from a law, or listed."""

import math
from typing import Any

import numpy as np

from graphbandits.arrays import Floats
from graphbandits.instances.choice import Choice
from graphbandits.instances.graphs import similarity

# The paper's laws under their SciPy names. They are drawn without SciPy, which is slow to import.
LAWS: dict[str, tuple[str, dict[str, float]]] = {
    "uniform": ("uniform", {}),
    "normal": ("norm", {}),
    "half-triangle": ("triang", {"c": 0}),
}


def draw_means(distribution: Choice, arms: int, stream: np.random.Generator) -> Floats:
    match distribution.kind:
        case "uniform":
            return stream.random(arms)
        case "normal":
            return stream.standard_normal(arms)
        case "half-triangle":
            return 1 - np.sqrt(1 - stream.random(arms))
        case "one-best":  # the best arm is the last, which on a star is a leaf
            means = np.full(arms, float(distribution.parameters["others"]))
            means[-1] = distribution.parameters["best"]
            return means
        case "scipy":
            return np.asarray(law_of(distribution).rvs(arms, random_state=stream), float)
    return np.array(distribution.data, float)[:arms]


def law_of(distribution: Choice) -> Any:
    """The frozen SciPy law of the means, or None if they are not drawn."""
    from scipy import stats

    if distribution.kind == "scipy":
        return getattr(stats, distribution.source)(**distribution.parameters)
    name, parameters = LAWS.get(distribution.kind, (None, {}))
    return getattr(stats, name)(**parameters) if name else None


def closeness(distribution: Choice, means: Floats, epsilon: float) -> float:
    """The probability that two means differ by less than ε (equation 12 of Qi, Fei and Zhu)."""
    far = max(1 - epsilon, 0)
    match distribution.kind:
        case "uniform":
            return 1 - far**2
        case "normal":
            return math.erf(epsilon / 2)
        case "half-triangle":
            return 1 - far**3 * (1 + epsilon / 3)
        case "scipy":
            law, shares = law_of(distribution), (np.arange(2**14) + 0.5) / 2**14
            x = law.ppf(shares)
            return float(np.mean(law.cdf(x + epsilon) - law.cdf(x - epsilon)))
    pairs = max(len(means) * (len(means) - 1), 1)
    return float((similarity(means, epsilon).degrees() - 1).sum() / pairs)
