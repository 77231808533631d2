"""UCB-LP and ε-greedy-LP (Buccapatnam, Liu, Eryilmaz and Shroff, JMLR 18, 2018).

Both explore in proportion to z, a smallest fractional dominating set of the graph.
"""

from math import ceil, e, floor, inf, log, log2, sqrt

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.verbs import (
    Bandit,
    algorithm,
    arms,
    compiled,
    count,
    fractional_dominating_set,
    highest_lower,
    horizon,
    mean,
    observers,
    pull,
    random_stream,
    rounds_left,
)


@algorithm(
    label="ε-greedy-LP",
    prepare=fractional_dominating_set,
    needs=["a fixed graph"],
    limits={"c": (0, inf), "d": (0, inf)},
    scans_arms=False,
)
def greedy_lp(bandit: Bandit, z: Floats, c: float = 5.0, d: float = 0.2) -> None:
    """With probability min(1, c·Σz/(d²t)) pull an arm drawn from z, else the best mean."""
    random, cumulative = random_stream(bandit), np.cumsum(z)
    for t in range(1, horizon(bandit) + 1):
        if random.random() < c * cumulative[-1] / (d * d * t):
            point = random.random() * cumulative[-1]
            pull(bandit, int(np.searchsorted(cumulative, point, side="right")))
        else:
            pull(bandit, highest_lower(bandit, 0.0))


@algorithm(
    label="UCB-LP", prepare=fractional_dominating_set, needs=["a fixed graph"], scans_arms=False
)
def ucb_lp(bandit: Bandit, z: Floats) -> None:
    """Eliminate in phases, observing the candidates through z while that takes fewer pulls."""
    rounds = horizon(bandit)
    candidates, watchers = np.arange(arms(bandit)), np.arange(arms(bandit))
    gap, observed = 1.0, 0
    for _ in range(floor(log2(rounds / e) / 2) + 1):
        if len(candidates) == 1 or not rounds_left(bandit):
            break
        confidence = log(rounds * gap**2)
        wanted = ceil(2 * confidence / gap**2)
        through_z = z.sum() <= 2 * len(candidates) * gap
        for arm in watchers if through_z else candidates:
            times = ceil(z[arm] * (wanted - observed)) if through_z else wanted - observed
            for _ in range(min(times, rounds_left(bandit))):
                pull(bandit, arm)

        means = np.array([mean(bandit, arm) for arm in candidates])
        counts = np.array([max(count(bandit, arm), 1) for arm in candidates])
        radii = np.array([sqrt(confidence / (2 * n)) for n in counts])
        candidates = candidates[means + radii >= (means - radii).max()]
        watchers = observers_of(bandit, candidates)
        gap, observed = gap / 2, wanted

    while rounds_left(bandit):
        pull(bandit, candidates[np.array([mean(bandit, arm) for arm in candidates]).argmax()])


@compiled
def observers_of(bandit: Bandit, candidates: Ints) -> Ints:
    observes = np.zeros(arms(bandit), np.bool_)
    for arm in candidates:
        for other in observers(bandit, arm):
            observes[other] = True
    return np.flatnonzero(observes)
