"""Elimination for a graph that is never shown (Cohen, Hazan and Koren 2016, Algorithm 1)."""

from math import ceil, log

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.verbs import (
    Bandit,
    algorithm,
    arms,
    compiled,
    horizon,
    pull,
    pull_and_observe,
    random_stream,
    rounds_left,
)


@algorithm(label="AAE (Cohen et al.)", stationary_only=True)
def aae_cohen(bandit: Bandit) -> None:
    """Sample each active arm ⌈2·ln(2KT)/ε²⌉ times, drop those over 2ε behind, and halve ε."""
    active, epsilon = np.arange(arms(bandit)), 0.25
    while len(active) > 1 and rounds_left(bandit):
        passes = ceil(2 * log(2 * arms(bandit) * horizon(bandit)) / epsilon**2)
        totals = np.zeros(arms(bandit))
        for _ in range(min(passes, rounds_left(bandit))):
            sample_each_once(bandit, active, totals)
        means = totals[active] / passes
        active, epsilon = active[means >= means.max() - 2 * epsilon], epsilon / 2
    while rounds_left(bandit):
        pull(bandit, active[0])


@compiled
def sample_each_once(bandit: Bandit, active: Ints, totals: Floats) -> None:
    """Pull random arms that are not yet observed, and add each arm's first reward to its total."""
    unseen, size = active.copy(), len(active)
    while size and rounds_left(bandit):
        chosen = unseen[int(random_stream(bandit).random() * size)]
        observed, rewards = pull_and_observe(bandit, chosen)
        waiting, size, place = unseen[:size], 0, 0
        for arm in waiting:  # both lists ascend
            while place < len(observed) - 1 and observed[place] < arm:
                place += 1
            if observed[place] == arm:
                totals[arm] += rewards[place]
            else:
                unseen[size], size = arm, size + 1
