"""The arm with the highest index, where every index moves with a clock.

The index is a user's formula or, if there is none, mean + sqrt((c + extra)/n). It must go only one
way with the clock. Its value at a later reading is then a ceiling until the arm is next observed.
If it also does not fall as the mean rises, nor rise with n, then its value at a higher mean is a
ceiling for as long as that mean cannot be passed.
"""

import math
import sys

import numpy as np

from graphbandits.compiling.decorators import hot, inlined, routine
from graphbandits.engine.calling import call_at
from graphbandits.engine.confidence import fill_tree, is_worth_scanning
from graphbandits.engine.countdowns import expire_after
from graphbandits.engine.deadlines import advance, clear_deadlines, drop_deadline, set_deadline
from graphbandits.engine.rewards import reward_envelope, settle, variance
from graphbandits.engine.state import Bandit, VerbError, arms_by
from graphbandits.engine.tree import (
    NOBODY,
    beats,
    begin_search,
    end_search,
    only_open,
    open_contenders,
    room_below,
    set_ceiling,
)
from graphbandits.engine.twins import are_twins, has_waiting, release_twins, wait_for

# How far towards the winner's index the clock, and then the mean, may lift a ceiling. As in
# confidence.py, these only set the speed.
_CLOCK_SHARE, _MEAN_SHARE = 0.15, 0.5
_LARGEST = sys.float_info.max


@inlined
def _at(bandit: Bandit, position: int, mean: float, clock: float) -> float:
    """The arm's index for a mean and a reading, or the most that it can be up to that reading."""
    n = bandit.arms[position].drawn
    if not bandit.formula:
        return mean + math.sqrt((clock + bandit.extra_c[position]) / n)
    t = int(clock if bandit.rises_with_t else bandit.moving.c)
    arms = arms_by(bandit, int(clock)) if bandit.rises_with_arms else bandit.arrived
    return _formula(bandit, position, mean, n, t, arms)


@inlined
def _formula(bandit: Bandit, position: int, mean: float, n: int, t: int, arms: int) -> float:
    degree = bandit.degrees[position] if len(bandit.degrees) else 1
    rest = bandit.formula_arguments.ctypes.data
    return call_at(bandit.formula, (mean, n, variance(bandit, position), degree, t, arms, rest))


@hot
def _current_index(bandit: Bandit, position: int) -> float:
    """The arm's index at the clock's present reading. No formula reaches an unobserved arm's."""
    settle(bandit, position)
    if bandit.arms[position].drawn == 0:
        return np.inf
    value = observed_index(bandit, position)
    return min(value, _LARGEST) if bandit.formula else value


@inlined
def observed_index(bandit: Bandit, position: int) -> float:
    """The index of a settled arm that has been observed."""
    arm = bandit.arms[position]
    value = _at(bandit, position, arm.total / arm.drawn, bandit.moving.c)
    if math.isnan(value):
        bandit.culprit = arm.drawn
        raise VerbError("its index raised an error, or is not a number, for n = {culprit}")
    return value


@routine
def _highest_by_scan(bandit: Bandit, clock: float) -> int:
    """Look at every arm."""
    bandit.moving.c = clock
    winner, best = bandit.positions[0], -np.inf
    for label in range(bandit.arrived):
        value = _current_index(bandit, bandit.positions[label])
        if value > best:
            winner, best = bandit.positions[label], value
    return int(winner)


@routine
def highest_moving(bandit: Bandit, clock: float) -> int:
    """The position with the highest index at this reading."""
    tree = bandit.moving
    if is_worth_scanning(bandit):
        return _highest_by_scan(bandit, clock)
    if not tree.in_use or clock < tree.c:
        clear_deadlines(bandit, clock)
        fill_tree(bandit, tree, False)
    advance(bandit, clock)
    leader = only_open(tree, 0, len(bandit.arms))
    if leader >= 0 and not has_waiting(bandit, leader) and _stays_ahead(bandit, leader):
        return leader

    bandit.floor_n = 0
    begin_search(tree, 0, len(bandit.arms))
    winner, best, best_label, place = -1, -np.inf, NOBODY, 0
    while place < tree.open_count or open_contenders(tree, best, best_label):
        position = tree.open[place]
        value = _current_index(bandit, position)
        if value > tree.values[place]:
            raise VerbError("its index passed a value that it seemed unable to: use @algorithm")
        if beats(value, bandit.arms[position].label, best, best_label):
            winner, best, best_label = position, value, bandit.arms[position].label
        if has_waiting(bandit, position):
            release_twins(bandit, position)
        tree.values[place] = value
        place += 1
    for place in range(tree.open_count):
        position = tree.open[place]
        if position == winner:
            drop_deadline(bandit, position)
        elif tree.values[place] == best and are_twins(bandit, position, winner):
            wait_for(bandit, position, winner)
        else:
            ceiling = _ceiling(bandit, position, tree.values[place], best)
            set_ceiling(tree, position, ceiling, bandit.arms[position].label)
    end_search(tree, winner)
    return winner


