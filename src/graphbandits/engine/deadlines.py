"""Ceilings that hold only until a clock passes some reading.

The clock is the round, or the c of a width that grows. A positive float's bits ascend with it, so a
deadline is rounded down to the reading at which all bits below some level are ones. The arms of one
level then expire together, when a bit at or above that level changes, and share a linked list.
"""

import numpy as np

from graphbandits.compiling.decorators import hot
from graphbandits.engine.lanes import last_lane
from graphbandits.engine.state import Bandit
from graphbandits.engine.tree import reopen

LEVELS = 64


@hot
def clear_deadlines(bandit: Bandit, clock: float) -> None:
    """Entries past the arms are the lists' heads. An entry that points to itself is in no list."""
    for entry in range(len(bandit.next_due)):
        bandit.next_due[entry] = bandit.previous_due[entry] = entry
    bandit.due_levels, bandit.moving.c = 0, clock


@hot
def set_deadline(bandit: Bandit, position: int, wanted: float) -> float:
    """Let the arm's ceiling expire at or before a reading, and return the last that it covers."""
    now = _bits(bandit.moving.c)
    differing = now ^ _bits(max(wanted, bandit.moving.c))
    level = last_lane(differing) if differing else 0
    enlist(bandit, position, len(bandit.arms) + level)
    bandit.due_levels |= 1 << level
    return float(np.int64(now | ((1 << level) - 1)).view(np.float64))


@hot
def enlist(bandit: Bandit, position: int, head: int) -> None:
    """Move an arm to the list that an entry heads."""
    drop_deadline(bandit, position)
    bandit.next_due[position], bandit.previous_due[position] = bandit.next_due[head], head
    bandit.previous_due[bandit.next_due[head]] = position
    bandit.next_due[head] = position


@hot
def drop_deadline(bandit: Bandit, position: int) -> None:
    after, before = bandit.next_due[position], bandit.previous_due[position]
    bandit.next_due[before], bandit.previous_due[after] = after, before
    bandit.next_due[position] = bandit.previous_due[position] = position


@hot
def advance(bandit: Bandit, clock: float) -> None:
    """Move the clock forwards, and forget the ceilings whose deadline it passes."""
    changed = _bits(bandit.moving.c) ^ _bits(clock)
    bandit.moving.c = clock
    due = bandit.due_levels & ((2 << last_lane(changed)) - 1) if changed else 0
    bandit.due_levels ^= due
    while due:
        level = last_lane(due)
        due ^= 1 << level
        head = len(bandit.arms) + level
        while bandit.next_due[head] != head:
            position = bandit.next_due[head]
            drop_deadline(bandit, position)
            reopen(bandit.moving, position)


@hot
def _bits(reading: float) -> int:
    return int(np.float64(reading).view(np.int64))
