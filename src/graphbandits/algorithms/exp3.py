"""The Exp3 family. A loss is 1 - reward, and an arm's chance of being observed is called o.

Weights are kept as logarithms, so that they never overflow.
"""

from math import inf, isnan, log, nan, sqrt

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.verbs import (
    ZERO_OR_MORE,
    Bandit,
    algorithm,
    arms,
    compiled,
    fractional_dominating_set,
    horizon,
    observation_chances,
    pull_and_observe,
    random_stream,
    was_adjacent,
)

_NEEDS = ["stationary arms", "rewards in [0, 1]"]


@algorithm(label="Exp3-IX", needs=_NEEDS)
def exp3_ix(bandit: Bandit) -> None:
    """Kocák, Neu, Valko and Munos (2014): implicit exploration, with a rate that tunes itself."""
    k = arms(bandit)
    losses, everyone, q_sum = np.zeros(k), np.arange(k), 0.0
    for _ in range(horizon(bandit)):
        eta = sqrt(log(k) / (k + q_sum))
        p = softmax(losses, -eta)
        observed, rewards = pull_and_observe(bandit, draw(bandit, p))
        o = observation_chances(bandit, p, everyone)
        for place, arm in enumerate(observed):
            losses[arm] += (1 - rewards[place]) / (o[arm] + eta)
        for arm in range(k):
            q_sum += p[arm] / (o[arm] + eta)


@algorithm(
    label="Exp3.G",
    label_alone="Exp3",
    needs=_NEEDS,
    limits={"gamma": (ZERO_OR_MORE, 1), "eta": (0, inf)},
)
def exp3_g(bandit: Bandit, gamma: float = nan, eta: float = nan) -> None:
    """Alon, Cesa-Bianchi, Dekel and Koren (2015). Unless given, γ = min(1/√(αT), ½) and η = 2γ."""
    k = arms(bandit)
    losses, p = np.zeros(k), np.full(k, 1 / k)
    for t in range(horizon(bandit)):
        observed, rewards = pull_and_observe(bandit, draw(bandit, p))
        if t == 0:  # α can be judged once a round's graph has been seen
            usual = min(1 / sqrt(greedy_independence(bandit) * horizon(bandit)), 0.5)
            gamma = usual if isnan(gamma) else gamma
            eta = 2 * (gamma if gamma > 0 else usual) if isnan(eta) else eta
        o = observation_chances(bandit, p, observed)
        for place, arm in enumerate(observed):
            losses[arm] += (1 - rewards[place]) / o[place]
        p = softmax(losses, -eta)
        for arm in range(k):
            p[arm] = (1 - gamma) * p[arm] + gamma / k


@algorithm(
    label="ELP",
    prepare=fractional_dominating_set,
    needs=[*_NEEDS, "a fixed graph"],
    limits={"beta": (0, 1)},
)
def elp(bandit: Bandit, z: Floats, beta: float = nan) -> None:
    """Mannor and Shamir (2011): it explores through z. Unless given, β = sqrt(ln K/(3αT))."""
    k, total = arms(bandit), z.sum()
    if isnan(beta):
        beta = sqrt(log(k) / (3 * greedy_independence(bandit) * horizon(bandit)))
    gains, gamma = np.zeros(k), min(beta * total, 1.0)
    for _ in range(horizon(bandit)):
        p = softmax(gains, beta)
        for arm in range(k):
            p[arm] = (1 - gamma) * p[arm] + gamma * z[arm] / total
        observed, rewards = pull_and_observe(bandit, draw(bandit, p))
        o = observation_chances(bandit, p, observed)
        for place, arm in enumerate(observed):
            gains[arm] += rewards[place] / o[place]


@compiled
def softmax(scores: Floats, rate: float) -> Floats:
    """Chances in proportion to exp(rate·score)."""
    top, total, weights = -inf, 0.0, np.empty(len(scores))
    for score in scores:
        top = max(top, rate * score)
    for arm in range(len(scores)):
        weights[arm] = np.exp(rate * scores[arm] - top)
        total += weights[arm]
    for arm in range(len(scores)):
        weights[arm] /= total
    return weights


@compiled
def draw(bandit: Bandit, p: Floats) -> int:
    point, total = random_stream(bandit).random(), 0.0
    for arm in range(len(p)):
        total += p[arm]
        if point < total:
            return arm
    return int(p.argmax())  # rounding has left the sum a little short of 1


@compiled
def greedy_independence(bandit: Bandit) -> int:
    """The size of a greedy independent set, with no regard to direction. It stands in for α."""
    members, size = np.empty(arms(bandit), np.int64), 0
    for arm in range(arms(bandit)):
        for member in members[:size]:
            if was_adjacent(bandit, arm, member) or was_adjacent(bandit, member, arm):
                break
        else:
            members[size], size = arm, size + 1
    return size