@inlined
def _stays_ahead(bandit: Bandit, leader: int) -> bool:
    """Whether the last winner is above every ceiling. Its *floor* mostly spares it the formula."""
    settle(bandit, leader)
    arm, limit = bandit.arms[leader], bandit.moving.rival_ceiling
    has_floor = arm.drawn < bandit.floor_n and arm.total > bandit.floor_mean * arm.drawn
    if has_floor and bandit.floor > limit:
        return True
    value = _current_index(bandit, leader)
    if value > limit and bandit.rises_with_mean and not has_floor:
        _set_floor(bandit, leader, value, value - limit)
    return value > limit


@routine
def _set_floor(bandit: Bandit, position: int, value: float, room: float) -> None:
    """Take the formula at a lower mean, a higher count, and the worst of the rounds to come.

    Each of the first two is chosen to cost about a quarter of the `room`, if the index is a mean
    plus a width. The floor holds whatever the index is.
    """
    arm = bandit.arms[position]
    if not 16 < room * arm.drawn < np.inf:  # a few rewards would end it
        return
    mean = arm.total / arm.drawn
    growth = min(room / (2 * abs(value - mean) + room), 0.5)
    # The formula's directions are proved only up to the horizon.
    bandit.floor_n = min(arm.drawn + int(growth * arm.drawn) + 1, bandit.horizon)
    mean -= room / 4
    bandit.floor_mean = mean + 1e-12 * (1 + abs(mean))
    t = int(bandit.moving.c) if bandit.rises_with_t else bandit.horizon
    arms = bandit.arrived if bandit.rises_with_arms else len(bandit.arms)
    mean = max(mean, 0.0) if bandit.unit_rewards else mean
    floor = _formula(bandit, position, mean, bandit.floor_n, t, arms)
    bandit.floor = floor - bandit.slack - 1e-12 * (1 + abs(floor))


@hot
def _ceiling(bandit: Bandit, position: int, value: float, best: float) -> float:
    """A ceiling on an index that is now `value`. This also sets when the ceiling expires."""
    arm = bandit.arms[position]
    if arm.drawn == 0:
        expire_after(bandit, bandit.moving, position, 0.0)
        return value
    mean, room = arm.total / arm.drawn, room_below(best, value)
    until = _last_reading(bandit, position, mean, value, _CLOCK_SHARE * room)
    rise = _rise_of_mean(bandit, position, mean, value, _MEAN_SHARE * room)
    if rise == 0 and until == bandit.moving.c:
        return value
    ceiling = _at(
        bandit, position, min(mean + rise, 1.0) if bandit.unit_rewards else mean + rise, until
    )
    if math.isnan(ceiling):  # the formula fails at a point that the run may never reach
        return np.inf
    if rise == 0 and ceiling == value:  # an exact tie stays one, for the labels to settle
        return value
    return ceiling + bandit.slack + 1e-12 * (1 + abs(ceiling))


@hot
def _last_reading(bandit: Bandit, position: int, mean: float, value: float, room: float) -> float:
    """A reading by which the index will have risen by about `room`, set as the arm's deadline."""
    now = bandit.moving.c
    if bandit.formula and not (bandit.rises_with_t or bandit.rises_with_arms):
        drop_deadline(bandit, position)
        return now
    far = float(bandit.horizon) if bandit.formula else 2 * now + 1
    rise = _at(bandit, position, mean, far) - value
    if rise <= room and bandit.formula:
        drop_deadline(bandit, position)
        return far
    share = min(room / rise, 1.0) if rise > 0 else 0.0
    # Most indices grow with the logarithm of the round, and a width grows nearly in step with c.
    wanted = now * (far / now) ** share if bandit.formula else now + (far - now) * share
    return set_deadline(bandit, position, wanted)


@hot
def _rise_of_mean(bandit: Bandit, position: int, mean: float, value: float, room: float) -> float:
    """A rise of the mean that adds about `room`. The ceiling expires before it could be passed."""
    n, rise, patience = bandit.arms[position].drawn, 0.0, 0.0
    step = (1 - mean) / (n + 1) if bandit.unit_rewards else bandit.sigma / math.sqrt(n)
    is_erratic = bandit.may_leap or (bandit.formula != 0 and not bandit.rises_with_mean)
    if is_erratic or has_waiting(bandit, position):
        patience = 0.0
    elif step == 0 and bandit.slack == 0:  # no reward can lift a mean of 1
        patience = np.inf
    elif 0 < room < np.inf and 0 < step < np.inf:
        gain = _at(bandit, position, mean + step, bandit.moving.c) - value - bandit.slack
        rise = step * min(room / gain, n + 1) if gain > 0 else step
        # After k more rewards the sum is at most total + head_start + rate·k.
        head_start, rate = reward_envelope(bandit, position, rise * n)
        excess = rate - mean - rise
        patience = (1 - 1e-9) * (rise * n - head_start) / excess if excess > 0 else np.inf
    expire_after(bandit, bandit.moving, position, patience)
    return rise if patience >= 1 else 0.0
