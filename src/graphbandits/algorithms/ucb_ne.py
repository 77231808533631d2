"""UCB-NE (Hu, Mehta and Pan, UAI 2019)."""

from math import log, sqrt

import numpy as np

from graphbandits.verbs import (
    Bandit,
    algorithm,
    arms,
    count,
    horizon,
    mean,
    neighbours,
    pull,
    total_arms,
)


@algorithm(label="UCB-NE")
def ucb_ne(bandit: Bandit) -> None:
    """Pull the highest mean + sqrt(2·ln(|N(i)|^¼·t)/n)."""
    sizes, bonus, known = np.zeros(total_arms(bandit)), np.zeros(total_arms(bandit)), 0
    for t in range(1, horizon(bandit) + 1):
        for newcomer in range(known, arms(bandit)):
            near = neighbours(bandit, newcomer)
            sizes[near[near < known]] += 1
            sizes[newcomer] = len(near)
        if known < arms(bandit):
            known = arms(bandit)
            bonus = np.log(sizes[:known]) / 4

        choice, best, log_t = 0, -np.inf, log(t)
        for arm in range(arms(bandit)):
            n = count(bandit, arm)
            index = mean(bandit, arm) + sqrt(2 * (bonus[arm] + log_t) / n) if n else np.inf
            if index > best:
                choice, best = arm, index
        pull(bandit, choice)
