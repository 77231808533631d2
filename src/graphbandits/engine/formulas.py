"""Plays a whole run of an index, given the address of its compiled formula.

A formula is a C function of (mean, n, variance, degree, t, arms, rest), in which `rest` points to
its other arguments. It gives NaN where it fails.
"""

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.decorators import routine, unchecked, unlocked
from graphbandits.engine.calling import call_at
from graphbandits.engine.graph_verbs import degree
from graphbandits.engine.moving import current_index, highest_moving
from graphbandits.engine.rounds import play
from graphbandits.engine.state import Bandit, neighbour, span
from graphbandits.engine.tree import reopen


@unlocked
def play_formula(
    bandit: Bandit,
    address: int,
    rest: Floats,
    degrees: Ints,
    rises: tuple[bool, bool, bool],
    slack: float,
) -> None:
    """Play to the horizon. An infinite `slack` trusts no ceiling.

    `degrees` is room for those, if the formula takes them. `rises` says whether it does so with
    the mean, with t and with the number of arms.
    """
    bandit.formula, bandit.formula_arguments, bandit.slack = address, rest, slack
    bandit.rises_with_mean, bandit.rises_with_t, bandit.rises_with_arms = rises
    bandit.degrees, known = degrees, 0
    while bandit.played < bandit.horizon:
        if len(degrees) and known < bandit.arrived:
            _count_degrees(bandit, known)
            known = bandit.arrived
        t = bandit.played + 1.0
        play(bandit, highest_moving(bandit, t) if slack < np.inf else highest_by_scan(bandit, t))


@routine
def _count_degrees(bandit: Bandit, known: int) -> None:
    """Take in the arms that have arrived after the first `known`."""
    for newcomer in range(known, bandit.arrived):
        position = bandit.positions[newcomer]
        bandit.degrees[position] = degree(bandit, newcomer)
        start, stop = span(bandit, position) if known else (0, 0)
        for entry in range(start, stop):
            other = neighbour(bandit, entry)
            if bandit.arms[other].label < known:
                bandit.degrees[other] += 1
                reopen(bandit.moving, other)


@routine
def highest_by_scan(bandit: Bandit, clock: float) -> int:
    """The same answer as `highest_moving`, for any formula at all."""
    bandit.moving.c = clock
    winner, best = bandit.positions[0], -np.inf
    for label in range(bandit.arrived):
        value = current_index(bandit, bandit.positions[label])
        if value > best:
            winner, best = bandit.positions[label], value
    return int(winner)


@unchecked
def formula_values(
    address: int, rest: Floats, means: Floats, n: Ints, t: Ints, arms: Ints
) -> Floats:
    """For a formula that takes neither the variance nor the degree."""
    values = np.empty(len(means))
    for i in range(len(means)):
        values[i] = call_at(address, (means[i], n[i], 0.0, 1, t[i], arms[i], rest.ctypes.data))
    return values
