"""One round: count the observations, expire the ceilings that are due, and record the regret."""

import numpy as np

from graphbandits.compiling.decorators import hot, routine
from graphbandits.engine.edges import draw_edges
from graphbandits.engine.lanes import ALL, WIDTH, count_down, last_lane, within
from graphbandits.engine.rewards import CORRELATED, draw_correlated, settle
from graphbandits.engine.state import FAR_OFF, Bandit, admit, arms_by
from graphbandits.engine.tree import reopen


@routine
def play(bandit: Bandit, position: int) -> float:
    """Pull the arm at a position, and return its reward."""
    settle(bandit, position)
    bandit.last_pulled = position
    if bandit.changing:
        _observe_by_chance(bandit, position)
    else:
        _observe(bandit, bandit.starts[position], bandit.stops[position])
    if bandit.model == CORRELATED:
        reward = draw_correlated(bandit, position)
    else:
        reward = settle(bandit, position)

    if len(bandit.pulls):
        bandit.pulls[bandit.played] = bandit.arms[position].label
    bandit.played += 1
    gap = bandit.best_mean - bandit.arms[position].true_mean
    bandit.regret += gap
    if gap == 0:
        bandit.best_pulls += 1
    if bandit.played == bandit.checkpoints[bandit.recorded]:
        bandit.curve[2 * bandit.recorded] = bandit.regret
        bandit.curve[2 * bandit.recorded + 1] = bandit.best_pulls
        bandit.recorded += 1

    if bandit.ballooning and bandit.played < bandit.horizon:
        for _ in range(arms_by(bandit, bandit.played + 1) - bandit.arrived):
            _expire_ceilings(bandit, admit(bandit))
    return reward


@hot
def _observe(bandit: Bandit, start: int, stop: int) -> None:
    countdowns = bandit.countdowns
    if not bandit.sliced:
        for position in bandit.edges[start:stop]:
            countdowns[np.uint32(position)] -= 1
            if countdowns[np.uint32(position)] < 0:
                _expire_ceilings(bandit, position)
        return
    for first in range(start & -WIDTH, stop, WIDTH):
        if start <= first <= stop - WIDTH:  # the usual case, which is quicker with no mask
            overdue = count_down(countdowns, first, ALL)
        else:
            overdue = count_down(countdowns, first, within(first, start, stop))
        while overdue:
            lane = last_lane(overdue)
            overdue ^= 1 << lane
            _expire_ceilings(bandit, first + lane)


@routine
def _observe_by_chance(bandit: Bandit, pulled: int) -> None:
    draw_edges(bandit, pulled)
    for position in bandit.seen[: bandit.seen_count]:
        bandit.countdowns[position] -= 1
        if bandit.countdowns[position] < 0:
            _expire_ceilings(bandit, position)


@hot
def expire_after(bandit: Bandit, position: int, patience: int) -> None:
    """Let the arm's ceilings expire once it has had more than `patience` further observations."""
    if patience < bandit.countdowns[position]:
        bandit.arms[position].expiry -= bandit.countdowns[position] - patience
        bandit.countdowns[position] = patience


@hot
def _expire_ceilings(bandit: Bandit, position: int) -> None:
    """Forget the arm's ceilings in every tree, and start its countdown again."""
    bandit.arms[position].expiry += FAR_OFF - bandit.countdowns[position]
    bandit.countdowns[position] = FAR_OFF
    if bandit.arms[position].label < bandit.arrived:
        reopen(bandit.upper, position)
        reopen(bandit.lower, position)
        reopen(bandit.posterior, position)
        reopen(bandit.moving, position)
        if bandit.arms[position].shortlisted:
            reopen(bandit.shortlist, position)
