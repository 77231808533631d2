"""KL-UCB (Garivier and Cappé 2011), with side observations."""

from math import log

from graphbandits.verbs import compiled, index


@index(label="KL-UCB-N", label_alone="KL-UCB", needs=["rewards in [0, 1]"])
def kl_ucb_n(mean: float, n: int, t: int) -> float:
    """The largest q with n·kl(mean, q) ≤ ln t, to within 2⁻²⁰."""
    low, high, allowed = mean, 1.0, log(t) / n
    for _ in range(20):
        q = (low + high) / 2
        low, high = (q, high) if kl(mean, q) <= allowed else (low, q)
    return low


@compiled
def kl(p: float, q: float) -> float:
    successes = p * log(p / q) if p > 0 else 0.0
    rest = max(1 - q, 1e-300)  # just above a mean that is nearly 1, q rounds to 1
    return successes + ((1 - p) * log((1 - p) / rest) if p < 1 else 0.0)
