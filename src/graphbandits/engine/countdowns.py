"""Counts each arm's observations down to the one at which its ceilings expire.

A *block* is BLOCK consecutive positions. Where a pull observes a whole block, only the block's own
countdown is lowered. That one starts at the shortest of its arms', and they catch up when it ends.
"""

import numpy as np

from graphbandits.compiling.decorators import hot, inlined, routine
from graphbandits.engine.lanes import (
    BLOCK,
    BLOCK_BITS,
    WHOLE_BLOCK,
    count_down,
    last_lane,
    shortest,
    within,
)
from graphbandits.engine.state import FAR_OFF, Bandit
from graphbandits.engine.tree import Tree, reopen


@inlined
def observations(bandit: Bandit, position: int) -> int:
    return int(bandit.arms[position].expiry - bandit.countdowns[position] + _lag(bandit, position))


@inlined
def _lag(bandit: Bandit, position: int) -> int:
    """The observations of an arm's block that its own countdown does not show yet."""
    block = position >> BLOCK_BITS
    return int(bandit.block_starts[block] - bandit.block_countdowns[block])


@inlined
def observe_arm(bandit: Bandit, position: int) -> None:
    """For a run in which no slice is observed, so that no block lags."""
    bandit.countdowns[position] -= 1
    if bandit.countdowns[position] < 0:
        _expire(bandit, position // BLOCK, 1 << position % BLOCK)


@inlined
def observe_lanes(bandit: Bandit, block: int, lanes: int) -> None:
    """For a block that does not lag."""
    overdue = count_down(bandit.countdowns, BLOCK * block, lanes, 1)
    if overdue:
        _expire(bandit, block, overdue)


@inlined
def observe_slice(bandit: Bandit, start: int, stop: int) -> None:
    low, high = start >> BLOCK_BITS, (stop - 1) >> BLOCK_BITS
    _observe_end(bandit, low, start, stop)
    if high > low:
        _observe_end(bandit, high, start, stop)
    if high > low + 1:
        _observe_blocks(bandit, low + 1, high)


@inlined
def _observe_end(bandit: Bandit, block: int, start: int, stop: int) -> None:
    if bandit.block_starts[block]:
        _catch_up(bandit, block, False)
    observe_lanes(bandit, block, within(BLOCK * block, BLOCK, start, stop))


@hot
def _observe_blocks(bandit: Bandit, start: int, stop: int) -> None:
    for first in range(start & -BLOCK, stop, BLOCK):
        ended = count_down(bandit.block_countdowns, first, within(first, BLOCK, start, stop), 1)
        while ended:
            lane = last_lane(ended)
            ended ^= 1 << lane
            _catch_up(bandit, first + lane, True)


@hot
def _catch_up(bandit: Bandit, block: int, may_lag_again: bool) -> None:
    first = BLOCK * block
    overdue = count_down(bandit.countdowns, first, WHOLE_BLOCK, _lag(bandit, first))
    countdown = shortest(bandit.countdowns, first) if may_lag_again and not overdue else 0
    bandit.block_starts[block] = bandit.block_countdowns[block] = countdown
    if overdue:
        _expire(bandit, block, overdue)


@routine
def _expire(bandit: Bandit, block: int, lanes: int) -> None:
    """Forget these arms' temporary ceilings, and start their countdowns again."""
    while lanes:
        lane = last_lane(lanes)
        lanes ^= 1 << lane
        position = BLOCK * block + lane
        arm = bandit.arms[position]
        arm.expiry += FAR_OFF - bandit.countdowns[position]
        bandit.countdowns[position] = FAR_OFF
        trees, arm.temporary = arm.temporary, 0
        reopen_in(bandit, position, trees)


@inlined
def reopen_in(bandit: Bandit, position: int, trees: int) -> None:
    """`trees` holds the bit of each tree in which to forget the arm's ceiling."""
    if trees & 1:
        reopen(bandit.upper, position)
    if trees & 2:
        reopen(bandit.lower, position)
    if trees & 4:
        reopen(bandit.shortlist, position)
    if trees & 8:
        reopen(bandit.posterior, position)
    if trees & 16:
        reopen(bandit.moving, position)


@inlined
def expire_after(bandit: Bandit, tree: Tree, position: int, patience: float) -> None:
    """Let an arm's ceiling in a tree expire once it has had more than so many more observations."""
    arm, block, lag = bandit.arms[position], position >> BLOCK_BITS, _lag(bandit, position)
    elsewhere = arm.temporary & ~tree.bit
    arm.temporary = elsewhere if patience == np.inf else elsewhere | tree.bit
    countdown = int(min(patience + lag, FAR_OFF))
    if countdown < bandit.countdowns[position] or not elsewhere:
        arm.expiry += countdown - bandit.countdowns[position]
        bandit.countdowns[position] = countdown
        if countdown < bandit.block_starts[block]:
            bandit.block_starts[block], bandit.block_countdowns[block] = countdown, countdown - lag
