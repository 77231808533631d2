"""BL-MOSS (Ghalme et al. 2021), from a second-hand account. It ignores side observations."""

from math import ceil, log, sqrt

import numpy as np

from graphbandits.verbs import Bandit, algorithm, arms, compiled, horizon, pull


@algorithm(
    label="BL-MOSS",
    limits={"alpha": (0, 1)},
    by_horizon={"alpha": lambda horizon: horizon**-0.5},
    default_needs={"alpha": "ballooning arms"},  # it would shut out all but √T stationary arms
)
def bl_moss(bandit: Bandit, alpha: float) -> None:
    """Admit the first ⌈αT⌉ arms, k so far; pull the highest mean + sqrt(max(ln(T/(kn)), 0)/n)."""
    rounds = horizon(bandit)
    room = max(ceil(round(alpha * rounds, 6)), 1)  # 0.07 * 100 is a hair above 7
    pulls, totals, indices = np.zeros(room), np.zeros(room), np.full(room, np.inf)
    k = 0
    for _ in range(rounds):
        if k < min(arms(bandit), room):  # k is in every index
            k = min(arms(bandit), room)
            for i in range(k):
                indices[i] = moss_index(totals[i], pulls[i], rounds, k)
        arm = int(indices[:k].argmax())
        totals[arm] += pull(bandit, arm)
        pulls[arm] += 1
        indices[arm] = moss_index(totals[arm], pulls[arm], rounds, k)


@compiled
def moss_index(total: float, n: float, rounds: int, k: int) -> float:
    return total / n + sqrt(max(log(rounds / (k * n)), 0.0) / n) if n else np.inf
