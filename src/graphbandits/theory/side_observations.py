"""The asymptotic lower bound for a fixed graph, as a linear programme."""

from scipy.special import rel_entr

from graphbandits.engine.rewards import SIGMA
from graphbandits.instances.instance import Instance

MOST_ARMS = 300


def log_coefficient(instance: Instance) -> float | None:
    """Minimise Σ c·Δ over c ≥ 0, such that each arm that no best arm observes gets 1/KL looks."""
    from scipy.optimize import linprog

    means, best = instance.means, instance.means.max()
    adjacency = instance.graph.matrix().toarray()
    unseen = ~adjacency[means == best].any(axis=0)
    if not unseen.any():
        return 0.0
    if instance.rewards == "gaussian":
        divergence = (best - means[unseen]) ** 2 / (2 * SIGMA**2)
    else:
        divergence = rel_entr(means[unseen], best) + rel_entr(1 - means[unseen], 1 - best)
    if (best - means[unseen]).min() < 1e-7:  # too near a tie for floating point
        return None
    value: float | None = linprog(
        best - means, A_ub=-1.0 * adjacency[unseen], b_ub=-1 / divergence
    ).fun
    return value
