"""Active arm elimination (Lykouris, Tardos and Wali), with the width sqrt(ln(2KT/δ)/(2n))."""

from math import log, sqrt

import numpy as np

from graphbandits.common.arrays import Ints
from graphbandits.verbs import (
    Bandit,
    algorithm,
    arms,
    compiled,
    count,
    horizon,
    mean,
    pull,
    rounds_left,
)


@algorithm(label="AAE", stationary_only=True, limits={"delta": (0, 1)})
def aae(bandit: Bandit, delta: float) -> None:
    """Algorithm 1: pull a greedy maximal independent set of the active arms, then eliminate."""
    active, before = np.arange(arms(bandit)), np.zeros(arms(bandit), np.int64)
    while rounds_left(bandit):
        for arm in active:
            before[arm] = count(bandit, arm)
        for arm in active:
            # An arm that this pass has not yet observed has no neighbour in the set.
            if rounds_left(bandit) and count(bandit, arm) == before[arm]:
                pull(bandit, arm)
        active = survivors(bandit, active, delta)


@algorithm(label="AAE (least observed)", stationary_only=True, limits={"delta": (0, 1)})
def aae_least_observed(bandit: Bandit, delta: float) -> None:
    """Remark 4.1: pull the least observed active arm, then eliminate."""
    active = np.arange(arms(bandit))
    while rounds_left(bandit):
        least, fewest = active[0], horizon(bandit)
        for arm in active:
            if count(bandit, arm) < fewest:
                least, fewest = arm, count(bandit, arm)
        pull(bandit, least)
        active = survivors(bandit, active, delta)


@compiled
def survivors(bandit: Bandit, active: Ints, delta: float) -> Ints:
    """The active arms whose upper bound reaches the highest lower bound among them."""
    c = log(2 * arms(bandit) * horizon(bandit) / delta) / 2
    uppers, highest_lower = np.full(len(active), np.inf), -np.inf
    for i, arm in enumerate(active):
        n = count(bandit, arm)
        if n:
            centre, width = mean(bandit, arm), sqrt(c / n)
            uppers[i], highest_lower = centre + width, max(highest_lower, centre - width)
    return active[uppers >= highest_lower]
