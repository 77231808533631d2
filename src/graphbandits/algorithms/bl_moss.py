"""BL-MOSS (Ghalme et al. 2021), from a second-hand account. It ignores side observations."""

from math import ceil, log, sqrt

import numpy as np

from graphbandits.verbs import Bandit, algorithm, arms, horizon, pull


@algorithm(limits={"alpha": (0, 1)})
def bl_moss(bandit: Bandit, alpha: float = 0.01) -> None:
    """Admit the first ⌈αT⌉ arms, k so far; pull the highest mean + sqrt(max(ln(T/(kn)), 0)/n)."""
    rounds = horizon(bandit)
    room = max(ceil(round(alpha * rounds, 6)), 1)  # 0.07 * 100 is a hair above 7
    pulls, totals, indices = np.zeros(room), np.zeros(room), np.full(room, np.inf)
    k = arm = 0
    for _ in range(rounds):
        # An index changes when its arm is pulled, and all do when k grows.
        changed = range(arm, arm + 1) if k == min(arms(bandit), room) else range(k)
        k = min(arms(bandit), room)
        for i in changed:
            n = pulls[i]
            if n:
                indices[i] = totals[i] / n + sqrt(max(log(rounds / (k * n)), 0.0) / n)
        arm = int(indices[:k].argmax())
        totals[arm] += pull(bandit, arm)
        pulls[arm] += 1
