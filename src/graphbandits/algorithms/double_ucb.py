"""Double-UCB and Conservative UCB (Qi, Fei and Zhu, Algorithms 1 to 4), and their follow-up.

All keep an independent set, take its member j with the highest upper bound, and pull a neighbour
of j. The width is sqrt(ln(√2·T/δ)/n).
"""

from math import log, sqrt
from typing import Any

import numpy as np

from graphbandits.common.arrays import Ints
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

_NEEDS = ["a fixed graph", "an undirected graph"]
_OPTIONS: Any = {"limits": {"delta": (0, 1)}, "scans_arms": False}


@algorithm(label="D-UCB", needs=_NEEDS, **_OPTIONS)
def d_ucb(bandit: Bandit, delta: float) -> None:
    """Pull the neighbour of j with the highest upper bound."""
    play(bandit, delta, 1.0)


@algorithm(label="C-UCB", needs=_NEEDS, **_OPTIONS)
def c_ucb(bandit: Bandit, delta: float) -> None:
    """Pull the neighbour of j with the highest lower bound."""
    play(bandit, delta, -1.0)


@algorithm(label="U-DUCB", needs=[*_NEEDS, "ballooning arms"], **_OPTIONS)
def u_ducb(bandit: Bandit, delta: float) -> None:
    """D-UCB, with a set that is brought up to date only now and then."""
    play_with_refreshes(bandit, delta, 1.0)


@algorithm(label="U-CUCB", needs=[*_NEEDS, "ballooning arms"], **_OPTIONS)
def u_cucb(bandit: Bandit, delta: float) -> None:
    """C-UCB, likewise."""
    play_with_refreshes(bandit, delta, -1.0)


@compiled
def play(bandit: Bandit, delta: float, sign: float) -> None:
    c = log(sqrt(2) * horizon(bandit) / delta)

    if not ballooning(bandit):  # the set is built first, by pulling arms that are still unobserved
        for arm in range(arms(bandit)):
            if rounds_left(bandit) and count(bandit, arm) == 0:
                shortlist(bandit, arm)
                pull(bandit, arm)

    members, size, known = np.empty(total_arms(bandit), np.int64), 0, 0
    while rounds_left(bandit):
        if ballooning(bandit):
            size, known = extend(bandit, members, size, known, arms(bandit)), arms(bandit)
        j = highest_shortlisted(bandit, c)
        pull(bandit, highest_upper(bandit, c, j) if sign > 0 else highest_lower(bandit, c, j))


@compiled
def play_with_refreshes(bandit: Bandit, delta: float, sign: float) -> None:
    c, longest = log(sqrt(2) * horizon(bandit) / delta), int(20 * sqrt(horizon(bandit)))
    members, period = np.empty(total_arms(bandit), np.int64), 2
    size, known = extend(bandit, members, 0, 0, 1), 1  # round 1 refreshes it with the first arm
    earlier = arms(bandit)  # those that arrived before this round
    pull(bandit, 0)
    while rounds_left(bandit):
        if (horizon(bandit) - rounds_left(bandit) + 1) % period == 0:
            size, known = extend(bandit, members, size, known, earlier), earlier
            period = min(2 * period, longest)
            for member in members[:size][::-1][: rounds_left(bandit)]:
                earlier = arms(bandit)
                pull(bandit, member)
        else:
            earlier, j = arms(bandit), highest_shortlisted(bandit, c)
            pull(bandit, highest_upper(bandit, c, j) if sign > 0 else highest_lower(bandit, c, j))


@compiled
def extend(bandit: Bandit, members: Ints, size: int, first: int, stop: int) -> int:
    """Add each of the arms first:stop that has no neighbour in the set. Return its new size."""
    for newcomer in range(first, stop):
        for member in members[:size]:
            if adjacent(bandit, newcomer, member):
                break
        else:
            shortlist(bandit, newcomer)
            members[size], size = newcomer, size + 1
    return size
