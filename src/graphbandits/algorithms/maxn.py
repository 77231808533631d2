"""UCB-MaxN (Caron et al. 2012) and TS-MaxN, as Hu, Mehta and Pan (UAI 2019) state them.

Each finds the arm j that it wants to learn about, and observes it through its best neighbour.
"""

from math import log

from graphbandits.verbs import (
    Bandit,
    algorithm,
    compiled,
    count,
    highest_draw,
    highest_lower,
    highest_upper,
    horizon,
    pull,
)

_NEEDS = ["a fixed graph", "an undirected graph"]


@algorithm(label="UCB-MaxN", needs=_NEEDS, scans_arms=False)
def ucb_maxn(bandit: Bandit) -> None:
    """j has the highest mean + sqrt(2·ln t/n)."""
    for t in range(1, horizon(bandit) + 1):
        pull_best_neighbour(bandit, highest_upper(bandit, 2 * log(t)))


@algorithm(label="TS-MaxN", needs=[*_NEEDS, "subgaussian rewards"], scans_arms=False)
def ts_maxn(bandit: Bandit) -> None:
    """j has the highest posterior draw."""
    for _ in range(horizon(bandit)):
        pull_best_neighbour(bandit, highest_draw(bandit))


@compiled
def pull_best_neighbour(bandit: Bandit, j: int) -> None:
    pull(bandit, highest_lower(bandit, 0.0, j) if count(bandit, j) else j)
