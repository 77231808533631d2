"""An instance, which is the means and the graph of one run, and that run's random streams."""

from dataclasses import dataclass

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.problems.adjacency import Graph
from graphbandits.problems.rewards import RewardModel

_PURPOSES = ("means", "graph", "labels", "rewards", "algorithm", "globals")


@dataclass(frozen=True)
class Seed:
    """All of a run's randomness. The algorithm and ε play no part, so comparisons are paired."""

    master: int
    run: int
    repeat: int = 0  # a further run on the same instance has another

    def stream(self, purpose: str) -> np.random.Generator:
        key = [self.run, _PURPOSES.index(purpose)]
        if self.repeat and purpose not in ("means", "graph"):
            key.append(self.repeat)
        return np.random.default_rng(np.random.SeedSequence(self.master, spawn_key=key))


@dataclass(frozen=True)
class Instance:
    means: Floats  # by node of the graph; with ballooning arms, in order of arrival
    graph: Graph
    rewards: RewardModel
    ballooning: bool = False

    def labels(self, seed: Seed) -> Ints:
        """The number by which an algorithm knows each arm. Ties go by it, so it hides the means."""
        size = len(self.means)
        return np.arange(size) if self.ballooning else seed.stream("labels").permutation(size)
