"""A ring in which a pull shows the two neighbours' losses, and never its own."""

import networkx as nx
import numpy as np

import graphbandits


@graphbandits.problem(label="ring")
def ring(rng, arms, horizon, gap=0.3):
    """One arm loses less in the first third of the rounds, and another in the rest."""
    early, late = rng.choice(arms, 2, replace=False)
    chances = np.full((horizon, arms), 0.5)
    chances[: horizon // 3, early] -= gap
    chances[horizon // 3 :, late] -= gap
    rewards = 1 - (rng.random(chances.shape) < chances)
    return graphbandits.Instance(
        means=rewards,  # an adversary's table is counted as it is
        graph=nx.cycle_graph(arms),
        rewards=rewards,
        against="best-arm",
        self_loops=False,
    )
