"""Hedge and the Exp3 family. A loss is 1 - reward, and o is an arm's chance of being observed.

Weights are kept as logarithms, so that they never overflow.
"""

from math import inf, isnan, log, nan, sqrt

import numpy as np

from graphbandits.common.arrays import Floats, Ints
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
    weakly_dominating_set,
)

_NEEDS = ["stationary arms", "rewards in [0, 1]"]


@algorithm(label="Hedge", needs=[*_NEEDS, "a complete graph"], limits={"eta": (0, inf)})
def hedge(bandit: Bandit, eta: float = nan) -> None:
    """Play in proportion to exp(-η·total loss). Unless given, η = sqrt(8·ln K/T)."""
    k = arms(bandit)
    losses, eta = np.zeros(k), sqrt(8 * log(k) / horizon(bandit)) if isnan(eta) else eta
    for _ in range(horizon(bandit)):
        rewards = pull_and_observe(bandit, draw(bandit, softmax(losses, -eta)))[1]
        for arm in range(k):
            losses[arm] += 1 - rewards[arm]


@algorithm(label="Exp3-IX", needs=[*_NEEDS, "self-loops"])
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
    """Alon, Cesa-Bianchi, Dekel and Koren (2015), with the γ and η of their Theorem 2 by default.

    It explores all arms or, where some are weakly observable, a smallest set that observes those.
    """
    k, weak_set = arms(bandit), weakly_dominating_set(bandit)
    explored = weak_set if len(weak_set) else np.arange(k)
    if len(weak_set):
        usual = min((len(explored) * log(k) / horizon(bandit)) ** (1 / 3), 0.5)
        gamma = usual if isnan(gamma) else gamma
        eta = (gamma if gamma > 0 else usual) ** 2 / len(explored) if isnan(eta) else eta
    losses = np.zeros(k)
    p = mixed(np.full(k, 1 / k), gamma if len(weak_set) else 0.0, explored)
    for t in range(horizon(bandit)):
        observed, rewards = pull_and_observe(bandit, draw(bandit, p))
        if t == 0:  # α can be judged once a round's graph has been seen
            usual = min(1 / sqrt(greedy_independence(bandit) * horizon(bandit)), 0.5)
            gamma = usual if isnan(gamma) else gamma
            eta = 2 * (gamma if gamma > 0 else usual) if isnan(eta) else eta
        o = observation_chances(bandit, p, observed)
        for place, arm in enumerate(observed):
            losses[arm] += (1 - rewards[place]) / o[place]
        p = mixed(softmax(losses, -eta), gamma, explored)


@algorithm(
    label="ELP",
    prepare=fractional_dominating_set,
    needs=[*_NEEDS, "a fixed graph", "self-loops"],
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
def mixed(p: Floats, gamma: float, explored: Ints) -> Floats:
    """Move a share γ of the chances, in place, to uniform play of the explored arms."""
    for arm in range(len(p)):
        p[arm] *= 1 - gamma
    for arm in explored:
        p[arm] += gamma / len(explored)
    return p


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
