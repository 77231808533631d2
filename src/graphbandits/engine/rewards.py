"""Draws rewards. An observation is only counted; its reward is drawn when somebody looks."""

import math
import zlib

import numpy as np

from graphbandits.compiling.decorators import hot, inlined, routine
from graphbandits.engine import draws
from graphbandits.engine.countdowns import observations
from graphbandits.engine.edges import fraction_bits, observed_at, observed_places, scrambled
from graphbandits.engine.lanes import count_ones
from graphbandits.engine.state import Bandit
from graphbandits.problems.rewards.beta import CONCENTRATION


def model_code(kind: str) -> int:
    """The number by which compiled code knows a reward model of `problems/rewards/`."""
    return zlib.crc32(kind.encode())


BERNOULLI = model_code("bernoulli")
BETA = model_code("beta")
CORRELATED = model_code("correlated")
GAUSSIAN = model_code("gaussian")
BY_ROUND = model_code("table")  # every reward is known before the run

_FEW = 1024  # Bernoulli rewards that are quicker drawn as bits than by NumPy's binomial
_SURPRISE = 64.0  # a bound on unbounded rewards fails with probability exp(-64), about 2e-28


@inlined
def settle(bandit: Bandit, position: int) -> float:
    """Draw the rewards that an arm is owed, and return their sum."""
    owed = observations(bandit, position) - bandit.arms[position].drawn
    return _draw(bandit, position, owed) if owed else 0.0


@inlined
def belongs_to_round(bandit: Bandit) -> bool:
    """Whether a reward depends on its round, so that it cannot be put off."""
    return bandit.model == CORRELATED or bandit.model == BY_ROUND


@inlined
def variance(bandit: Bandit, position: int) -> float:
    """The mean squared distance of a settled arm's rewards from their mean, if that is kept."""
    if not len(bandit.squares):
        return 0.0
    arm = bandit.arms[position]
    offset = arm.total / arm.drawn - _centre(bandit, position)
    return max(bandit.squares[position] / arm.drawn - offset * offset, 0.0)


@inlined
def _centre(bandit: Bandit, position: int) -> float:
    """What rewards are measured from, so that a large mean costs their variance no digits."""
    return 0.0 if bandit.unit_rewards else bandit.arms[position].true_mean


@inlined
def last_reward(bandit: Bandit, position: int) -> float:
    """The reward of the last round, for an arm other than the pulled one that it observed."""
    if belongs_to_round(bandit):
        return _reward_in_round(bandit, position, bandit.played - 1)
    earlier = observations(bandit, position) - bandit.arms[position].drawn - 1
    if earlier:
        _draw(bandit, position, earlier)
    return reward_at_once(bandit, position)


@routine
def _draw(bandit: Bandit, position: int, owed: int) -> float:
    """The one branch over reward models. Those that belong to their round are never owed."""
    arm, stream = bandit.arms[position], bandit.reward_stream
    if len(bandit.fed) or bandit.model == BETA:
        return _draw_each(bandit, position, owed)
    if bandit.model == BERNOULLI:
        if owed <= _FEW:
            total: float = _coins(bandit, owed, arm.true_mean)
        else:
            total = draws.binomial(stream, arm.true_mean, owed, bandit.scratch.ctypes.data)
    elif bandit.model == GAUSSIAN:
        total = owed * arm.true_mean + bandit.sigma * math.sqrt(owed) * draws.normal(stream)
    else:
        raise NotImplementedError("this reward model has no branch in engine/rewards.py")
    arm.drawn += owed
    arm.total += total
    arm.successes += int(total)
    if len(bandit.squares):
        _draw_squares(bandit, position, owed, total)
    return float(total)


@routine
def _draw_squares(bandit: Bandit, position: int, owed: int, total: float) -> None:
    """Add the squares of so many rewards with this sum."""
    if bandit.model == BERNOULLI:
        bandit.squares[position] += total
    elif bandit.model == GAUSSIAN:  # their spread about their own mean is independent of it
        spread = draws.chi_squared(bandit.reward_stream, owed - 1.0) if owed > 1 else 0.0
        offset = total - owed * _centre(bandit, position)
        bandit.squares[position] += offset * offset / owed + bandit.sigma**2 * spread
    else:
        raise NotImplementedError("this reward model has no variance in engine/rewards.py")


