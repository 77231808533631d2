"""UCB-N (Caron et al. 2012) with the width of Qi, Fei and Zhu."""

from math import log, sqrt

from graphbandits.verbs import Bandit, algorithm, highest_upper, horizon, pull


@algorithm(label="UCB-N", limits={"delta": (0, 1)}, scans_arms=False)
def ucb_n(bandit: Bandit, delta: float) -> None:
    """Pull the highest mean + sqrt(ln(√2·T/δ)/n)."""
    c = log(sqrt(2) * horizon(bandit) / delta)
    for _ in range(horizon(bandit)):
        pull(bandit, highest_upper(bandit, c))
