"""Reward models. An observation is only counted; its reward is drawn when somebody looks."""

import math

import numpy as np

from graphbandits.compiling import hot, inlined
from graphbandits.engine.state import Bandit, neighbour, observations

MODELS = ("bernoulli", "gaussian", "correlated", "beta")
BERNOULLI, GAUSSIAN, CORRELATED, BETA = range(len(MODELS))
SIGMA = 0.5  # of Gaussian rewards
CONCENTRATION = 4.0  # a Beta reward with mean m is Beta(4m, 4(1 - m))

_FEW = 512  # Bernoulli rewards that are quicker drawn one by one than as a binomial
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_SURPRISE = 64.0  # a bound on Gaussian rewards fails with probability exp(-64), about 2e-28


@inlined
def settle(bandit: Bandit, position: int) -> float:
    """Draw the rewards that an arm is owed, and return their sum."""
    owed = observations(bandit, position) - bandit.arms[position].drawn
    return _draw(bandit, position, owed) if owed else 0.0


@hot
def _draw(bandit: Bandit, position: int, owed: int) -> float:
    arm = bandit.arms[position]
    if len(bandit.table) or bandit.model == BETA:
        return _draw_each(bandit, position, owed)
    if bandit.model == GAUSSIAN:
        noise = bandit.reward_stream.standard_normal()
        total = owed * arm.true_mean + SIGMA * math.sqrt(owed) * noise
    elif owed <= _FEW:
        total = _coins(bandit, owed, arm.true_mean)
    else:
        total = bandit.reward_stream.binomial(owed, arm.true_mean)
    arm.drawn += owed
    arm.total += total
    arm.successes += int(total)
    return float(total)


@hot
def _draw_each(bandit: Bandit, position: int, owed: int) -> float:
    arm, table, stream, total = bandit.arms[position], bandit.table, bandit.reward_stream, 0.0
    for _ in range(owed):
        entry = position * bandit.horizon + arm.drawn
        reward = table[entry] if len(table) else _beta(stream, arm.true_mean)
        arm.drawn += 1
        arm.total += reward
        arm.successes += stream.random() < reward
        total += reward
    return total


@hot
def _coins(bandit: Bandit, tosses: int, chance: float) -> int:
    """Heads in so many tosses. SplitMix64 is a function of a counter, so the loop vectorises."""
    threshold, heads = np.uint64(chance * 2.0**53), 0
    counter = np.uint64(bandit.counter)
    for _ in range(tosses):
        counter += _GOLDEN
        bits = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        heads += int((bits ^ (bits >> np.uint64(31))) >> np.uint64(11) < threshold)
    bandit.counter = np.int64(counter)  # type: ignore[assignment]
    return heads


@hot
def _beta(stream: np.random.Generator, mean: float) -> float:
    reward = stream.beta(CONCENTRATION * mean, CONCENTRATION * (1 - mean))
    return min(max(reward, 1e-300), 1 - 2.0**-53)  # rounding can reach 0 or 1


@hot
def draw_correlated(bandit: Bandit, pulled: int) -> float:
    """Reward a whole neighbourhood from one uniform number, now: it cannot be put off."""
    shared = bandit.table[bandit.played] if len(bandit.table) else bandit.reward_stream.random()
    for entry in range(bandit.starts[pulled], bandit.stops[pulled]):
        arm = bandit.arms[neighbour(bandit, entry)]
        if arm.label < bandit.arrived:
            arm.drawn += 1
            arm.total += shared < arm.true_mean
            arm.successes += shared < arm.true_mean
    return 1.0 if shared < bandit.arms[pulled].true_mean else 0.0


@hot
def envelope(bandit: Bandit, position: int, room: float) -> tuple[float, float]:
    """(a, b) with a < `room`, such that for every k the next k rewards add up to at most a + bk."""
    if bandit.model != GAUSSIAN:
        return 0.0, 1.0
    # Ville's inequality: a centred Gaussian walk ever crosses a + bk with chance exp(-2ab/σ²).
    return room / 2, bandit.arms[position].true_mean + _SURPRISE * SIGMA**2 / room
