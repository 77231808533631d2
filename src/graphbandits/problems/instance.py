"""An instance, which is the means and the graph of one run, and that run's random streams."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.problems.adjacency import Graph, Sparse, cliques
from graphbandits.problems.rewards import RewardModel
from graphbandits.problems.settings import STATIONARY, Setting

_PURPOSES = ("means", "graph", "labels", "rewards", "algorithm", "globals", "edges")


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
    setting: Setting = STATIONARY
    edge_probability: float = 1.0  # with which each edge is there in each round

    @property
    def ballooning(self) -> bool:
        return self.setting.ballooning

    @property
    def is_fixed(self) -> bool:
        """Whether every edge is there in every round."""
        return self.edge_probability == 1 and getattr(self.graph, "chances", None) is None

    def digest(self) -> str:
        """Of the means, less their last bits, and of the graph.

        Run files hold it, so it must never change.
        """
        hashed = hashlib.sha256(self.means.astype("<f4").tobytes())
        hashed.update(self.graph.degrees().astype("<i4").tobytes())
        if type(self.graph) is Sparse:  # bit rows are our own draws, and are slow to list
            hashed.update(self.graph.edges.astype("<i4").tobytes())
        return hashed.hexdigest()[:16]

    def without_edges(self) -> "Instance":
        return replace(self, graph=cliques(len(self.means), len(self.means)), edge_probability=1.0)

    def labels(self, seed: Seed) -> Ints:
        """The number by which an algorithm knows each arm. Ties go by it, so it hides the means."""
        size = len(self.means)
        return np.arange(size) if self.ballooning else seed.stream("labels").permutation(size)