@routine
def _draw_each(bandit: Bandit, position: int, owed: int) -> float:
    arm, fed, stream, total = bandit.arms[position], bandit.fed, bandit.reward_stream, 0.0
    for _ in range(owed):
        entry = position * bandit.horizon + arm.drawn
        reward = fed[entry] if len(fed) else _beta(stream, arm.true_mean)
        _add(bandit, position, reward, int(draws.uniform(stream) < reward))
        total += reward
    return total


@inlined
def _add(bandit: Bandit, position: int, reward: float, successes: int) -> None:
    arm = bandit.arms[position]
    arm.drawn += 1
    arm.total += reward
    arm.successes += successes
    if len(bandit.squares):
        bandit.squares[position] += (reward - _centre(bandit, position)) ** 2


@inlined
def _coins(bandit: Bandit, tosses: int, chance: float) -> int:
    """Heads in so many tosses, each of which is a uniform number that falls below `chance`.

    The numbers are drawn one binary digit at a time, and each digit settles about half of them.
    """
    heads = 0
    while tosses > 1:
        zeros = count_ones(scrambled(_next_step(bandit)) >> np.uint64(-tosses % 64))
        for _ in range((tosses - 1) // 64):
            zeros += count_ones(scrambled(_next_step(bandit)))
        if chance < 0.5:
            tosses, chance = zeros, 2 * chance
        else:
            heads, tosses, chance = heads + zeros, tosses - zeros, 2 * chance - 1
    if tosses:
        heads += int(fraction_bits(_next_step(bandit)) < chance * 2.0**53)
    return heads


@inlined
def _next_step(bandit: Bandit) -> int:
    bandit.counter += 1
    return bandit.counter


@hot
def _beta(stream: int, mean: float) -> float:
    reward = draws.beta(stream, CONCENTRATION * mean, CONCENTRATION * (1 - mean))
    return min(max(reward, 1e-300), 1 - 2.0**-53)  # rounding can reach 0 or 1


@routine
def reward_neighbourhood(bandit: Bandit, pulled: int) -> float:
    """Give the observed arms the rewards that belong to this round, and return the pulled arm's."""
    begin_round(bandit)
    for place in observed_places(bandit):
        position = observed_at(bandit, place)
        if bandit.arms[position].label < bandit.arrived:
            reward_at_once(bandit, position)
    return _reward_in_round(bandit, pulled, bandit.played)


@inlined
def begin_round(bandit: Bandit) -> None:
    """Draw what the rewards of a round share."""
    if bandit.model == CORRELATED:
        is_fed = len(bandit.fed) > 0
        bandit.shared = bandit.fed[bandit.played] if is_fed else draws.uniform(bandit.reward_stream)


@inlined
def reward_at_once(bandit: Bandit, position: int) -> float:
    """Give an arm one reward, which is that of the round under way if it belongs to its round."""
    if bandit.model == BERNOULLI and not len(bandit.fed):
        successes = _coins(bandit, 1, bandit.arms[position].true_mean)
        reward = float(successes)
    elif belongs_to_round(bandit):
        reward = _reward_in_round(bandit, position, bandit.played)
        is_fraction = bandit.unit_rewards and reward * (1 - reward) > 0
        successes = _coins(bandit, 1, reward) if is_fraction else int(reward == 1)
    else:
        return _draw(bandit, position, 1)
    _add(bandit, position, reward, successes)
    return reward


@inlined
def _reward_in_round(bandit: Bandit, position: int, round_: int) -> float:
    """For the round under way or just played. Rounds count from 0."""
    if bandit.model == CORRELATED:
        return 1.0 if bandit.shared < bandit.arms[position].true_mean else 0.0
    return bandit.by_round[round_ * len(bandit.arms) + bandit.nodes[position]]


@hot
def reward_envelope(bandit: Bandit, position: int, room: float) -> tuple[float, float]:
    """(a, b) with a < `room`, such that for every k the next k rewards add up to at most a + bk."""
    if bandit.unit_rewards:
        return 0.0, 1.0
    # Ville's inequality: a σ-subgaussian walk ever crosses a + bk with chance at most exp(-2ab/σ²).
    return room / 2, bandit.arms[position].true_mean + _SURPRISE * bandit.sigma**2 / room
