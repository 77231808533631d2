"""Plays a whole run of an index, given the address of its compiled formula."""

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.decorators import unchecked, unlocked
from graphbandits.engine.moving import call_formula, highest_by_scan, highest_moving
from graphbandits.engine.rounds import play
from graphbandits.engine.state import Bandit


@unlocked
def play_formula(
    bandit: Bandit, address: int, rest: Floats, with_t: bool, with_arms: bool, slack: float
) -> None:
    """`rest` holds the formula's other arguments. An infinite `slack` trusts no ceiling."""
    bandit.formula, bandit.formula_arguments, bandit.slack = address, rest, slack
    bandit.rises_with_t, bandit.rises_with_arms = with_t, with_arms
    while bandit.played < bandit.horizon:
        t = bandit.played + 1.0
        play(bandit, highest_moving(bandit, t) if slack < np.inf else highest_by_scan(bandit, t))


@unchecked
def formula_values(
    address: int, rest: Floats, means: Floats, n: Ints, t: Ints, arms: Ints
) -> Floats:
    values = np.empty(len(means))
    for i in range(len(means)):
        values[i] = call_formula(address, means[i], n[i], t[i], arms[i], rest.ctypes.data)
    return values
