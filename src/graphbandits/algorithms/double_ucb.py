"""Double-UCB and Conservative UCB (Qi, Fei and Zhu, Algorithms 1 to 4).

Both keep an independent set, take its member j with the highest upper bound, and pull a neighbour
of j. The width is sqrt(ln(√2·T/δ)/n).
"""

from math import log, sqrt

import numpy as np

from graphbandits.verbs import (
    Bandit,
    adjacent,
    algorithm,
    arms,
    ballooning,
    compiled,
    count,
    highest_lower,
    highest_shortlisted,
    highest_upper,
    horizon,
    pull,
    rounds_left,
    shortlist,
    total_arms,
)


@algorithm(label="D-UCB", limits={"delta": (0, 1)}, scans_arms=False)
def d_ucb(bandit: Bandit, delta: float) -> None:
    """Pull the neighbour of j with the highest upper bound."""
    play(bandit, delta, 1.0)


@algorithm(label="C-UCB", limits={"delta": (0, 1)}, scans_arms=False)
def c_ucb(bandit: Bandit, delta: float) -> None:
    """Pull the neighbour of j with the highest lower bound."""
    play(bandit, delta, -1.0)


@compiled
def play(bandit: Bandit, delta: float, sign: float) -> None:
    c = log(sqrt(2) * horizon(bandit) / delta)

    if not ballooning(bandit):  # the set is built first, by pulling arms that are still unobserved
        for arm in range(arms(bandit)):
            if rounds_left(bandit) and count(bandit, arm) == 0:
                shortlist(bandit, arm)
                pull(bandit, arm)

    members, size = np.empty(total_arms(bandit), np.int64), 0
    while rounds_left(bandit):
        if ballooning(bandit):  # the set grows by each newcomer that has no neighbour in it
            newcomer = arms(bandit) - 1
            for member in members[:size]:
                if adjacent(bandit, newcomer, member):
                    break
            else:
                shortlist(bandit, newcomer)
                members[size], size = newcomer, size + 1

        j = highest_shortlisted(bandit, c)
        pull(bandit, highest_upper(bandit, c, j) if sign > 0 else highest_lower(bandit, c, j))
