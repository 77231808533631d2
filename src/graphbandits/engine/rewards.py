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


def model_code(kind: str) -> int:
    """The number by which compiled code knows a reward model of `problems/rewards/`."""
    return zlib.crc32(kind.encode())


BERNOULLI = model_code("bernoulli")
BETA = model_code("beta")
CORRELATED = model_code("correlated")
GAUSSIAN = model_code("gaussian")

_CONCENTRATION = 4.0  # a Beta reward with mean m is Beta(4m, 4(1 - m))
_FEW = 1024  # Bernoulli rewards that are quicker drawn as bits than by NumPy's binomial
_SURPRISE = 64.0  # a bound on unbounded rewards fails with probability exp(-64), about 2e-28


@inlined
def settle(bandit: Bandit, position: int) -> float:
    """Draw the rewards that an arm is owed, and return their sum."""
    owed = observations(bandit, position) - bandit.arms[position].drawn
    return _draw(bandit, position, owed) if owed else 0.0


@hot
def last_reward(bandit: Bandit, position: int) -> float:
    """The reward of the last round, for an arm other than the pulled one that it observed."""
    if bandit.model == CORRELATED:
        return 1.0 if bandit.shared < bandit.arms[position].true_mean else 0.0
    earlier = observations(bandit, position) - bandit.arms[position].drawn - 1
    if earlier:
        _draw(bandit, position, earlier)
    return settle(bandit, position)


@routine
def _draw(bandit: Bandit, position: int, owed: int) -> float:
    """The one branch over reward models. Correlated rewards are never owed: see below."""
    arm, stream = bandit.arms[position], bandit.reward_stream
    if len(bandit.table) or bandit.model == BETA:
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
    return float(total)


@routine
def _draw_each(bandit: Bandit, position: int, owed: int) -> float:
    arm, table, stream, total = bandit.arms[position], bandit.table, bandit.reward_stream, 0.0
    for _ in range(owed):
        entry = position * bandit.horizon + arm.drawn
        reward = table[entry] if len(table) else _beta(stream, arm.true_mean)
        arm.drawn += 1
        arm.total += reward
        if draws.uniform(stream) < reward:
            arm.successes += 1
        total += reward
    return total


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
    reward = draws.beta(stream, _CONCENTRATION * mean, _CONCENTRATION * (1 - mean))
    return min(max(reward, 1e-300), 1 - 2.0**-53)  # rounding can reach 0 or 1


@routine
def draw_correlated(bandit: Bandit, pulled: int) -> float:
    """Reward a whole neighbourhood from one uniform number, now: it cannot be put off."""
    shared = (
        bandit.table[bandit.played] if len(bandit.table) else draws.uniform(bandit.reward_stream)
    )
    bandit.shared = shared
    for place in observed_places(bandit):
        arm = bandit.arms[observed_at(bandit, place)]
        if arm.label < bandit.arrived:
            arm.drawn += 1
            reward = 1 if shared < arm.true_mean else 0
            arm.total += reward
            arm.successes += reward
    return 1.0 if shared < bandit.arms[pulled].true_mean else 0.0


@hot
def reward_envelope(bandit: Bandit, position: int, room: float) -> tuple[float, float]:
    """(a, b) with a < `room`, such that for every k the next k rewards add up to at most a + bk."""
    if bandit.unit_rewards:
        return 0.0, 1.0
    # Ville's inequality: a σ-subgaussian walk ever crosses a + bk with chance at most exp(-2ab/σ²).
    return room / 2, bandit.arms[position].true_mean + _SURPRISE * bandit.sigma**2 / room
