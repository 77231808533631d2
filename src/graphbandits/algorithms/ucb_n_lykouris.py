"""UCB-N with the width of Lykouris, Tardos and Wali (their Algorithm 2)."""

from math import log

from graphbandits.verbs import Bandit, algorithm, highest_upper, horizon, pull, total_arms


@algorithm(label="UCB-N (Lykouris et al.)", limits={"delta": (0, 1)}, scans_arms=False)
def ucb_n_lykouris(bandit: Bandit, delta: float) -> None:
    """Pull the highest mean + sqrt(ln(2KT/δ)/(2n))."""
    c = log(2 * total_arms(bandit) * horizon(bandit) / delta) / 2
    for _ in range(horizon(bandit)):
        pull(bandit, highest_upper(bandit, c))
