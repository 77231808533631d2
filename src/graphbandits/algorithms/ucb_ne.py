"""UCB-NE (Hu, Mehta and Pan, UAI 2019)."""

from math import log

import numpy as np

from graphbandits.verbs import (
    Bandit,
    algorithm,
    arms,
    ballooning,
    degree,
    highest_widened,
    horizon,
    neighbours,
    pull,
    total_arms,
    widen,
)


@algorithm(label="UCB-NE", needs=["a fixed graph", "an undirected graph"], scans_arms=False)
def ucb_ne(bandit: Bandit) -> None:
    """Pull the highest mean + sqrt(2·ln(|N(i)|^¼·t)/n)."""
    sizes, known = np.zeros(total_arms(bandit)), 0
    for t in range(1, horizon(bandit) + 1):
        for newcomer in range(known, arms(bandit)):
            sizes[newcomer] = degree(bandit, newcomer)
            widen(bandit, newcomer, log(sizes[newcomer]) / 2)
            if ballooning(bandit):  # it adds to the neighbourhoods of the arms that were there
                for arm in neighbours(bandit, newcomer):
                    if arm < known:
                        sizes[arm] += 1
                        widen(bandit, arm, log(sizes[arm]) / 2)
        known = arms(bandit)
        pull(bandit, highest_widened(bandit, 2 * log(t)))
