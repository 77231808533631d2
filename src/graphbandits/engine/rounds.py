"""One round: count the observations, expire the ceilings that are due, and record the regret."""

from graphbandits.compiling.decorators import inlined, routine
from graphbandits.engine.countdowns import (
    observations,
    observe_arm,
    observe_lanes,
    observe_slice,
    reopen_in,
)
from graphbandits.engine.edges import draw_edges
from graphbandits.engine.rewards import belongs_to_round, reward_neighbourhood, settle
from graphbandits.engine.state import Bandit, arms_by, blocks


@routine
def play(bandit: Bandit, position: int) -> float:
    """Pull the arm at a position, and return its reward."""
    settle(bandit, position)
    bandit.last_pulled = position
    if bandit.changing:
        _observe_by_chance(bandit, position)
    elif bandit.sliced:
        observe_slice(bandit, bandit.starts[position], bandit.stops[position])
    elif len(bandit.bits):
        _observe_by_bits(bandit, position)
    else:
        _observe_by_edges(bandit, position)
    if belongs_to_round(bandit):
        reward = reward_neighbourhood(bandit, position)
    else:
        reward = settle(bandit, position)

    end_round(bandit, position)
    return reward


@inlined
def end_round(bandit: Bandit, pulled: int) -> None:
    """Count the regret of a pull, and let the next round's arms arrive."""
    if len(bandit.pulls):
        bandit.pulls[bandit.played] = bandit.arms[pulled].label
    bandit.played += 1
    gap = bandit.best_mean - bandit.arms[pulled].true_mean
    bandit.regret += gap
    bandit.best_pulls += gap == 0
    if bandit.played == bandit.checkpoints[bandit.recorded]:
        bandit.curve[2 * bandit.recorded] = bandit.regret
        bandit.curve[2 * bandit.recorded + 1] = bandit.best_pulls
        bandit.recorded += 1
    if bandit.ballooning and bandit.played < bandit.horizon:
        _admit(bandit)


@routine
def _observe_by_bits(bandit: Bandit, pulled: int) -> None:
    for block in range(blocks(bandit)):
        observe_lanes(bandit, block, bandit.bits[pulled * blocks(bandit) + block])


@routine
def _observe_by_edges(bandit: Bandit, pulled: int) -> None:
    for position in bandit.edges[bandit.starts[pulled] : bandit.stops[pulled]]:
        observe_arm(bandit, position)


@routine
def _observe_by_chance(bandit: Bandit, pulled: int) -> None:
    draw_edges(bandit, pulled)
    for position in bandit.seen[: bandit.seen_count]:
        observe_arm(bandit, position)


@routine
def _admit(bandit: Bandit) -> None:
    """Let the next round's arms arrive, with no observations."""
    while bandit.arrived < arms_by(bandit, bandit.played + 1):
        position = bandit.positions[bandit.arrived]
        bandit.arrived += 1
        bandit.arms[position].expiry -= observations(bandit, position)
        bandit.best_mean = max(bandit.best_mean, bandit.arms[position].true_mean)
        reopen_in(bandit, position, ~bandit.shortlist.bit)
