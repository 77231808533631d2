"""An instance, which is the means and the graph of one run, and that run's random streams."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import Graph, Sparse, cliques
from graphbandits.problems.rewards import RewardModel
from graphbandits.problems.settings import STATIONARY, Setting
from graphbandits.problems.traits import Traits

_PURPOSES = "means", "graph", "labels", "rewards", "algorithm", "globals", "edges", "problem"
_OF_THE_INSTANCE = "means", "graph", "problem"


@dataclass(frozen=True)
class Seed:
    """All of a run's randomness. The algorithm and ε play no part, so comparisons are paired."""

    master: int
    run: int
    repeat: int = 0  # a further run on the same instance has another

    def stream(self, purpose: str) -> np.random.Generator:
        key = [self.run, _PURPOSES.index(purpose)]
        if self.repeat and purpose not in _OF_THE_INSTANCE:
            key.append(self.repeat)
        return np.random.default_rng(np.random.SeedSequence(self.master, spawn_key=key))


@dataclass(frozen=True)
class Instance:
    means: Floats  # by node, or in order of arrival. If they change, their averages over the rounds
    graph: Graph
    rewards: RewardModel
    setting: Setting = STATIONARY
    edge_probability: float = 1.0  # with which each edge is there in each round
    joins_similar_means: bool = False
    # Only a user's own problem has these. The two arrays have a row for each round.
    means_by_round: Floats | None = None
    against: str = ""
    table: Floats | None = None  # of rewards, unless the reward model gives them

    @property
    def ballooning(self) -> bool:
        return self.setting.ballooning

    @property
    def is_fixed(self) -> bool:
        """Whether every edge is there in every round."""
        return self.edge_probability == 1 and self.graph.chances is None

    @cached_property
    def traits(self) -> Traits:
        return Traits(
            self.rewards,
            directed=self.graph.directed,
            is_fixed=self.is_fixed,
            self_loops=self.graph.self_loops,
            is_complete=self.is_fixed and self.graph.entries == len(self.means) ** 2,
            joins_similar_means=self.joins_similar_means,
            against=self.against,
        )

    def rewards_by_round(self, seed: Seed) -> Floats | None:
        """Return every reward of a run, or None if the engine is to draw them as it goes."""
        if self.table is None and self.means_by_round is not None:
            return self.rewards.draw_table(self.means_by_round, seed.stream("rewards"))
        return self.table

    def edge_chances(self) -> Floats:
        """For each of the graph's `pairs`, its chance in a round. A self-loop is always there."""
        observers, observed = self.graph.pairs().T
        chances = self.edge_probability if self.graph.chances is None else self.graph.chances
        return np.where(observers == observed, 1.0, chances)

    def check_observable(self) -> None:
        """Refuse a graph with an arm that no pull observes."""
        if not isinstance(self.graph, Sparse) or self.graph.self_loops:
            return
        observed = self.graph.pairs()[:, 1]
        counts = np.bincount(observed[self.edge_chances() > 0], minlength=len(self.means))
        if not counts.all():
            raise UserError(
                f"No pull observes arm {counts.argmin()} (the first is 0), so no algorithm can "
                "learn its mean. Give it a self-loop or an edge from another arm."
            )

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
        """Return the instance in which a pull observes its own arm alone."""
        graph = cliques(len(self.means), len(self.means))
        return replace(self, graph=graph, edge_probability=1.0, joins_similar_means=False)

    def labels(self, seed: Seed) -> Ints:
        """The number by which an algorithm knows each arm. Ties go by it, so it hides the means."""
        size = len(self.means)
        return np.arange(size) if self.ballooning else seed.stream("labels").permutation(size)
