"""Thompson sampling with graph feedback (Lykouris, Tardos and Wali, Algorithm 3)."""

from graphbandits.verbs import Bandit, algorithm, highest_draw, horizon, pull


@algorithm(
    label="TS-N", label_alone="Thompson sampling", needs=["subgaussian rewards"], scans_arms=False
)
def ts_n(bandit: Bandit) -> None:
    """Pull the highest draw from Beta(successes + 1, failures + 1)."""
    for _ in range(horizon(bandit)):
        pull(bandit, highest_draw(bandit))
