"""Spares `moving.py` the arms that tie with the winner.

*Twins* are arms whose index has the same arguments, so that they tie whatever the clock reads. No
ceiling could tell them apart, and with Bernoulli rewards there may be thousands. But a twin cannot
win while one with a lower label is unchanged. So it leaves the tree and waits in that arm's list,
until either of the two is observed.
"""

import numpy as np

from graphbandits.compiling.decorators import hot, inlined, routine
from graphbandits.engine.countdowns import expire_after
from graphbandits.engine.deadlines import LEVELS, drop_deadline, enlist
from graphbandits.engine.rewards import variance
from graphbandits.engine.state import Bandit
from graphbandits.engine.tree import NOBODY, is_open, reopen, set_ceiling


@inlined
def _head(bandit: Bandit, position: int) -> int:
    """The entry that heads an arm's list. A waiting arm has no deadline, so it uses those links."""
    return len(bandit.arms) + LEVELS + position


@inlined
def has_waiting(bandit: Bandit, position: int) -> bool:
    return bool(bandit.next_due[_head(bandit, position)] != _head(bandit, position))


@hot
def are_twins(bandit: Bandit, position: int, other: int) -> bool:
    """For two settled arms."""
    one, two = bandit.arms[position], bandit.arms[other]
    return bool(
        one.drawn == two.drawn > 0
        and one.total == two.total
        and variance(bandit, position) == variance(bandit, other)
        and bandit.extra_c[position] == bandit.extra_c[other]
        and (not len(bandit.degrees) or bandit.degrees[position] == bandit.degrees[other])
    )


@routine
def wait_for(bandit: Bandit, position: int, twin: int) -> None:
    """Take an open arm out of the tree, until it or a twin with a lower label is observed."""
    set_ceiling(bandit.moving, position, -np.inf, NOBODY)
    expire_after(bandit, bandit.moving, position, 0.0)
    _enlist(bandit, position, twin)


@inlined
def _enlist(bandit: Bandit, position: int, twin: int) -> None:
    enlist(bandit, position, _head(bandit, twin))
    bandit.twin_counts[twin] = bandit.arms[twin].drawn


@routine
def release_twins(bandit: Bandit, position: int) -> None:
    """If a settled arm has changed, open the arms in its list, or let them wait for each other."""
    if bandit.twin_counts[position] == bandit.arms[position].drawn:
        return
    lowest = -1
    while has_waiting(bandit, position):
        twin = bandit.next_due[_head(bandit, position)]
        drop_deadline(bandit, twin)
        if is_open(bandit.moving, twin):  # it has changed too
            continue
        if lowest >= 0 and bandit.arms[lowest].label < bandit.arms[twin].label:
            _enlist(bandit, twin, lowest)
        else:
            reopen(bandit.moving, twin)
            lowest = twin


@inlined
def note_change(bandit: Bandit, position: int) -> None:
    """For a change in an arm's index that is no observation."""
    bandit.twin_counts[position] = -1
    reopen(bandit.moving, position)
