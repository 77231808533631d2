"""Plays a whole run of an index, given the address of its compiled formula.

A formula is a C function of (mean, n, variance, degree, t, arms, rest), in which `rest` points to
its other arguments. It gives NaN where it fails.
"""

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.decorators import routine, unchecked, unlocked
from graphbandits.engine.calling import call_at
from graphbandits.engine.graph_verbs import degree
from graphbandits.engine.moving import highest_moving
from graphbandits.engine.rounds import play
from graphbandits.engine.state import Bandit, neighbour, span
from graphbandits.engine.twins import note_change


@unlocked
def play_by_ceilings(
    bandit: Bandit,
    formula: int,
    rest: Floats,
    degrees: Ints,
    rises: tuple[bool, bool, bool],
    slack: float,
) -> None:
    """Play to the horizon.

    `degrees` is room for those, if the formula takes them. `rises` says whether it does so with
    the mean, with t and with the number of arms.
    """
    bandit.formula, bandit.formula_arguments, bandit.degrees = formula, rest, degrees
    bandit.rises_with_mean, bandit.rises_with_t, bandit.rises_with_arms = rises
    bandit.slack, known = slack, 0
    while bandit.played < bandit.horizon:
        if len(degrees) and known < bandit.arrived:
            count_degrees(bandit, known)
            known = bandit.arrived
        play(bandit, highest_moving(bandit, bandit.played + 1.0))


@routine
def count_degrees(bandit: Bandit, known: int) -> None:
    """Take in the arms that have arrived after the first `known`."""
    for newcomer in range(known, bandit.arrived):
        position = bandit.positions[newcomer]
        bandit.degrees[position] = degree(bandit, newcomer)
        start, stop = span(bandit, position) if known else (0, 0)
        for entry in range(start, stop):
            other = neighbour(bandit, entry)
            if bandit.arms[other].label < known:
                bandit.degrees[other] += 1
                note_change(bandit, other)
    bandit.floor_n = 0


@unchecked
def formula_values(
    address: int, rest: Floats, means: Floats, n: Ints, t: Ints, arms: Ints
) -> Floats:
    """For a formula that takes neither the variance nor the degree."""
    values = np.empty(len(means))
    for i in range(len(means)):
        values[i] = call_at(address, (means[i], n[i], 0.0, 1, t[i], arms[i], rest.ctypes.data))
    return values
